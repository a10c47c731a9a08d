#include "core/value.hpp"

#include "core/json.hpp"
#include "core/python_text.hpp"
#include "tests/support/catch.hpp"

using namespace tutti;

TEST_CASE("a map keeps its order, small or large") {
  const int size = GENERATE(3, 100);
  Map map;
  for (int number = size; number > 0; --number) map.set(std::to_string(number), number);
  map.set("2", "again");
  map.erase("3");

  const Map copy = map;
  CHECK(copy.at("2") == Value("again"));
  CHECK(copy.position_of("1") == size - 2);
  CHECK_FALSE(copy.contains("3"));
  CHECK_THROWS_WITH(copy.at("3"), "'3' is missing");
}

TEST_CASE("a value can be replaced by a part of itself") {
  Value value = Map{{"inner", List{1, 2}}};
  value = value["inner"];
  CHECK(value == Value(List{1, 2}));
}

TEST_CASE("asking for the wrong kind names both") {
  CHECK_THROWS_WITH(Value("5").as_integer(), "expected an integer, not a string");
}

TEST_CASE("JSON survives a round trip") {
  const std::string text = R"({"b":[1,2.0,1e+20,true,null],"a":"é\n\"\u0001😀","c":{}})";
  CHECK(to_json(parse_json(text)) == text);
}

TEST_CASE("JSON is written as Python writes it on request") {
  CHECK(to_json(Map{{"a", List{1, "é😀"}}}, JsonStyle::python) ==
        R"({"a": [1, "\u00e9\ud83d\ude00"]})");
}

TEST_CASE("bytes that are not UTF-8 still give valid JSON") {
  CHECK(to_json("a\xff\xc0\x80z") == "\"a\uFFFD\uFFFD\uFFFDz\"");
}

TEST_CASE("bad JSON is refused with its cause") {
  CHECK_THROWS_WITH(parse_json("{\n  \"a\": }"), mentions("line 2, column 8"));
  CHECK_THROWS_WITH(parse_json(std::string(100'000, '[')), mentions("nested more than"));
}

TEST_CASE("values print as in Python") {
  CHECK(python_str(Map{{"k", List{true, nullptr, 1.0, 1e20, 1e-5, "it's"}}}) ==
        R"({'k': [True, None, 1.0, 1e+20, 1e-05, "it's"]})");
  CHECK(python_str("bare") == "bare");
}
