#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Unpredictable names, fit for passwords and tokens too.

namespace tutti {

inline constexpr std::string_view lower_alphanumerics = "abcdefghijklmnopqrstuvwxyz0123456789";

[[nodiscard]] std::string random_text(std::size_t length,
                                      std::string_view alphabet = lower_alphanumerics);

/// A version 4 UUID.
[[nodiscard]] std::string random_uuid();

}  // namespace tutti
