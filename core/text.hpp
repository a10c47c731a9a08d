#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tutti {

[[nodiscard]] bool contains(std::string_view text, std::string_view part);
[[nodiscard]] bool contains(const std::vector<std::string>& items, std::string_view item);

[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::string ascii_lower(std::string_view text);

/// Keeps empty pieces, so there is always at least one. `separator` must not be empty.
[[nodiscard]] std::vector<std::string> split(std::string_view text, std::string_view separator);
[[nodiscard]] std::string join(const std::vector<std::string>& parts, std::string_view separator);

[[nodiscard]] std::string replace_all(std::string_view text, std::string_view old_part,
                                      std::string_view new_part);

/// "1 node", "2 nodes".
[[nodiscard]] std::string count_of(std::size_t count, std::string_view noun);

/// The candidate that `name` is a slip of; null if there is none.
[[nodiscard]] const std::string* nearest_name(std::string_view name,
                                              const std::vector<std::string>& candidates);

/// "did you mean 'Compute'?" for that candidate; empty if there is none.
[[nodiscard]] std::string did_you_mean(std::string_view name,
                                       const std::vector<std::string>& candidates);

}  // namespace tutti
