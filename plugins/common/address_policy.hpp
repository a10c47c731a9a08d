#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace tutti {

/// Where a daemon may connect on a blueprint's word: to public addresses, and to the networks that
/// its settings name. Loopback, link-local, private and other reserved addresses are refused.
class AddressPolicy {
 public:
  /// Each is an address or a network: "127.0.0.1", "10.0.0.0/8", "fd00::/8". "::/0" allows all,
  /// IPv4 included. Throws Error for anything else.
  explicit AddressPolicy(const std::vector<std::string>& allowed_networks = {});

  /// False also for text that is no IP address.
  [[nodiscard]] bool allows(const std::string& address) const;

  /// An IPv4 network is held as its place in IPv6, under ::ffff:0:0/96.
  struct Network {
    std::array<std::uint8_t, 16> address{};
    unsigned prefix_length = 128;
  };

 private:
  std::vector<Network> allowed_;
};

}  // namespace tutti
