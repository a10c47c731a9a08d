#pragma once

#include <cstddef>
#include <string>

#include "engine/yaml/source.hpp"

namespace tutti::yaml {

/// Where and why yaml-cpp stopped, which is often far from the mistake.
struct SyntaxError {
  std::size_t offset = 0;
  std::string message;
  std::size_t last_node = 0;  ///< The offset of the last node that was read.
  std::size_t open_node = 0;  ///< The offset of the innermost list or map that is not closed.
};

/// Throws a Rejection that names the likely cause and points at it.
[[noreturn]] void reject_syntax(const Source& source, const SyntaxError& error);

}  // namespace tutti::yaml
