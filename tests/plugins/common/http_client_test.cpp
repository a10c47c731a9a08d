#include "plugins/common/http_client.hpp"

#include "tests/plugins/common/canned_server.hpp"
#include "tests/support/catch.hpp"

using namespace tutti;
using namespace std::chrono_literals;

TEST_CASE("a call carries its method, headers and bytes, and any status is a reply") {
  CannedServer server{{reply_with(409, "taken", "X-Reason:  name ")}};
  const std::string body{"a\0b", 3};
  const HttpReply reply = HttpClient{}.send({.method = "PUT",
                                             .url = server.url() + url_encode("a b/é"),
                                             .headers = {{"Content-Type", "application/zip"}},
                                             .body = body});
  CHECK(reply.status == 409);
  CHECK(reply.body == "taken");
  CHECK(reply.headers.get("x-reason") == "name");

  const std::string request = server.stop().at(0);
  CHECK(request.starts_with("PUT /a%20b%2F%C3%A9 HTTP/1.1\r\n"));
  CHECK_THAT(request, mentions("Content-Type: application/zip\r\n"));
  CHECK(request.ends_with("\r\n\r\n" + body));
}

TEST_CASE("a header cannot smuggle in another") {
  const CannedServer server{{}};
  CHECK_THROWS_WITH(HttpClient{}.send({.url = server.url(), .headers = {{"Tenant", "a\r\nX: b"}}}),
                    mentions("the header 'Tenant' holds a line break"));
}

TEST_CASE("a server that never answers is given up on") {
  const CannedServer server{{}};
  CHECK_THROWS_WITH(HttpClient{}.send({.url = server.url(), .timeout = 50ms}),
                    mentions("timed out"));
}

TEST_CASE("a call with no time limit ends when it is told to stop") {
  const CannedServer server{{}};
  std::stop_source stop;
  HttpClient client{{.may_connect = [&](const std::string&) { return stop.request_stop(); }}};
  CHECK_THROWS_WITH(client.send({.url = server.url(), .timeout = {}, .stop = stop.get_token()}),
                    mentions("cancelled"));
}

TEST_CASE("messages leave out the parts of a URL that may be secret") {
  CHECK(printable_url("https://me:p@ss@host:1/a@b?token=x") == "https://host:1/a@b");
  CHECK(printable_url("https://host/a@b") == "https://host/a@b");
  CHECK(printable_url("me:pass@host") == "host");
}
