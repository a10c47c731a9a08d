#pragma once

#include <string>

namespace tutti::openstack {

/// Whether `cidr` is an IPv4 or IPv6 address, with or without a prefix length.
[[nodiscard]] bool is_cidr(const std::string& cidr);

/// False also if either cannot be read.
[[nodiscard]] bool cidr_holds(const std::string& cidr, const std::string& address);

}  // namespace tutti::openstack
