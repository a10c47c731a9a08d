#pragma once

#include <vector>

#include "plugins/vcloud/director.hpp"

namespace tutti::vcloud {

/// A server's ports, then its networks, then its management network. One of them is primary.
[[nodiscard]] std::vector<Nic> wanted_nics(const Node& server);

/// Throws Error if the VDC lacks a network, or DHCP is asked of one that has none.
void check_networks(Director& director, const std::vector<Nic>& nics);

/// Bridges the NICs' networks into the vApp.
[[nodiscard]] Request bridge_networks(Director& director, const Xml& vapp,
                                      const std::vector<Nic>& nics);

/// Gives the VM these NICs in place of the template's.
[[nodiscard]] Request replace_nics(Director& director, const Xml& vm, const std::vector<Nic>& nics);

}  // namespace tutti::vcloud
