#include <fmt/format.h>

#include "plugins/vcloud/customization.hpp"
#include "plugins/vcloud/nics.hpp"
#include "plugins/vcloud/operations.hpp"
#include "plugins/vcloud/vapp.hpp"

namespace tutti::vcloud {
namespace {

using Change = std::optional<Request>;

constexpr const char* restart_property = "_restarted_by";

void rename_vm(Director& director, VApp& vapp) {
  vapp.change("name the VM of", [&](const Xml& now) -> Change {
    if (const std::size_t count = now.all("Children/Vm").size(); count > 1) {
      director.attempt.context.log(
          LogLevel::warning,
          fmt::format("the template has {} VMs, and only the first is configured", count));
    }
    const Xml vm = first_vm(now);
    if (vm.attribute("name") == now.attribute("name")) return std::nullopt;
    // The sections that it leaves out stay as they are.
    const Xml body = Xml::document("Vm");
    body.set_attribute("name", now.attribute("name"));
    body.add_text("Description", vm["Description"].text());
    return Request{"POST", link(vm, "reconfigureVm"), media_type("vm"), body};
  });
}

/// `item` is "cpu" or "memory".
void resize(Director& director, VApp& vapp, const char* item, std::optional<std::uint32_t> wanted) {
  if (!wanted) return;
  vapp.change(fmt::format("set the {} of", item), [&](const Xml& now) -> Change {
    const std::string href =
        fmt::format("{}/virtualHardwareSection/{}", first_vm(now).attribute("href"), item);
    const Xml body = director.get(href);
    if (parse_number(body["VirtualQuantity"].text()) == wanted) return std::nullopt;
    body["VirtualQuantity"].set_text(std::to_string(*wanted));
    const std::uint32_t cores = parse_number(body["CoresPerSocket"].text()).value_or(1);
    if (cores > 1 && *wanted % cores != 0) body["CoresPerSocket"].set_text("1");
    return Request{"PUT", href, media_type("rasdItem"), body};
  });
}

void customize(Director& director, VApp& vapp, const std::function<void(const Xml&)>& edit) {
  vapp.change("set the guest customisation of", [&](const Xml& now) -> Change {
    const std::string href = first_vm(now).attribute("href") + "/guestCustomizationSection/";
    const Xml section = director.get(href);
    edit(section);
    return Request{"PUT", href, media_type("guestCustomizationSection"), section};
  });
  vapp.change("schedule the guest customisation of", [](const Xml& now) -> Change {
    const Xml vm = first_vm(now);
    if (const std::string href = find_link(vm, "customizeAtNextPowerOn"); !href.empty()) {
      return Request{"POST", href};
    }
    // Older servers can only do it at once.
    if (vm.attribute("deployed") == "true") return std::nullopt;
    const Xml body = Xml::document("DeployVAppParams");
    body.set_attribute("powerOn", "true").set_attribute("forceCustomization", "true");
    return Request{"POST", link(vm, "deploy"), media_type("deployVAppParams"), body};
  });
}

/// Several nodes may want one server restarted, and must not do it under each other. A restart
/// spans many attempts, so a lock alone cannot cover it.
void take_turn(cloud::Attempt& attempt, const Node& server) {
  const auto lock = attempt.context.lock("vcloud restart " + server.instance.id());
  server.instance.refresh();
  const Value mine =
      Map{{"execution", attempt.context.execution().id}, {"source", attempt.source().id()}};
  const Value& holder = server.stored(restart_property);
  if (holder == mine) return;
  if (holder["execution"] == mine["execution"]) {
    attempt.wait_for("another restart of the server", task_pace);
  }
  server.store(restart_property, mine);
  attempt.context.checkpoint();
}

}  // namespace

void validate_server(Director& director) {
  VApp{director, Node::self(director.attempt)}.validate();
}

void create_server(Director& director) {
  const Node server = Node::self(director.attempt);
  VApp vapp{director, server};
  vapp.create();
  if (vapp.is_adopted()) return vapp.check_gateway_nodes();

  const std::vector<Nic> nics = wanted_nics(server);
  rename_vm(director, vapp);
  vapp.change("bring the networks into",
              [&](const Xml& now) { return bridge_networks(director, now, nics); });
  vapp.change("connect",
              [&](const Xml& now) { return replace_nics(director, first_vm(now), nics); });
}

void configure_server(Director& director) {
  const Node server = Node::self(director.attempt);
  VApp vapp{director, server};
  if (vapp.is_adopted()) return;
  const Hardware hardware{server};
  resize(director, vapp, "memory", hardware.memory);
  resize(director, vapp, "cpu", hardware.cpu);

  const Customization customization{server};
  if (customization.is_empty()) return;
  if (!customization.password().empty()) director.attempt.context.hide(customization.password());
  customize(director, vapp, [&](const Xml& section) { customization.apply(section); });
}

void start_server(Director& director) {
  const Node server = Node::self(director.attempt);
  VApp vapp{director, server};
  if (!vapp.is_adopted()) vapp.power_on();
  Map networks;
  Value ip;
  for (const Nic& nic : vapp.await_addresses()) {
    if (nic.address.empty()) continue;
    if (nic.primary || !networks.contains(nic.network)) networks.set(nic.network, nic.address);
    if (nic.primary) ip = nic.address;
  }
  server.store("networks", networks);
  server.store("ip", ip);
}

void stop_server(Director& director) {
  VApp vapp{director, Node::self(director.attempt)};
  if (!vapp.is_adopted() && vapp.find()) vapp.power_off();
}

void delete_server(Director& director) {
  const Node server = Node::self(director.attempt);
  VApp{director, server}.destroy();
  server.store("networks", nullptr);
  server.store("ip", nullptr);
}

void check_server(Director& director) {
  VApp vapp{director, Node::self(director.attempt)};
  if (!is_on(vapp.require())) cloud::refuse(fmt::format("the {} is not powered on", vapp.name()));
}

void remove_keys(Director& director) {
  const Node server = Node::target(director.attempt);
  VApp vapp{director, server};
  const Customization customization{server};
  // An adopted server got no keys from us.
  if (!vapp.is_adopted() && customization.has_keys()) {
    take_turn(director.attempt, server);
    vapp.power_off();
    customize(director, vapp, [&](const Xml& section) { customization.remove_keys(section); });
    vapp.power_on();
    server.store(restart_property, nullptr);
  }
  server.store("ssh_key", nullptr);
}

}  // namespace tutti::vcloud
