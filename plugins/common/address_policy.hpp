#pragma once

#include <string>
#include <vector>

#include "plugins/common/ip_network.hpp"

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

 private:
  std::vector<IpNetwork> allowed_;
};

}  // namespace tutti
