#pragma once

#include <cstddef>
#include <string>

namespace tutti::cli {

inline constexpr std::size_t max_secret_size = std::size_t{1} << 20;

/// From standard input. A terminal is shown `prompt`, and not what is typed.
[[nodiscard]] std::string read_secret(const char* prompt);

}  // namespace tutti::cli
