#include <algorithm>

#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/openstack/cloudify/operations.hpp"
#include "plugins/openstack/resources/attachments.hpp"

// The operations of relationships.

namespace tutti::openstack {
namespace {

/// Those of the source that hold `address`, or else all with an IPv4 address; its `ip` goes first.
Strings ports_of_server(const Link& link, const std::string& address = {}) {
  Strings ids;
  for (const Value& port : link[kinds::port].matching({{"device_id", link.source.required_id()}})) {
    const auto fits = [&](const Value& entry) {
      const std::string own = text(entry["ip_address"]);
      return address.empty() ? !contains(own, ":") : own == address;
    };
    if (std::ranges::none_of(list_of(port["fixed_ips"]), fits)) continue;
    const bool is_main = any_has(port["fixed_ips"], "ip_address", text(link.source.get("ip")));
    ids.insert(is_main ? ids.begin() : ids.end(), text(port["id"]));
  }
  return ids;
}

void connect_floating_ip(Link& link) {
  const std::string address = text(link.attempt.input("fixed_ip"));
  const Strings ports = ports_of_server(link, address);
  if (link.is_adopted()) {
    const Value port = link[kinds::floating_ip].at(link.target.id())["port_id"];
    return link.require_existing(contains(ports, text(port)), "associated with");
  }
  if (ports.empty()) {
    cloud::refuse(fmt::format("server '{}' has no port with {}", link.source.id(),
                              address.empty() ? "an IPv4 address" : "the address " + address));
  }
  associate(link.client, link.target.required_id(), ports, address);
}

void disconnect_floating_ip(Link& link) {
  if (link.is_ours_to_undo()) disassociate(link.client, link.target.id(), ports_of_server(link));
}

void connect_port(Link& link) {
  if (!link.is_adopted())
    associate(link.client, link.target.required_id(), {link.source.required_id()});
}

void disconnect_port(Link& link) {
  if (link.is_ours_to_undo()) disassociate(link.client, link.target.id(), {link.source.id()});
}

/// The target port's own, but for those that it had before the blueprint came.
std::vector<Instance> floating_ips_of_port(const Link& link) {
  std::vector<Instance> found =
      link.target.targets_of("cloudify.openstack.port_connected_to_floating_ip");
  std::erase_if(found, [&](const Instance& address) {
    return address.id().empty() || (address.is_adopted() && link.target.is_adopted());
  });
  return found;
}

void attach(Link& link) {
  if (link.is_adopted()) return;
  attach_port(link.client, link.source.required_id(), link.target.required_id());
  for (const Instance& address : floating_ips_of_port(link)) {
    associate(link.client, address.id(), {link.target.id()});
  }
}

void detach(Link& link) {
  if (!link.is_ours_to_undo()) return;
  detach_port(link.client, link.source.id(), link.target.id());
  for (const Instance& address : floating_ips_of_port(link)) {
    disassociate(link.client, address.id(), {link.target.id()});
  }
}

void connect_server_to_group(Link& link) {
  const std::string server = link.source.required_id();
  const std::string group = link.target.required_id();
  if (!link.is_adopted()) return secure_server(link.client, server, group, true);
  link.require_existing(server_has_group(link.client, server, group), "in");
}

void disconnect_server_from_group(Link& link) {
  if (link.is_ours_to_undo()) secure_server(link.client, link.source.id(), link.target.id(), false);
}

void connect_port_to_group(Link& link) {
  const std::string port = link.source.required_id();
  const std::string group = link.target.required_id();
  if (!link.is_adopted()) return secure_port(link.client, port, group, true);
  link.require_existing(contains(link[kinds::port].at(port)["security_groups"].as_strings(), group),
                        "in");
}

void disconnect_port_from_group(Link& link) {
  if (link.is_ours_to_undo()) secure_port(link.client, link.source.id(), link.target.id(), false);
}

void connect_subnet(Link& link) {
  const std::string subnet = link.source.required_id();
  const std::string router = link.target.required_id();
  if (!link.is_adopted()) return add_router_interface(link.client, router, subnet);
  link.require_existing(router_has_subnet(link.client, router, subnet), "connected to");
}

void disconnect_subnet(Link& link) {
  if (link.source.get("routes").truthy() && !link.target.id().empty()) {
    remove_routes(link.client, link.target.id(), list_of(link.source.get("routes")));
    link.source.erase("routes");
  }
  if (link.is_ours_to_undo())
    remove_router_interface(link.client, link.target.id(), link.source.id());
}

void connect_volume(Link& link) {
  const std::string volume = link.source.required_id();
  const std::string server = link.target.required_id();
  if (link.is_adopted()) {
    return link.require_existing(attachment_to(link[kinds::volume].at(volume), server).truthy(),
                                 "attached to");
  }
  const std::string wanted = text(link.source.property("device_name"));
  // Also where one was asked for, since a hypervisor may choose another.
  link.source.set("device_name",
                  attach_volume(link.client, server, volume, wanted == "auto" ? "" : wanted,
                                link.status_pace(10, 2)));
}

void disconnect_volume(Link& link) {
  if (!link.is_ours_to_undo()) return;
  detach_volume(link.client, link.target.id(), link.source.id(), link.status_pace(10, 2));
}

}  // namespace

void add_link_operations(Operations& operations) {
  operations.add("nova_plugin.server", {{"connect_floatingip", connect_floating_ip},
                                        {"disconnect_floatingip", disconnect_floating_ip},
                                        {"connect_security_group", connect_server_to_group},
                                        {"disconnect_security_group", disconnect_server_from_group},
                                        {"attach_volume", connect_volume},
                                        {"detach_volume", disconnect_volume}});
  operations.add("neutron_plugin", {{"port.attach", attach},
                                    {"port.detach", detach},
                                    {"port.connect_security_group", connect_port_to_group},
                                    {"port.disconnect_security_group", disconnect_port_from_group},
                                    {"floatingip.connect_port", connect_port},
                                    {"floatingip.disconnect_port", disconnect_port},
                                    {"router.connect_subnet", connect_subnet},
                                    {"router.disconnect_subnet", disconnect_subnet}});
}

}  // namespace tutti::openstack
