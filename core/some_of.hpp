#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "core/value.hpp"

namespace tutti {

/// For a message: "a, b, c and 4 more", with `quote` on both sides of each name.
[[nodiscard]] std::string some_of(const Strings& names, std::size_t most,
                                  std::string_view quote = {});

}  // namespace tutti
