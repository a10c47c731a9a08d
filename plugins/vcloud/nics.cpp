#include "plugins/vcloud/nics.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "plugins/vcloud/gateway.hpp"
#include "plugins/vcloud/operations.hpp"

namespace tutti::vcloud {
namespace {

// Told by the node, since blueprints connect to these with any type of relationship.
bool is_network(const Node& node) {
  return node.is_a("Network") || node.properties.all().get("network").is_map();
}

bool is_port(const Node& node) {
  return node.is_a("Port") || node.properties.all().get("port").is_map();
}

std::string network_name(const Node& network) {
  if (std::string name = network.stored_text("vcloud_network_name"); !name.empty()) return name;
  return network.is_external() ? network.properties.required("resource_id")
                               : network.properties["network"].required("name");
}

Nic nic_of_port(const Node& node) {
  const Fields port = node.properties["port"];
  const std::string mode = port.choice("ip_allocation_mode", "pool", {"pool", "dhcp", "manual"});
  const std::optional<Address> address = port.address("ip_address");
  Nic nic{.network = port.text("network"),
          .mode = mode == "dhcp" ? "DHCP" : "POOL",
          .mac_address = port.text("mac_address"),
          .primary = port.flag("primary_interface")};
  if (mode == "manual") {
    if (!address) port.refuse("ip_address", "is required, as the allocation mode is manual");
    nic.mode = "MANUAL";
    nic.address = to_text(*address);
  }
  for (const Node& related : node.related()) {
    if (nic.network.empty() && is_network(related)) nic.network = network_name(related);
  }
  if (nic.network.empty()) port.refuse("network", "is required");
  return nic;
}

Reference available_network(const Xml& vdc, const std::string& name) {
  return named(references(vdc.all("AvailableNetworks/Network")), name, "network",
               fmt::format("the VDC '{}'", vdc.attribute("name")));
}

}  // namespace

void validate_port(Director& director) {
  std::ignore = nic_of_port(Node::self(director.attempt));
}

std::vector<Nic> wanted_nics(const Node& server) {
  std::vector<Nic> nics;
  const auto on = [&](const std::string& name) {
    return std::ranges::find(nics, name, &Nic::network);
  };
  const auto join = [&](const std::string& network) {
    if (on(network) == nics.end()) nics.push_back({.network = network, .mode = "POOL"});
  };
  const std::vector<Node> related = server.related();
  for (const Node& node : related) {
    if (is_port(node)) nics.push_back(nic_of_port(node));
  }
  for (const Node& node : related) {
    if (is_network(node)) join(network_name(node));
  }
  const std::string management = server.properties.text("management_network");
  if (!management.empty()) join(management);
  if (nics.empty()) {
    server.properties.refuse("management_network",
                             "is required, as the server is connected to no network or port");
  }

  auto primary = std::ranges::find(nics, true, &Nic::primary);
  if (primary == nics.end()) primary = management.empty() ? nics.begin() : on(management);
  for (Nic& nic : nics) nic.primary = &nic == &*primary;
  return nics;
}

void check_networks(Director& director, const std::vector<Nic>& nics) {
  const Xml vdc = director.vdc();
  for (const Nic& nic : nics) {
    std::ignore = available_network(vdc, nic.network);
    if (nic.mode != "DHCP") continue;
    const std::optional<Gateway> gateway = gateway_of(director, nic.network);
    if (gateway && gateway->dhcp_pools(nic.network).empty()) {
      cloud::refuse(fmt::format(
          "a port asks for DHCP, but the edge gateway '{}' has no DHCP pool for the network '{}'",
          gateway->name(), nic.network));
    }
  }
}

Request bridge_networks(Director& director, const Xml& vapp, const std::vector<Nic>& nics) {
  const std::string href = vapp.attribute("href") + "/networkConfigSection/";
  const Xml section = director.get(href);
  const Xml vdc = director.vdc();
  for (const Nic& nic : nics) {
    for (const Xml& old : section.all("NetworkConfig")) {
      if (old.attribute("networkName") == nic.network) old.remove();
    }
    const Xml configuration =
        section.add("NetworkConfig").set_attribute("networkName", nic.network).add("Configuration");
    configuration.add("ParentNetwork")
        .set_attribute("href", available_network(vdc, nic.network).href);
    configuration.add_text("FenceMode", "bridged");
  }
  return {"PUT", href, media_type("networkConfigSection"), section};
}

Request replace_nics(Director& director, const Xml& vm, const std::vector<Nic>& nics) {
  const std::string href = vm.attribute("href") + "/networkConnectionSection/";
  const Xml section = director.get(href);
  for (const Xml& old : section.all("*")) {
    if (old.name() != "Info") old.remove();
  }
  const auto primary = std::ranges::find(nics, true, &Nic::primary) - nics.begin();
  section.add_text("PrimaryNetworkConnectionIndex", std::to_string(primary));
  for (std::size_t index = 0; index < nics.size(); ++index) {
    const Nic& nic = nics[index];
    const Xml element = section.add("NetworkConnection");
    element.set_attribute("network", nic.network);
    element.add_text("NetworkConnectionIndex", std::to_string(index));
    element.add_text("IpAddress", nic.address);
    element.add_text("IsConnected", "true");
    element.add_text("MACAddress", nic.mac_address);
    element.add_text("IpAddressAllocationMode", nic.mode);
  }
  return {"PUT", href, media_type("networkConnectionSection"), section};
}

}  // namespace tutti::vcloud
