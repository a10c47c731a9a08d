#include "plugins/script/process/lines.hpp"

#include "core/text.hpp"
#include "tests/support/catch.hpp"

namespace tutti {
namespace {

Strings lines_of(const Strings& chunks) {
  Strings lines;
  OutputLines output{[&](Stream, std::string_view line) { lines.emplace_back(line); }};
  for (const std::string& chunk : chunks) output.feed(Stream::out, chunk);
  output.finish();
  return lines;
}

TEST_CASE("lines are put together from chunks") {
  CHECK(lines_of({"a\r\nse", "cr", "et\n\nlast"}) == Strings{"a", "secret", "", "last"});
  CHECK(lines_of({}).empty());
}

TEST_CASE("a line comes whole or not at all") {
  const std::string longest(max_line_size, 'x');
  CHECK((lines_of({longest, "\n"}) == Strings{longest}));
  CHECK(lines_of({longest, "x\nnext"}) == Strings{"[a line of 65537 bytes is left out]", "next"});
}

TEST_CASE("past the limit only the last whole lines come") {
  std::string text;
  for (std::size_t line = 1; line <= 3 * max_output_lines; ++line) {
    text += std::to_string(line) + "\n";
  }
  const Strings lines = lines_of({text});
  REQUIRE(lines.size() == max_output_lines + 11);
  CHECK(contains(lines[max_output_lines], "only its last lines follow"));
  CHECK(lines[max_output_lines + 1] == "29991");
  CHECK(lines.back() == "30000");

  const Strings after_long = lines_of({text, std::string(5000, 'x') + "\nend"});
  CHECK(after_long.size() == max_output_lines + 2);
  CHECK(after_long.back() == "end");
}

}  // namespace
}  // namespace tutti
