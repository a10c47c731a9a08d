// What PyYAML or YAML 1.2 allows, and libyaml alone would refuse or misread.

#include <string>

#include "engine/yaml/document.hpp"
#include "tests/support/catch.hpp"

namespace tutti {
namespace {

Value read(const std::string& text, yaml::Version version = yaml::Version::v1_1) {
  return yaml::Document{"f", text, version}.root().to_value();
}

TEST_CASE("between brackets, a key's colon needs no space before a bracket or comma") {
  CHECK(read("{concat:[a,{get_input:[b]},\n c], d :{e: 1}}") ==
        read("{concat: [a, {get_input: [b]}, c], d: {e: 1}}"));
  CHECK(read("[a:[1]]") == List{Map{{"a", List{1}}}});
  CHECK(read("{a:,b::,c- :}") == Map{{"a", nullptr}, {"b:", nullptr}, {"c-", nullptr}});
  CHECK(read("- {a:[]}\n- b:[1], {c:{d}}\n- '{e:[2]}'\n- |\n  {f:[3]}\n- :[g") ==
        List{Map{{"a", List{}}}, "b:[1], {c:{d}}", "{e:[2]}", "{f:[3]}\n", ":[g"});
}

TEST_CASE("between brackets, text may hold and begin with '?' and ':'") {
  CHECK(read("[what?, http://a/b?c=d, ?e, f:?g, ? , ?]") ==
        List{"what?", "http://a/b?c=d", "?e", "f:?g", "?", "?"});
  CHECK(read("[::1, :a, fe80::1]") == List{"::1", ":a", "fe80::1"});
  CHECK(read("? a\n: {? b, \"c\" :d}") == Map{{"a", Map{{"b", nullptr}, {"c", "d"}}}});
}

TEST_CASE("a block's text may begin with a tab") {
  CHECK(read("a: |\n  \tx\n  \ty\nb: 1") == Map{{"a", "\tx\n\ty\n"}, {"b", 1}});
  CHECK(read("- >- # note\n\n  \tx\n  y\n  z") == List{"\n\tx\ny z"});
  CHECK(read("- |\n  \t\n  x |\n  \ty") == List{"\t\nx |\n\ty\n"});
}

TEST_CASE("a tab is white space wherever it does not indent a list or map") {
  CHECK(read("\t\na: 1\n\t# note\n \t\nb:\n-\tc\n- [d,\n\te\n\tf\n\t]") ==
        Map{{"a", 1}, {"b", List{"c", List{"d", "e f"}}}});
  CHECK(read("\t{\n\t\"a\":\t[\n\t\t1\n\t]\n}") == Map{{"a", List{1}}});
  CHECK(read("[a -\tb, 'c\n\t- \td']") == List{"a -\tb", "c - \td"});
}

TEST_CASE("the name of an anchor may hold more than letters and digits") {
  CHECK(read("[&a.b 1, &a_b 2, &a/é 3, *a.b, *a_b, *a/é, x &a.b, \"y *a.b\"]") ==
        List{1, 2, 3, 1, 2, 3, "x &a.b", "y *a.b"});
  CHECK(read("a: &k.1 b\n*k.1: c") == Map{{"a", "b"}, {"b", "c"}});
  CHECK(read("[&a 1, &a 2, *a]") == List{1, 2, 2});
}

TEST_CASE("escapes count in double quotes only") {
  CHECK(read(R"(["\ud83d\ude00\'\_", "\\ud83d\\'", '\ud83d\ude00\', a\'])") ==
        List{"\U0001F600'\u00A0", R"(\ud83d\')", R"(\ud83d\ude00\)", R"(a\')"});
}

TEST_CASE("any character beyond ASCII is text, the mark of stand-ins too") {
  const std::string text = "\u0080\u009F\uFEFF\uFFFF\uFDD0000041";
  CHECK(read("a: " + text)["a"] == text);
  CHECK(read(R"("\uFDD0000041")") == "\uFDD0000041");
}

TEST_CASE("NEL and U+2028 end a line in YAML 1.1, unless the file then cannot be read") {
  CHECK(read("a: 1\u2028\nb: 2\u0085c: 3") == Map{{"a", 1}, {"b", 2}, {"c", 3}});
  CHECK(read("a: x\u2028y\nb: 2") == Map{{"a", "x\u2028y"}, {"b", 2}});
  CHECK(read("a: 1\u2028\nb: '\u0085'", yaml::Version::v1_2) ==
        Map{{"a", "1\u2028"}, {"b", "\u0085"}});
}

TEST_CASE("directives") {
  CHECK(read("# note\n%YAML 1.3\n%OTHER x\n---\na: 'b\n%c'") == Map{{"a", "b %c"}});
  CHECK(read("%YAML 1.2\n%TAG !t! tag:yaml.org,2002:\n---\n!t!str 1") == "1");
}

TEST_CASE("places are not shifted by quirks before them") {
  CHECK_THROWS_WITH(read("{a:[], é:{}, &b.c ?d: \"\\'\U0001F600\", e: *f}"),
                    mentions("f:1:33: error: alias '*f'"));
  const yaml::Document document{"f", "a: |\n  \té\nb: 1.10"};
  CHECK(document.root().find("b")->value->written() == "1.10");
}

}  // namespace
}  // namespace tutti
