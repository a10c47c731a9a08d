#include "engine/deploy/constraints.hpp"

#include "engine/deploy/pattern.hpp"
#include "tests/engine/plans.hpp"
#include "tests/support/catch.hpp"

namespace tutti::testing {
namespace {

Parameter constrained(std::string_view constraint) {
  const Map::Entry entry = yaml_map(constraint).entry(0);
  return {.constraints = {{entry.first, entry.second}}};
}

Problems check(std::string_view value, const Parameter& parameter) {
  return check_value(yaml(value), parameter, {}, "input 'x'");
}

}  // namespace

TEST_CASE("a long list of valid values is shown in part") {
  const Parameter region{.constraints = {{"valid_values", List(100, "north")}}};
  CHECK_THAT(check("south", region).at(0).message,
             mentions(R"(north", ...] (100 in all), but is 'south')"));
}

TEST_CASE("each constraint takes some values and refuses others") {
  const auto [constraint, good, bad] = GENERATE(table<std::string, std::string, std::string>({
      {"equal: 1", "[1, 1.0, true]", "[2, '1', null]"},
      {"greater_than: 1", "[1.5]", "[1, a]"},
      {"greater_or_equal: 1", "[1]", "[0.5, [2]]"},
      {"less_than: 9007199254740993", "[9007199254740992]", "[9007199254740993, null]"},
      {"less_or_equal: 1", "[1]", "[2, .nan]"},
      {"in_range: [1, 3]", "[1, 3]", "[0, 3.5, '2']"},
      {"valid_values: [1, a, [b]]", "[true, a, [b]]", "[A, '1']"},
      {"length: 2", "[éé, [a, b], {a: 1, b: 2}]", "[abc, 22]"},
      {"min_length: 1", "[a]", "['', [], 5]"},
      {"max_length: 1", "['']", "[ab, null, {get_secret: a}]"},
      {"pattern: ab", "[ab, abc]", "[cab, 1]"},
  }));
  const Value accepted = yaml(good);
  const Value refused = yaml(bad);
  for (const Value* values : {&accepted, &refused}) {
    for (const Value& value : values->as_list()) {
      CAPTURE(constraint, value);
      CHECK(check_value(value, constrained(constraint), {}, "x").empty() == (values == &accepted));
    }
  }
}

TEST_CASE("a violation says what is needed, and shows no value that may be a password") {
  Parameter size = constrained("valid_values: [small, large]");
  CHECK(check("smal", size).at(0).message ==
        R"(input 'x' must be one of ["small", "large"], but is 'smal')");
  CHECK(check("smal", size).at(0).hint == "did you mean 'small'?");
  size.hidden = true;
  CHECK_THAT(check("hunter2", size).at(0).message, !mentions("hunter2"));
  CHECK_THAT(check("hunter2", constrained("min_length: 9")).at(0).message, !mentions("hunter2"));
  size.constraints[0].error_message = "Pick a size";
  CHECK(check("x", size).at(0).message == "input 'x' is invalid: Pick a size");
}

TEST_CASE("with an item type, constraints apply to each item") {
  Parameter ports = constrained("less_than: 100");
  ports.type = "list";
  ports.item_type = "integer";
  CHECK(check("[1, 2]", ports).empty());
  CHECK(check("[1, 200]", ports).at(0).path == List{1});
  CHECK(check("[1, a]", ports).at(0).message ==
        "input 'x', at [1], must be of type integer, but is a string");
}

TEST_CASE("a bad declaration is reported, and then not applied") {
  const auto [constraint, message] = GENERATE(table<std::string, std::string>({
      {"in_rang: [1, 2]", "unknown constraint 'in_rang'"},
      {"in_range: [1]", "takes a list of two numbers"},
      {"equal: x", "takes a number"},
      {"pattern: '('", "bad pattern: missing )"},
      {"pattern: '(?=a'", "bad pattern: missing )"},
      {R"(pattern: '(a)\1')", "a back-reference is not supported"},
      {"pattern: 'a(?<!-)'", "a look-behind is not supported"},
      {"pattern: 'a(?=b)'", "a look-ahead that is not at the start"},
      {"filter_id: f", "has no effect"},
  }));
  CHECK_THAT(check_constraints(constrained(constraint)).at(0).message, mentions(message));
  CHECK(check("zzz", constrained(constraint)).empty());
}

TEST_CASE("patterns match as Python's re.match does") {
  const auto [pattern, good, bad] = GENERATE(table<std::string, std::string, std::string>({
      {R"(^(?=.*\d)(?=.*[A-Z])(?!.*\s).{8,}$)", "Passw0rds", "Pass w0rds"},
      {R"((?=(a|b)+$)\w{2})", "abab", "abc"},
      {"(?!a)..|ab", "ab", "ac"},
      {"(?i)^(?!ROOT$)[a-z]+$", "Rooted", "root"},
      {"^key .*$", "key abc\n", "key abc\n\n"},
      {R"(a\Z)", "a", "a\n"},
      {"a{,2}$", "aa", "aaa"},
      {R"([]$(|]\$(?#note)\u00e9)", "($é", "a$é"},
      {R"([[:a:]]\é[\b\\u]\U000000e9)", ":]é\bé", "aéué"},
      {"(?P<word>é+?)x", "ééx", "x"},
  }));
  CAPTURE(pattern);
  CHECK(Pattern{pattern}.matches(good));
  CHECK_FALSE(Pattern{pattern}.matches(bad));
}

TEST_CASE("the type regex takes what only Python can run") {
  CHECK(check(R"('(a)\1(?<=a)')", {.type = "regex"}).empty());
  CHECK_THAT(check(R"('\')", {.type = "regex"}).at(0).message,
             mentions("not a valid regular expression"));
}

}  // namespace tutti::testing
