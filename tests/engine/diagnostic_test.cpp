#include "engine/model/diagnostic.hpp"

#include <string>

#include "tests/support/catch.hpp"

namespace tutti {
namespace {

Diagnostics unknown_type() {
  return {{.where = span_in_line("a.yaml", 7, "  é: {type: Comptue}", 13, 7),
           .message = "unknown node type 'Comptue'",
           .hint = "did you mean 'Compute'?",
           .notes = {{span_in_line("main.yaml", 3, "  - a.yaml", 4, 6), "imported here"}}},
          {.severity = Severity::warning, .message = "nowhere"}};
}

TEST_CASE("a diagnostic reads like a compiler's") {
  CHECK(render(unknown_type()) == R"(a.yaml:7:13: error: unknown node type 'Comptue'
    7 |   é: {type: Comptue}
      |             ^~~~~~~
  hint: did you mean 'Compute'?
main.yaml:3:5: note: imported here
    3 |   - a.yaml
      |     ^~~~~~
warning: nowhere
)");
}

TEST_CASE("diagnostics survive the trip through JSON") {
  const Value sent = parse_json(to_json(to_value(unknown_type())));
  CHECK(render(diagnostics_from(sent)) == render(unknown_type()));
}

TEST_CASE("a very long line is quoted around the position") {
  const std::string line = std::string(5000, 'a') + "HERE" + std::string(5000, 'b');
  const SourceSpan span = span_in_line("f", 1, line, 5000, 4);
  CHECK(span.column == 5001);
  CHECK(span.source_line.size() < 300);
  CHECK(span.source_line.substr(span.column - span.first_column, 4) == "HERE");
}

TEST_CASE("a blueprint's text cannot steer the terminal") {
  const std::string text =
      render({{.where = span_in_line("f\x1b", 1, "\x1b[2J", 0, 1), .message = "\x1b]0;title"}});
  CHECK(text.find('\x1b') == std::string::npos);
}

}  // namespace
}  // namespace tutti
