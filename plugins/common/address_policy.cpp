#include "plugins/common/address_policy.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include <arpa/inet.h>

#include <fmt/format.h>

#include "core/error.hpp"

namespace tutti {
namespace {

using Network = AddressPolicy::Network;
using Address = decltype(Network::address);

constexpr unsigned ipv4_offset = 12;
constexpr Address ipv4_base{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

std::optional<Address> parse_address(const std::string& text) {
  Address address = ipv4_base;
  if (::inet_pton(AF_INET, text.c_str(), &address[ipv4_offset]) == 1) return address;
  if (::inet_pton(AF_INET6, text.c_str(), address.data()) == 1) return address;
  return std::nullopt;
}

Network parse_network(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (const auto address = parse_address(text.substr(0, slash))) {
    if (slash == std::string::npos) return {*address};
    const unsigned width = text.find(':') == std::string::npos ? 32 : 128;
    const char* const end = text.data() + text.size();
    unsigned length = 0;
    const auto parsed = std::from_chars(text.data() + slash + 1, end, length);
    if (parsed.ec == std::errc{} && parsed.ptr == end && length <= width) {
      return {*address, 128 - width + length};
    }
  }
  throw invalid(fmt::format("'{}' is not an IP address or a network such as 10.0.0.0/8", text));
}

std::vector<Network> parse_networks(const std::vector<std::string>& texts) {
  std::vector<Network> networks;
  networks.reserve(texts.size());
  for (const std::string& text : texts) networks.push_back(parse_network(text));
  return networks;
}

bool holds(const Network& network, const Address& address) {
  for (unsigned bit = 0; bit < network.prefix_length; ++bit) {
    if (((network.address[bit / 8] ^ address[bit / 8]) & (0x80U >> (bit % 8))) != 0) return false;
  }
  return true;
}

bool any_holds(const std::vector<Network>& networks, const Address& address) {
  return std::any_of(networks.begin(), networks.end(),
                     [&](const Network& network) { return holds(network, address); });
}

/// The IPv4 address that a NAT64 or 6to4 gateway would pass the packets on to, else `address`.
Address destination(const Address& address) {
  static const Network nat64 = parse_network("64:ff9b::/96");
  static const Network six_to_four = parse_network("2002::/16");
  const bool is_nat64 = holds(nat64, address);
  if (!is_nat64 && !holds(six_to_four, address)) return address;
  Address inner = ipv4_base;
  std::copy_n(&address[is_nat64 ? ipv4_offset : 2], 4, &inner[ipv4_offset]);
  return inner;
}

bool is_public(const Address& address) {
  static const std::vector<Network> unicast = parse_networks({"0.0.0.0/0", "2000::/3"});
  static const std::vector<Network> reserved = parse_networks({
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
  const std::optional<Address> parsed = parse_address(address);
  if (!parsed) return false;
  const Address target = destination(*parsed);
  return is_public(target) || any_holds(allowed_, target);
}

}  // namespace tutti
