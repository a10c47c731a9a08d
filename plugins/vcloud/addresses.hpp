#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tutti::vcloud {

/// An IPv4 address.
using Address = std::uint32_t;

/// Of addresses or of ports, with both its ends.
struct Range {
  std::uint32_t first = 0;
  std::uint32_t last = 0;

  [[nodiscard]] bool contains(std::uint32_t item) const { return first <= item && item <= last; }
  [[nodiscard]] bool overlaps(const Range& other) const {
    return first <= other.last && other.first <= last;
  }
  friend bool operator==(const Range&, const Range&) = default;
};

inline constexpr Range all_ports{1, 65535};

[[nodiscard]] std::string to_text(Address address);

// Each gives nothing for text of another form.
[[nodiscard]] std::optional<std::uint32_t> parse_number(std::string_view text);
[[nodiscard]] std::optional<Address> parse_address(std::string_view text);
/// "10.0.0.1", "10.0.0.1 - 10.0.0.9" or "10.0.0.0/24".
[[nodiscard]] std::optional<Range> parse_addresses(std::string_view text);
/// "80", "80-89" or "any".
[[nodiscard]] std::optional<Range> parse_ports(std::string_view text);

}  // namespace tutti::vcloud
