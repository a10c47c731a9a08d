#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace tutti {

/// A regular expression in Python's syntax, matched in linear time by RE2. That rules out
/// back-references and look-arounds, except look-aheads at the start, which are tests of their own.
class Pattern {
 public:
  /// Throws Error, naming what is wrong or unsupported.
  explicit Pattern(std::string_view python);
  ~Pattern();

  /// As `re.match`: the start of `text` must match.
  [[nodiscard]] bool matches(std::string_view text) const;

 private:
  struct Test {
    std::unique_ptr<re2::RE2> expression;
    bool must_match;
  };

  /// The text matches if it passes all the tests of one alternative.
  std::vector<std::vector<Test>> alternatives_;
};

/// Whether Python would take `text`, even if Pattern does not support all that it uses.
[[nodiscard]] bool is_regex(std::string_view text);

}  // namespace tutti
