#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "engine/yaml/source.hpp"

namespace tutti::yaml {

/// Where and why libyaml stopped, which is often far from the mistake.
struct SyntaxError {
  std::string_view problem;
  std::size_t offset = 0;
  std::string_view context;  ///< What it was reading, if it says so: "while scanning a tag".
  std::size_t context_offset = 0;
  std::size_t last_node = 0;                ///< The offset of the last node that was read.
  std::optional<std::size_t> open_bracket;  ///< The innermost that is not closed.
};

/// Throws a Rejection that names the likely cause and points at it.
[[noreturn]] void reject_syntax(const Source& source, SyntaxError error);

/// For what begins with '*' at `offset`, and names no anchor.
[[noreturn]] void reject_alias(const Source& source, std::size_t offset);

}  // namespace tutti::yaml
