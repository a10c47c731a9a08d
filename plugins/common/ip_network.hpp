#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace tutti {

/// A range of IP addresses, or one. IPv4 is held as its place in IPv6, under ::ffff:0:0/96.
struct IpNetwork {
  using Address = std::array<std::uint8_t, 16>;

  Address address{};
  unsigned prefix_length = 128;

  /// "127.0.0.1", "10.0.0.0/8" or "fd00::/8"; nothing for any other text.
  [[nodiscard]] static std::optional<IpNetwork> parse(const std::string& text);

  [[nodiscard]] bool holds(const Address& other) const;
};

}  // namespace tutti
