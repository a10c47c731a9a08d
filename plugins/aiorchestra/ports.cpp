#include "plugins/aiorchestra/managed.hpp"
#include "plugins/aiorchestra/operations.hpp"
#include "plugins/openstack/resources/attachments.hpp"

// Ports and floating IPs. When a heal replaces a target, its link runs again on a source that has
// started, and then has to move the source itself.

namespace tutti::aiorchestra {
namespace {

constexpr const char* is_attached = "_attached";

Map port_fields(Node& node) {
  Map fields{{"network_id", node.linked("link_id", "a network or a subnet")},
             {"admin_state_up", true},
             {"security_groups", node.get("security_groups")}};
  const Map address = without_nulls(
      {{"subnet_id", node.get("subnet_id")}, {"ip_address", node.properties()["ip_address"]}});
  if (!address.empty()) fields.set("fixed_ips", List(1, address));
  return fields;
}

Map port_attributes(const Value& port) {
  const List& addresses = list_of(port["fixed_ips"]);
  Map attributes = picked(addresses.empty() ? Value{} : addresses.back(), "ip_address subnet_id");
  attributes.set("port_name", port["name"]);
  attributes.set("link_id", port["network_id"]);
  return overlaid(attributes, picked(port, "mac_address allowed_address_pairs"));
}

const NodeType port_type{kinds::port, "port_id", "port_name", port_fields, port_attributes};

void start_port(Node& node) {
  const std::string server = text(node.get("compute_id"));
  if (server.empty()) return;
  attach_port(node.client(), server, node.need("port_id"));
  node.set(is_attached, true);
}

void stop_port(Node& node) {
  const std::string server = text(node.get("compute_id"));
  if (!server.empty()) detach_port(node.client(), server, text(node.get("port_id")));
  node.erase(is_attached);
}

void bind_to_server(Node& node) {
  node.set("compute_id", node.target().need("compute_id"));
  if (node.get(is_attached).truthy()) start_port(node);
}

void boot_with_port(Node& node) {
  const Instance port = node.target();
  const Value order = port.properties()["order"];
  const Map nic{{"net-id", port.get("link_id")},
                {"port-id", port.need("port_id")},
                {"ip_address", port.get("ip_address")},
                {"order", order.is_number() ? order : Value{0}}};
  node.set_share("nics", List(1, nic));
}

Map floating_ip_fields(Node& node) {
  return {{"floating_network_id", node.linked("floating_network_id", "an external network")},
          {"port_id", node.get("port_id")}};
}

const NodeType floating_ip_type{kinds::floating_ip, "floating_ip_id", nullptr, floating_ip_fields,
                                every_field};

void take_from_network(Node& node) {
  node.set("floating_network_id", node.target().need("network_id"));
}

void lead_to_port(Node& node) {
  const std::string port = node.target().need("port_id");
  Managed floating_ip{node, floating_ip_type};
  if (!floating_ip.is_adopted() && floating_ip.read()) {
    associate(node.client(), floating_ip.recorded_id(), {port});
    floating_ip.refresh();
  } else {
    node.set("port_id", port);
  }
}

void provide_address(Node& node) {
  node.set("access_ip", node.target().need("floating_ip_address"));
}

}  // namespace

void add_port_operations(Operations& operations) {
  operations.add("port",
                 {{"port_create", create<port_type>},
                  {"port_start", start_port},
                  {"port_stop", stop_port},
                  {"port_delete", destroy<port_type>},
                  {"add_port", boot_with_port},
                  {"remove_port", [](Node& node) { node.set_share("nics", {}); }},
                  {"bind_compute_to_port", bind_to_server},
                  {"unbind_compute_from_port", [](Node& node) { node.erase("compute_id"); }}});
  operations.add(
      "floating_ip",
      {{"floatingip_create", create<floating_ip_type>},
       {"floatingip_delete", destroy<floating_ip_type>},
       {"link_floatingip_to_network", take_from_network},
       {"unlink_floatingip_from_network", [](Node& node) { node.erase("floating_network_id"); }},
       {"link_floatingip_to_port", lead_to_port},
       {"unlink_floatingip_from_port", [](Node& node) { node.erase("port_id"); }},
       {"inject_floating_ip_attributes", provide_address},
       {"eject_floating_ip_attributes", [](Node& node) { node.erase("access_ip"); }}});
}

}  // namespace tutti::aiorchestra
