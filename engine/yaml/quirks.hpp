#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/yaml/source.hpp"

namespace tutti::yaml {

/// A noncharacter, which Unicode sets aside for a program's own use.
inline constexpr char32_t stand_in_mark = 0xFDD0;

/// A piece of text that PyYAML or YAML 1.2 allows, and that libyaml may refuse or misread.
struct Quirk {
  enum class Kind : std::uint8_t {
    // These are the same wherever they stand.
    wide,        ///< Characters of several bytes, which only shift libyaml's marks.
    character,   ///< Text that it takes for syntax: a control character, the start of `[::1]` or
                 ///< `[?a]`.
    line_break,  ///< NEL, U+2028 or U+2029, which end a line only in YAML 1.1.
    directive,   ///< The '%' of a directive that says nothing to us.

    // These may as well be part of a scalar, which only a scanner can tell.
    colon,       ///< Before a bracket or comma: `{concat:[a, b]}`.
    name,        ///< Of an anchor or alias, with more than letters, digits, '-' and '_'.
    escape,      ///< `\'`, a surrogate pair as JSON writes it, or the stand_in_mark.
    tabs,        ///< White space, from its first tab on, that begins a line or follows a dash.
    block_tabs,  ///< The same, below what looks like the '|' or '>' of a block.
  };

  std::uint32_t offset;
  std::uint32_t length;
  Kind kind;

  [[nodiscard]] bool depends_on_context() const { return kind >= Kind::colon; }
};

/// In order, and without overlap. Throws Rejection for more directives than the limit.
[[nodiscard]] std::vector<Quirk> find_quirks(const Source& source);

/// The character that a quirk of the kind `escape` stands for.
[[nodiscard]] char32_t escaped_character(std::string_view escape);

}  // namespace tutti::yaml
