// Prints as JSON all that the vCloud plugin's parsers find in the document on standard input.

#include <iostream>
#include <iterator>

#include "core/json.hpp"
#include "plugins/vcloud/gateway.hpp"

namespace tutti::vcloud {
namespace {

template <typename Items, typename Show>
List each(const Items& items, Show show) {
  List shown;
  for (const auto& item : items) shown.emplace_back(show(item));
  return shown;
}

/// With what would be sent back after adding a rule for its first free address.
Map read_gateway(const Gateway& gateway) {
  const std::string address = to_text(gateway.free_address().value_or(0));
  Map read{{"free_address", address},
           {"nat", each(gateway.nat_rules(), [](const NatRule& rule) {
              return List{rule.inbound, rule.public_ip, rule.public_port, rule.private_ip};
            })}};
  gateway.add_nat_rule({.inbound = true, .public_ip = address, .private_ip = "10.0.0.2"});
  read.set("edited", gateway.services().to_string());
  return read;
}

Value read(const Xml& document) {
  if (!document) return {};
  const auto pairs = [](const References& found) {
    return each(found, [](const Reference& one) { return List{one.name, one.href}; });
  };
  const Xml vm = document.name() == "Vm" ? document : document["Children/Vm"];
  const std::optional<ApiVersion> version = nearest_version(document, 3901);
  Map read{{"root", document.name()},
           {"error", Fault{document}.message},
           {"busy", is_busy(document)},
           {"written", document.to_string()}};
  read.set("links", each(document.all("Link"), [&](const Xml& link) {
             return find_link(document, link.attribute("rel"));
           }));
  read.set("vdcs", pairs(references(document.all("Link"), "vdc")));
  read.set("vapps", pairs(references(document.all("ResourceEntities/ResourceEntity"), "vApp")));
  read.set("networks", pairs(references(document.all("AvailableNetworks/Network"))));
  read.set("items", pairs(references(document.all("CatalogItems/CatalogItem"))));
  read.set("tasks", each(tasks_of(document), [](const Task& task) {
             return List{task.href, task.state == Task::State::failed, task.fault.code};
           }));
  read.set("nics",
           each(nics_of(vm ? vm["NetworkConnectionSection"] : document), [](const Nic& nic) {
             return List{nic.network, nic.address, nic.primary};
           }));
  read.set("ranges", each(ip_ranges(document["Configuration/IpScopes/IpScope"]), [](Range range) {
             return List{to_text(range.first), to_text(range.last)};
           }));
  if (version) read.set("version", List{version->text, version->login_url});
  if (document.name() == "EdgeGateway") read.set("gateway", read_gateway(Gateway{document}));
  return read;
}

}  // namespace
}  // namespace tutti::vcloud

int main() {
  const std::string text{std::istreambuf_iterator<char>{std::cin}, {}};
  std::cout << tutti::to_json(tutti::vcloud::read(tutti::vcloud::Xml::parse(text))) << '\n';
}
