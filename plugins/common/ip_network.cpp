#include "plugins/common/ip_network.hpp"

#include <charconv>

#include <arpa/inet.h>

namespace tutti {

std::optional<IpNetwork> IpNetwork::parse(const std::string& text) {
  const std::size_t slash = text.find('/');
  const bool is_ipv4 = text.find(':') == std::string::npos;
  const std::string as_ipv6 = (is_ipv4 ? "::ffff:" : "") + text.substr(0, slash);
  IpNetwork network;
  if ((is_ipv4 && text.find('.') == std::string::npos) ||
      ::inet_pton(AF_INET6, as_ipv6.c_str(), network.address.data()) != 1) {
    return std::nullopt;
  }
  if (slash == std::string::npos) return network;

  const unsigned width = is_ipv4 ? 32 : 128;
  const char* const end = text.data() + text.size();
  unsigned length = 0;
  const auto parsed = std::from_chars(text.data() + slash + 1, end, length);
  if (parsed.ec != std::errc{} || parsed.ptr != end || length > width) return std::nullopt;
  network.prefix_length = 128 - width + length;
  return network;
}

bool IpNetwork::holds(const Address& other) const {
  for (unsigned bit = 0; bit < prefix_length; ++bit) {
    if (((address[bit / 8] ^ other[bit / 8]) & (0x80U >> (bit % 8))) != 0) return false;
  }
  return true;
}

}  // namespace tutti
