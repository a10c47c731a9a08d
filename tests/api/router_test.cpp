#include "api/http/router.hpp"

#include <stdexcept>

#include "api/http/errors.hpp"
#include "api/http/listing.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "tests/support/catch.hpp"

namespace tutti::http {
namespace {

/// What `action`, as the route GET or PUT /v1/things/{id}, answers.
Response ask(const Request& request, const Router::Action& action) {
  Router router{"/v1"};
  router.add("GET", "/things/{id}", action);
  router.add("PUT", "/things/{id}", action);
  return guarded([&] { return router.route(request, {}); });
}

Response echo(const Call& call) {
  Map query;
  for (const auto& [name, values] : call.query) query.set(name, values);
  return json_response(Map{{"id", call.id}, {"query", query}, {"body", call.body().all()}});
}

std::string message_of(const Response& response) {
  return parse_json(response.body)["message"].as_string();
}

}  // namespace

TEST_CASE("a route is given its id and query, decoded") {
  const Response response = ask({"GET", "/v1/things/a%2Fb+c/?x=1&y=%C3%A9+%2B&x=2&flag&&"}, echo);
  CHECK(response.body ==
        R"({"id":"a/b+c","query":{"x":["1","2"],"y":["é +"],"flag":[""]},"body":{}})");
}

TEST_CASE("an unknown path is 404, and an unknown method 405") {
  for (const char* target : {"/", "/v1/things", "/v1/things/a/b", "/v2/things/a"}) {
    const Response response = ask({"GET", target}, echo);
    CHECK(response.status == 404);
    CHECK(contains(message_of(response), "not found"));
  }
  const Response response = ask({"POST", "/v1/things/a"}, echo);
  CHECK(response.status == 405);
  CHECK(response.headers.get("allow") == "GET, PUT");
}

TEST_CASE("a literal segment wins over a name, in whatever order they were added") {
  Router router{"/v1"};
  for (const char* path : {"/{kind}/{id}", "/{kind}/all", "/users/{name}"}) {
    router.add("GET", path, [path](const Call& call) {
      return Response{200, {}, std::string{path} + " " + call.segments.get("kind") + " " + call.id};
    });
  }
  CHECK(router.route({"GET", "/v1/sites/7"}, {}).body == "/{kind}/{id} sites 7");
  CHECK(router.route({"GET", "/v1/sites/all"}, {}).body == "/{kind}/all sites sites");
  CHECK(router.route({"GET", "/v1/users/all"}, {}).body == "/users/{name}  all");
}

TEST_CASE("a malformed target is 400") {
  for (const char* target : {"", "*", "things", "/v1/things/%", "/v1/things/%zz", "/v1/things/a b",
                             "/v1/things/%00", "/v1/things/a?x=%ff", "/v1/things/a#b"}) {
    INFO(target);
    CHECK(ask({"GET", target}, echo).status == 400);
  }
}

TEST_CASE("a body must be a JSON object, and say so") {
  const auto put = [](const std::string& type, const std::string& body) {
    return ask({"PUT", "/v1/things/a", {{"content-type", type}}, body}, echo).status;
  };
  CHECK(put("Application/JSON; charset=utf-8", "{}") == 200);
  CHECK(put("text/plain", "") == 200);
  CHECK(put("text/plain", "{}") == 415);
  CHECK(put("application/json", "[]") == 400);
  CHECK(put("application/json", "{") == 400);
  CHECK(put("application/json", R"({"a":)" + std::string(100'000, '[')) == 400);
  CHECK(put("application/json", std::string(17 << 20, ' ')) == 413);
}

TEST_CASE("a failing store is 503, and only a bug is 500") {
  const Request request{"GET", "/v1/things/a"};
  const Response full =
      ask(request, [](const Call&) -> Response { throw unavailable("disk full"); });
  CHECK(full.status == 503);
  CHECK(message_of(full) == "disk full");
  CHECK(ask(request, [](const Call&) -> Response { throw std::logic_error{"bug"}; }).status == 500);
}

TEST_CASE("fields take what Cloudify's clients send, and name what is wrong") {
  const Fields fields = Fields::from_json(
      R"({"yes": "True", "no": false, "nothing": null, "count": "12", "half": 0.5, "word": "x"})",
      "it");
  CHECK(fields.flag("yes"));
  CHECK(fields.boolean("no") == std::optional{false});
  CHECK_FALSE(fields.boolean("nothing"));
  CHECK(fields.integer("count", 0) == 12);
  CHECK(fields.seconds("half") == Duration{500});
  CHECK_THROWS_WITH(fields.flag("word"), R"('word' must be true or false, not "x")");
  CHECK_THROWS_WITH(fields.integer("count", 0, 9),
                    R"('count' must be a whole number from 0 to 9, not "12")");
  CHECK_THROWS_WITH(fields.integer("half", 0, 9),
                    "'half' must be a whole number from 0 to 9, not 0.5");
  CHECK_THROWS_WITH(fields.map("word"), R"('word' must be an object, not "x")");
  CHECK_THROWS_WITH(fields.required_text("nothing"), "'nothing' is required");
}

TEST_CASE("list parameters become a query") {
  ListQuery query;
  const Response response = ask(
      {"GET",
       "/v1/things/"
       "a?state=a&state=b&_sort=-at&_sort=id&_size=5&_offset=10&_search=x&_range=@at,1,&_other=1"},
      [&](const Call& call) {
        query = list_query(call);
        return list_response({}, 40, query);
      });
  CHECK(query.filters.keys() == Strings{"state"});
  CHECK(query.filters.get("state") == Strings{"a", "b"});
  REQUIRE(query.sort.size() == 2);
  CHECK((query.sort[0].field == "at" && query.sort[0].descending && !query.sort[1].descending));
  REQUIRE(query.ranges.size() == 1);
  CHECK(
      (query.ranges[0].field == "at" && query.ranges[0].from == "1" && query.ranges[0].to.empty()));
  CHECK(query.search == "x");
  CHECK(to_json(parse_json(response.body)["metadata"]["pagination"]) ==
        R"({"total":40,"size":5,"offset":10})");
}

}  // namespace tutti::http
