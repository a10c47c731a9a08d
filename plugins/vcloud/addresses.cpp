#include "plugins/vcloud/addresses.hpp"

#include <charconv>

#include <arpa/inet.h>

#include <fmt/format.h>

#include "core/text.hpp"

namespace tutti::vcloud {
namespace {

std::optional<Range> parse_range(std::string_view text,
                                 std::optional<std::uint32_t> (*parse_end)(std::string_view)) {
  const std::size_t dash = text.find('-');
  const auto first = parse_end(text.substr(0, dash));
  const auto last = dash == std::string_view::npos ? first : parse_end(text.substr(dash + 1));
  if (!first || !last || *first > *last) return std::nullopt;
  return Range{*first, *last};
}

}  // namespace

std::string to_text(Address address) {
  return fmt::format("{}.{}.{}.{}", address >> 24, (address >> 16) & 255, (address >> 8) & 255,
                     address & 255);
}

std::optional<std::uint32_t> parse_number(std::string_view text) {
  text = trim(text);
  std::uint32_t number = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), number);
  if (read.ec != std::errc{} || read.ptr != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<Address> parse_address(std::string_view text) {
  in_addr address{};
  if (::inet_pton(AF_INET, std::string{trim(text)}.c_str(), &address) != 1) return std::nullopt;
  return ntohl(address.s_addr);
}

std::optional<Range> parse_addresses(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) return parse_range(text, parse_address);
  const auto address = parse_address(text.substr(0, slash));
  const auto length = parse_number(text.substr(slash + 1));
  if (!address || !length || *length > 32) return std::nullopt;
  const auto hosts = static_cast<Address>((std::uint64_t{1} << (32 - *length)) - 1);
  return Range{*address & ~hosts, *address | hosts};
}

std::optional<Range> parse_ports(std::string_view text) {
  if (ascii_lower(text) == "any") return all_ports;
  const std::optional<Range> ports = parse_range(text, parse_number);
  if (!ports || !all_ports.contains(ports->first) || !all_ports.contains(ports->last)) return {};
  return ports;
}

}  // namespace tutti::vcloud
