#include "engine/yaml/document.hpp"

#include <string>

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/utf8.hpp"
#include "engine/yaml/read_value.hpp"
#include "tests/engine/property.hpp"
#include "tests/support/catch.hpp"

namespace tutti {
namespace {

using namespace std::string_literals;
using testing::below;

Value read(const std::string& text) {
  return yaml::Document{"f", text}.root().to_value();
}

std::string utf16(std::string_view text, bool big_endian) {
  std::string bytes;
  const auto add = [&](char32_t unit) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  };
  while (!text.empty()) {
    const char32_t point = take_code_point(text);
    if (point > 0xFFFF) add(0xD800 + ((point - 0x10000) >> 10));
    add(point > 0xFFFF ? 0xDC00 + (point & 0x3FF) : point);
  }
  return bytes;
}

TEST_CASE("plain scalars are typed as in YAML 1.1") {
  CHECK(read("[yes, No, ON, off, y, tRue]") == List{true, false, true, false, "y", "tRue"});
  CHECK(read("[~, null, NULL, None]") == List{nullptr, nullptr, nullptr, "None"});
  CHECK(read("[010, 0x1F, 0b11, 1_000, +5, -0, 22:22]") == List{8, 31, 3, 1000, 5, 0, 1342});
  CHECK(read("[80:80, 08, 0o10, 0x, 1.2.3]") == List{"80:80", "08", "0o10", "0x", "1.2.3"});
  CHECK(read("[1.0e+3, .5, 5., 1:30.5, 1.10]") == List{1000.0, 0.5, 5.0, 90.5, 1.1});
  CHECK(read("[1e3, 1.0e3, -.5, 2020-01-02, =]") == List{"1e3", "1.0e3", "-.5", "2020-01-02", "="});
  CHECK(read("[-9223372036854775808, 9223372036854775808]") ==
        List{INT64_MIN, "9223372036854775808"});
  CHECK(read("['5', !!str 5, !!int '5', !!float 5, ! 5]") == List{"5", "5", 5, 5.0, 5});
  CHECK(read("{80: a, yes: b}") == Map{{"80", "a"}, {"true", "b"}});
}

TEST_CASE("YAML 1.2 types scalars by its core schema, and their text is kept") {
  const auto read_1_2 = [](const char* text) {
    return yaml::Document{"f", text, yaml::Version::v1_2}.root().to_value();
  };
  CHECK(read_1_2("[yes, True, 010, 0o10, 0x10, 1e3, .5, -1., 1_000, 1:30, 1.2.3, +7, 1e]") ==
        List{"yes", true, 10, 8, 16, 1000.0, 0.5, -1.0, "1_000", "1:30", "1.2.3", 7, "1e"});
  CHECK(read_1_2("{[a, 2]: b}").as_map().size() == 1);
  CHECK(yaml::Document{"f", "&version 1.10"}.root().written() == "1.10");
}

TEST_CASE("a missing value is placed at its key or dash") {
  const yaml::Document document{"f", "é:\nb:\n  -\n  - ~"};
  const auto place = [](const yaml::Node* node) {
    return fmt::format("{}:{}", node->span().line, node->span().column);
  };
  CHECK(place(document.root().find("é")->value) == "1:1");
  CHECK(place(document.root().find("b")->value->items.at(0)) == "3:3");
  CHECK(place(document.root().find("b")->value->items.at(1)) == "4:5");
}

TEST_CASE("merge keys") {
  const std::string anchors = "a: &a {x: 1, y: 1}\nb: &b {x: 2, z: 2}\nc: ";
  CHECK(read(anchors + "{y: 0, <<: *a}")["c"] == Map{{"x", 1}, {"y", 0}});
  CHECK(read(anchors + "{<<: [*a, *b]}")["c"] == Map{{"x", 1}, {"y", 1}, {"z", 2}});
  CHECK(read(anchors + "{<<: *a, <<: *b}")["c"] == Map{{"x", 2}, {"y", 1}, {"z", 2}});
  CHECK(read(anchors + "{'<<': 1}")["c"] == Map{{"<<", 1}});
  CHECK_THROWS_WITH(read("<<: text"), mentions("'<<' merges maps, not a string"));
}

TEST_CASE("of a duplicate key the last wins, with a warning, in a map of any size") {
  const int size = GENERATE(1, 40);
  std::string text;
  for (int key = 0; key < size; ++key) text += fmt::format("k{}: old\n", key);
  const yaml::Document document{"f", text + "k0: new\n"};
  CHECK(document.root().to_value()["k0"] == "new");
  REQUIRE(document.warnings().size() == 1);
  CHECK(document.warnings()[0].where.line == size + 1);
  CHECK(document.warnings()[0].notes.at(0).where.line == 1);
}

TEST_CASE("a syntax error is traced to its cause") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"a: \"x\nb: 1\n", "f:1:4: error: this quote is never closed"},
      {"a: 'x\nb: 1", "f:1:4: error: this quote is never closed"},
      {"- \"x\n- \"y\"\n", "f:1:3: error: this quote is never closed"},
      {"a: \"x\nb: \"\"\nc: 1\n", "f:1:4: error: this quote is never closed"},
      {"a: [1, 2\nb: 3\n", "f:1:4: error: this '[' is not closed"},
      {"a: {b: 1}}\n", "f:1:10: error: the brackets here do not match"},
      {"a:\n\tb: 1\n", "f:2:1: error: a tab cannot indent YAML"},
      {"a:\n  b: 1\n c: 2\n", "f:3:2: error: this does not continue"},
      {"a: 1\nb:\u00A02\nc: 3\n", "f:2:3: error: a no-break space is text to YAML"},
      {"```yaml\na: 1\n```\n", "f:1:1: error: a Markdown fence is not YAML"},
      {"// note\n{\n\"a\": 1}\n", "f:1:1: error: '//' does not begin a comment"},
      {",", "f:1:1: error: a value cannot begin with this character"},
      {"a: 1\nb:2\nc: 3", "f:2:1: error: this does not continue"},
      {"a: b\n  c: d", "f:2:4: error: a ':' cannot stand here"},
      {"a: 1\n: 2", "f:2:1: error: this ':' follows no key"},
      {"a: - b", "f:1:4: error: a list cannot begin here"},
      {"a: @b", "f:1:4: error: a value cannot begin with this character"},
      {"a: >= 1", "f:1:4: error: a block's text must begin on the line after"},
      {"a: && b", "f:1:4: error: this is no name for an anchor"},
      {"a: *.log", "f:1:4: error: alias '*.log' has no anchor"},
      {"a: !{b}", "f:1:4: error: this is no valid tag"},
      {"a: 1\n%b: 2", "f:2:1: error: this directive is not understood"},
      {"%YAML 2.0\n---\na: 1", "f:1:1: error: this version of YAML is not known"},
      {R"(é: "C:\Users")", "f:1:7: error: unknown escape sequence"},
      {R"(a: "\ud83d")", "f:1:5: error: this escape sequence is no character"},
      {"a: [1,\nb:\n  - c", "f:1:4: error: this '[' is not closed"},
      {"a:\n[b,\n c]", "f:2:1: error: this does not continue"},
      {"- {\"a: b}\n- \"c\"", "f:1:4: error: this quote is never closed"},
      {"{a:[b], &c.d e: \"f", "f:1:17: error: this quote is never closed"},
      {"{\n\t\"a\": 1,\n\t\"b\": @}", "f:3:7: error: a value cannot begin"},
      {"-\ta: b", "f:1:2: error: a tab cannot indent YAML"},
      {"a: |\n  b\n\tc", "f:3:1: error: a tab cannot indent YAML"},
      {"a:\n  p: |\n  \techo\n  \thi\nb: 1", "f:3:3: error: a tab cannot indent YAML"},
      {"a:\n  p: |\n  \techo\nb: 1", "f:3:3: error: a tab cannot indent YAML"},
      {"é: {{ b }}", "f:1:5: error: a key cannot be a map"},
      {"[a,, b]", "f:1:4: error: this ',' follows no value"},
      {"{a: 1, , b: 2}", "f:1:8: error: this ',' follows no value"},
      {"a:\n<<<<<<< HEAD\n  b: 1\n=======\n", "f:2:1: error: a merge conflict is not resolved"},
      {"\xFD\x37zXZ", "f:1:1: error: the file is not YAML, but is compressed with xz"},
      {"a: *b", "f:1:4: error: alias '*b' has no anchor"},
      {"a: &a [*a]", "f:1:8: error: an alias cannot stand inside its own anchor"},
      {"a: !b c", "f:1:4: error: unknown tag '!b'"},
      {"a: 1\n---\nb: 2", "f:2:1: error: a second YAML document"},
      {"a: 1\nb: caf\xE9", "f:2:7: error: the file's encoding is neither UTF-8 nor UTF-16"},
      {"\xFF\xFE\0\0a\0\0\0"s, "f:1:1: error: the file's encoding is UTF-32"},
      {"a: \x04", "f:1:4: error: YAML does not allow the control character 0x04"},
  }));
  CHECK_THROWS_WITH(read(text), mentions(expected));
}

TEST_CASE("past a limit of YAML, the refusal names it") {
  const auto nested = [](std::size_t depth, const std::string& inner) {
    return std::string(depth, '[') + inner + std::string(depth, ']');
  };
  CHECK(read(nested(yaml::max_nesting, "")).is_list());
  CHECK_THROWS_WITH(read(nested(yaml::max_nesting + 1, "")), mentions("limit of 100 levels"));
  CHECK_THROWS_WITH(read(nested(1'000'000, "")), mentions("limit of 100 levels"));
  CHECK_THROWS_WITH(read(fmt::format("- &a {}\n- {}", nested(60, ""), nested(60, "*a"))),
                    mentions("limit of 100 levels"));

  CHECK_THROWS_WITH(read(nested(1'000'000, "a:[]")), mentions("limit of 100 levels"));
  CHECK_THROWS_WITH(read(replace_all(std::string(101, '%'), "%", "%TAG !a! b\n")),
                    mentions("limit of 100 %TAG directives"));

  std::string doubling = "- &a0 x\n";
  for (int level = 1; level < 60; ++level)
    doubling += fmt::format("- &a{0} [*a{1}, *a{1}]\n", level, level - 1);
  CHECK_THROWS_WITH(read(doubling), mentions("aliases expand to more than the limit"));
  CHECK_THROWS_WITH(read(std::string(yaml::max_file_size + 1, ' ')), mentions("limit of 64 MiB"));
}

TEST_CASE("an inputs file that is JSON is read as JSON") {
  CHECK(read_yaml_value("\xEF\xBB\xBF{\n\t\"a\": [1e3, \"\\ud83d\\ude00\"]}", "f")["a"] ==
        List{1000.0, "\U0001F600"});
  CHECK(read_yaml_value("{a: 1e3}", "f")["a"] == "1e3");
  CHECK(read_yaml_value("# nothing\n", "f").is_null());
}

Value any_value(int depth) {
  const Strings pieces{"a", " ",  "\n", "\"",         "'", "\\",  ": ", "#",
                       "?", "- ", "é",  "\U0001F600", "[", "yes", "1"};
  const auto any_text = [&] {
    std::string text;
    for (int count = below(5); count > 0; --count) text += pieces[below(pieces.size())];
    return text;
  };
  List items;
  Map entries;
  switch (below(depth > 0 ? 6 : 4)) {
    case 0:
      return below(2) == 0 ? Value{} : Value{below(2) == 0};
    case 1:
      return *rc::gen::arbitrary<std::int64_t>();
    case 4:
      for (int count = below(4); count > 0; --count) items.push_back(any_value(depth - 1));
      return items;
    case 5:
      for (int count = below(4); count > 0; --count) entries.set(any_text(), any_value(depth - 1));
      return entries;
    default:
      return any_text();
  }
}

TEST_CASE("a value reads the same however its file was saved") {
  testing::check_property([] {
    const Value value = any_value(3);
    std::string text =
        fmt::format("{}value: {}\ntext: |\n  one\n  two{}", below(2) == 0 ? "---\n" : "",
                    to_json(value, JsonStyle::indented), below(2) == 0 ? "\n" : "");
    text = replace_all(text, "\n", Strings{"\n", "\r\n", "\r"}[below(3)]);
    if (below(2) == 0) text.insert(0, "\uFEFF");
    if (below(2) == 0) text = utf16(text, below(2) == 0);
    RC_ASSERT(to_json(read(text)) == to_json(Map{{"value", value}, {"text", "one\ntwo\n"}}));
  });
}

TEST_CASE("any text is read, or refused at a place in it") {
  const Strings pieces{"a", ": ", "\n",  "  ", "- ", "\"", "'", "[",   "]",  "{",
                       "}", ",",  "&a ", "*a", "<<", "? ", "|", ">+",  "\t", "#",
                       "!", "\\", "---", "é",  ":",  "?",  "%", "&a.b"};
  testing::check_property([&] {
    std::string text;
    for (int count = below(16); count > 0; --count) text += pieces[below(pieces.size())];
    try {
      const Value value = read(text);
      RC_ASSERT(to_json(parse_json(to_json(value))) == to_json(value));
    } catch (const Rejection& rejection) {
      const SourceSpan& where = rejection.diagnostics().at(0).where;
      RC_ASSERT(split(text, "\n").at(where.line - 1) == where.source_line);
    }
  });
}

}  // namespace
}  // namespace tutti
