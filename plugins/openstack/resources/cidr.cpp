#include "plugins/openstack/resources/cidr.hpp"

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>

#include <arpa/inet.h>

namespace tutti::openstack {
namespace {

struct Range {
  int family = AF_INET;
  std::array<std::uint8_t, 16> bytes{};
  unsigned length = 0;

  [[nodiscard]] bool bit(unsigned place) const {
    return (bytes.at(place / 8) & 0x80U >> place % 8) != 0;
  }
};

std::optional<Range> parse(const std::string& cidr) {
  const std::size_t slash = cidr.find('/');
  Range range{.family = cidr.find(':') == std::string::npos ? AF_INET : AF_INET6};
  const unsigned longest = range.length = range.family == AF_INET ? 32 : 128;
  if (::inet_pton(range.family, cidr.substr(0, slash).c_str(), range.bytes.data()) != 1) {
    return std::nullopt;
  }
  if (slash == std::string::npos) return range;
  const char* end = cidr.data() + cidr.size();
  const auto [stop, error] = std::from_chars(cidr.data() + slash + 1, end, range.length);
  if (error != std::errc{} || stop != end || range.length > longest) return std::nullopt;
  return range;
}

}  // namespace

bool is_cidr(const std::string& cidr) {
  return parse(cidr).has_value();
}

bool cidr_holds(const std::string& cidr, const std::string& address) {
  const std::optional<Range> range = parse(cidr);
  const std::optional<Range> point = parse(address);
  if (!range || !point || range->family != point->family) return false;
  for (unsigned place = 0; place < range->length; ++place) {
    if (range->bit(place) != point->bit(place)) return false;
  }
  return true;
}

}  // namespace tutti::openstack
