#include "plugins/common/address_policy.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "core/error.hpp"

namespace tutti {
namespace {

using Address = IpNetwork::Address;

constexpr unsigned ipv4_offset = 12;
constexpr Address ipv4_base{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

IpNetwork parse_network(const std::string& text) {
  if (const std::optional<IpNetwork> network = IpNetwork::parse(text)) return *network;
  throw invalid(fmt::format("'{}' is not an IP address or a network such as 10.0.0.0/8", text));
}

std::vector<IpNetwork> parse_networks(const std::vector<std::string>& texts) {
  std::vector<IpNetwork> networks;
  networks.reserve(texts.size());
  for (const std::string& text : texts) networks.push_back(parse_network(text));
  return networks;
}

bool any_holds(const std::vector<IpNetwork>& networks, const Address& address) {
  return std::any_of(networks.begin(), networks.end(),
                     [&](const IpNetwork& network) { return network.holds(address); });
}

/// The IPv4 address that a NAT64 or 6to4 gateway would pass the packets on to, else `address`.
Address destination(const Address& address) {
  static const IpNetwork nat64 = parse_network("64:ff9b::/96");
  static const IpNetwork six_to_four = parse_network("2002::/16");
  const bool is_nat64 = nat64.holds(address);
  if (!is_nat64 && !six_to_four.holds(address)) return address;
  Address inner = ipv4_base;
  std::copy_n(&address[is_nat64 ? ipv4_offset : 2], 4, &inner[ipv4_offset]);
  return inner;
}

bool is_public(const Address& address) {
  static const std::vector<IpNetwork> unicast = parse_networks({"0.0.0.0/0", "2000::/3"});
  static const std::vector<IpNetwork> reserved = parse_networks({
      "0.0.0.0/8",       // reaches this host
      "10.0.0.0/8",      // private
      "100.64.0.0/10",   // carriers' private space
      "127.0.0.0/8",     // loopback
      "169.254.0.0/16",  // link-local, where clouds serve credentials
      "172.16.0.0/12",   // private
      "192.0.0.0/24",    // protocol assignments
      "192.168.0.0/16",  // private
      "198.18.0.0/15",   // benchmarking
      "224.0.0.0/3",     // multicast, unassigned and broadcast
      "2001::/32",       // Teredo tunnels
  });
  return any_holds(unicast, address) && !any_holds(reserved, address);
}

}  // namespace

AddressPolicy::AddressPolicy(const std::vector<std::string>& allowed_networks)
    : allowed_{parse_networks(allowed_networks)} {}

bool AddressPolicy::allows(const std::string& address) const {
  const std::optional<IpNetwork> parsed = IpNetwork::parse(address);
  if (!parsed || address.find('/') != std::string::npos) return false;
  const Address target = destination(parsed->address);
  return is_public(target) || any_holds(allowed_, target);
}

}  // namespace tutti
