#include "api/http/multipart.hpp"

#include "core/error.hpp"
#include "core/value.hpp"
#include "tests/support/catch.hpp"

namespace tutti::http {
namespace {

using namespace std::string_literals;

const std::string type = "multipart/form-data; charset=utf-8; Boundary=\"x;y\"";
const std::string binary = "\0\r\n--x\r\n\r\n\xff"s;
const std::string body =
    "preamble\r\n--x;y\r\nContent-Disposition: form-data; name=params\r\n\r\n{}\r\n"
    "--x;y\r\nContent-Type: a/b\r\ncontent-disposition: form-data; filename=\"a; name=b\"; "
    "name=\"file\"\r\n\r\n" +
    binary + "\r\n--x;y\r\nContent-Disposition: form-data; name=\"empty\"\r\n\r\n\r\n--x;y--";

}  // namespace

TEST_CASE("parts are found by name, byte for byte") {
  const auto parts = parse_multipart(type, body);
  CHECK(parts.keys() == Strings{"params", "file", "empty"});
  CHECK(std::string{parts.get("params")} == "{}");
  CHECK(std::string{parts.get("file")} == binary);
  CHECK(parts.get("empty").empty());
}

TEST_CASE("a body that is cut short anywhere is refused") {
  for (std::size_t size = 0; size < body.size(); ++size) {
    INFO(size);
    CHECK_THROWS_AS(parse_multipart(type, body.substr(0, size)), Error);
  }
}

TEST_CASE("a missing boundary, a nameless part and a repeated one are refused") {
  const std::string part = "--b\r\nContent-Disposition: form-data; name=a\r\n\r\n1\r\n";
  CHECK(parse_multipart("m; boundary=b", part + "--b--").size() == 1);
  CHECK_THROWS_AS(parse_multipart("m", part + "--b--"), Error);
  CHECK_THROWS_AS(parse_multipart("m; boundary=b", part + part + "--b--"), Error);
  CHECK_THROWS_AS(parse_multipart("m; boundary=b", "--b\r\nA: b\r\n\r\n1\r\n--b--"), Error);
}

}  // namespace tutti::http
