#include "engine/deploy/pattern.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <re2/re2.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/value.hpp"

namespace tutti {
namespace {

constexpr std::size_t max_pattern_size = 16'384;

/// Right in Python, but not something that RE2 does.
class Unsupported : public Error {
 public:
  explicit Unsupported(std::string_view feature)
      : Error{Kind::invalid,
              fmt::format("{} is not supported, since patterns are matched in linear time",
                          feature)} {}
};

using Tokens = std::span<const std::string>;

/// Splits into escapes, whole character classes, openers of groups, repeats and single bytes.
Strings tokenize(std::string_view python) {
  static const RE2 token{
      R"((?s)(\\u[[:xdigit:]]{4}|\\U[[:xdigit:]]{8}|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\(\?#[^)]*\)|\(\?[aiLmsux]+\))"
      R"(|\(\?(?:<?[=!]|P=|[>(])|(?:[*+?]|\{\d*,?\d*\})[+?]?|.))",
      RE2::Latin1};
  re2::StringPiece rest{python.data(), python.size()};
  Strings tokens;
  for (std::string next; RE2::Consume(&rest, token, &next);) {
    if (!next.starts_with("(?#")) tokens.push_back(next);
  }
  return tokens;
}

bool is_flags(const std::string& token) {
  return token.starts_with("(?") && token.ends_with(")");
}
bool is_look_ahead(const std::string& token) {
  return token == "(?=" || token == "(?!";
}

/// The position of the first `wanted` that is outside every group, or the size.
std::size_t find_outside_groups(Tokens tokens, std::string_view wanted) {
  int depth = 0;
  for (std::size_t position = 0; position < tokens.size(); ++position) {
    const std::string& token = tokens[position];
    if (depth == 0 && token == wanted) return position;
    if (token.starts_with("(") && !is_flags(token)) ++depth;
    if (token == ")") --depth;
  }
  return tokens.size();
}

/// Rewrites the escapes, and the brackets in a class, that RE2 would read in another way.
std::string translate_characters(const std::string& token) {
  static const RE2 character{R"((?s)(\\u[[:xdigit:]]{4}|\\U[[:xdigit:]]{8}|\\.|.))", RE2::Latin1};
  re2::StringPiece rest{token};
  std::string text;
  for (std::string next; RE2::Consume(&rest, character, &next);) {
    const bool in_class = text.starts_with('[');
    if (next.size() > 2) {
      text += fmt::format("\\x{{{}}}", next.substr(2));
    } else if (next.size() == 2 && static_cast<unsigned char>(next[1]) >= 0x80) {
      text += next[1];
    } else if (in_class && (next == "[" || next == "\\b")) {
      text += next == "[" ? "\\[" : "\\x08";
    } else {
      text += next;
    }
  }
  return text;
}

std::string translate_token(std::string token, bool multi_line) {
  static const RE2 back_reference{R"(\\[1-9]|\(\?P=)"};
  static const RE2 possessive{R"(([*+?]|\{.*\})\+|\(\?>)"};
  if (is_look_ahead(token)) throw Unsupported{"a look-ahead that is not at the start"};
  if (token.starts_with("(?<")) throw Unsupported{"a look-behind"};
  if (token == "(?(") throw Unsupported{"a conditional group"};
  if (RE2::FullMatch(token, back_reference)) throw Unsupported{"a back-reference"};
  if (RE2::FullMatch(token, possessive)) throw Unsupported{"a possessive repeat or atomic group"};
  if (token == "\\Z") return "\\z";
  if (token == "$" && !multi_line) return "(?:\\n?\\z)";  // Python allows one last line break.
  if (token.starts_with("{,")) return token.insert(1, "0");
  return translate_characters(token);
}

std::unique_ptr<RE2> compile(Tokens tokens, const std::string& flags) {
  std::string text = flags.empty() ? "" : "(?" + flags + ")";
  for (const std::string& token : tokens) text += translate_token(token, contains(flags, "m"));
  auto expression = std::make_unique<RE2>(text, RE2::Quiet);
  if (expression->error_code() == RE2::ErrorRepeatSize) {
    throw Unsupported{"a repeat of more than 1000 (nested ones multiply)"};
  }
  if (!expression->ok()) throw invalid(expression->error());
  return expression;
}

/// Removes the leading "(?i)" and the like, and returns the letters that RE2 needs.
std::string take_flags(Tokens& tokens) {
  std::string flags;
  for (; !tokens.empty() && is_flags(tokens.front()); tokens = tokens.subspan(1)) {
    flags += tokens.front();
  }
  if (contains(flags, "x")) throw Unsupported{"the verbose flag"};
  std::erase_if(flags, [](char letter) { return letter != 'i' && letter != 'm' && letter != 's'; });
  return flags;
}

}  // namespace

Pattern::Pattern(std::string_view python) {
  if (python.size() > max_pattern_size) {
    throw Unsupported{fmt::format("a pattern of more than {} bytes", max_pattern_size)};
  }
  const Strings all = tokenize(python);
  Tokens rest = all;
  const std::string flags = take_flags(rest);
  if (std::none_of(rest.begin(), rest.end(), is_look_ahead)) {
    alternatives_.emplace_back().push_back({compile(rest, flags), true});
    return;
  }
  for (bool more = true; more;) {
    Tokens branch = rest.first(find_outside_groups(rest, "|"));
    more = branch.size() < rest.size();
    rest = rest.subspan(branch.size() + (more ? 1 : 0));

    std::vector<Test>& tests = alternatives_.emplace_back();
    while (!branch.empty() &&
           (branch[0] == "^" || branch[0] == "\\A" || is_look_ahead(branch[0]))) {
      const std::string& opener = branch.front();
      branch = branch.subspan(1);
      if (!is_look_ahead(opener)) continue;
      const std::size_t end = find_outside_groups(branch, ")");
      if (end == branch.size()) throw invalid("missing )");
      tests.push_back({compile(branch.first(end), flags), opener == "(?="});
      branch = branch.subspan(end + 1);
    }
    tests.push_back({compile(branch, flags), true});
  }
}

Pattern::~Pattern() = default;

bool Pattern::matches(std::string_view text) const {
  const auto passes = [&](const Test& test) {
    return test.must_match == test.expression->Match({text.data(), text.size()}, 0, text.size(),
                                                     RE2::ANCHOR_START, nullptr, 0);
  };
  return std::any_of(alternatives_.begin(), alternatives_.end(), [&](const auto& tests) {
    return std::all_of(tests.begin(), tests.end(), passes);
  });
}

bool is_regex(std::string_view text) {
  try {
    const Pattern pattern{text};
    return true;
  } catch (const Unsupported&) {
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace tutti
