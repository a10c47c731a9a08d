#include "plugins/common/fetch.hpp"

#include "core/text.hpp"
#include "tests/plugins/common/canned_server.hpp"
#include "tests/support/catch.hpp"

using namespace tutti;

namespace {

AddressPolicy allowing(const std::string& network) {
  return AddressPolicy{{network}};
}

}  // namespace

TEST_CASE("a policy refuses loopback under any name, before a byte is sent") {
  CannedServer server{{reply_with(200, "private")}};
  const std::string host = GENERATE("127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]");
  CHECK_THROWS_WITH(
      fetch_url(replace_all(server.url(), "127.0.0.1", host), {.policy = AddressPolicy{}}),
      mentions("a loopback, link-local or private address"));
  CHECK(server.stop().empty());
}

TEST_CASE("a redirect is followed only to where the policy allows") {
  CannedServer inner{{reply_with(200, "private")}, "127.0.0.2"};
  const CannedServer outer{{reply_with(302, "moved", "Location: " + inner.url())}};
  SECTION("refused") {
    CHECK_THROWS_WITH(fetch_url(outer.url(), {.policy = allowing("127.0.0.1")}),
                      mentions("it leads to 127.0.0.2"));
    CHECK(inner.stop().empty());
  }
  SECTION("allowed") {
    CHECK(fetch_url(outer.url(), {.policy = allowing("127.0.0.0/8")}) == "private");
  }
}

TEST_CASE("a local file is not fetched, directly or by a redirect") {
  const TemporaryFolder folder;
  const Path file = folder.path() / "key";
  write_file(file, "private");
  const std::string url = "file://" + file.string();
  const CannedServer server{{reply_with(302, "", "Location: " + url)}};
  CHECK_THROWS_WITH(fetch_url(url), mentions("is not an http, https or ftp URL"));
  CHECK_THROWS_WITH(fetch_url(server.url()), mentions("Protocol \"file\""));
}

TEST_CASE("a reply that is too large or an error is refused") {
  const CannedServer server{
      {reply_with(200, "12345"), reply_with(200, "12345"), reply_with(404, "no such page")}};
  CHECK(fetch_url(server.url(), {.max_size = 5}) == "12345");
  CHECK_THROWS_WITH(fetch_url(server.url(), {.max_size = 4}), mentions("limit of 4 bytes"));
  CHECK_THROWS_WITH(fetch_url(server.url()), mentions(server.url() + ": the server answered 404"));
}

TEST_CASE("a cached copy serves while it is fresh, or while its server is away") {
  const TemporaryFolder folder;
  const FetchOptions cached{.cache = folder.path() / "imports"};
  const FetchOptions expired{.cache = cached.cache, .max_age = {}};
  CannedServer server{{reply_with(200, "first"), reply_with(200, "second"), reply_with(503, ""),
                       reply_with(404, "")}};
  CHECK(fetch_url(server.url(), cached) == "first");
  CHECK(fetch_url(server.url(), cached) == "first");
  CHECK(fetch_url(server.url(), expired) == "second");
  CHECK(fetch_url(server.url(), expired) == "second");
  CHECK_THROWS_WITH(fetch_url(server.url(), expired), mentions("404"));
  server.stop();
  CHECK(fetch_url(server.url(), expired) == "second");
  CHECK_THROWS_WITH(fetch_url(server.url(), {.policy = AddressPolicy{}, .cache = cached.cache}),
                    mentions("private address"));
}
