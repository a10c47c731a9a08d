#include "plugins/vcloud/vapp.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "plugins/vcloud/customization.hpp"
#include "plugins/vcloud/nics.hpp"
#include "plugins/vcloud/operations.hpp"

namespace tutti::vcloud {
namespace {

std::optional<Request> undeployment(const Xml& vapp) {
  if (vapp.attribute("deployed") != "true") return std::nullopt;
  const Xml body = Xml::document("UndeployVAppParams");
  body.add_text("UndeployPowerAction", "powerOff");
  return Request{"POST", link(vapp, "undeploy"), media_type("undeployVAppParams"), body};
}

std::vector<Nic> nics_of_vapp(const Xml& vapp) {
  return nics_of(first_vm(vapp)["NetworkConnectionSection"]);
}

bool lacks_address(const Nic& nic) {
  return nic.connected && nic.mode != "NONE" && nic.address.empty();
}

}  // namespace

Xml first_vm(const Xml& vapp) {
  Xml vm = vapp["Children/Vm"];
  if (!vm) cloud::refuse(fmt::format("the vApp '{}' has no VM", vapp.attribute("name")));
  return vm;
}

bool is_on(const Xml& vapp) {
  return vapp.attribute("status") == "4";
}

Hardware::Hardware(const Node& server) {
  const Fields hardware = server.properties["server"]["hardware"];
  memory = hardware.number("memory", {512, 524288});
  cpu = hardware.number("cpu", {1, 64});
}

VApp::VApp(Director& director, Node server)
    : Entity{director, std::move(server), "vApp", "vcloud_vapp_name"} {}

std::string VApp::wanted_name() {
  return node_.properties["server"].text("name", node_.instance.id());
}

References VApp::listed() {
  return references(director_.vdc().all("ResourceEntities/ResourceEntity"), "vApp");
}

std::string VApp::find_template() {
  const Fields server = node_.properties["server"];
  const std::string name = server.required("template");
  const Reference catalog =
      named(director_.catalogs(), server.required("catalog"), "catalog", "the organisation");
  const References items = references(director_.get(catalog.href).all("CatalogItems/CatalogItem"));
  const Reference item =
      named(items, name, "template", fmt::format("the catalog '{}'", catalog.name));
  const References held = references(director_.get(item.href).all("Entity"), "vAppTemplate");
  if (held.empty()) server.expect("template", "a vApp template");
  return held.front().href;
}

void VApp::check_settings() {
  std::ignore = Hardware{node_};
  std::ignore = wanted_nics(node_);
  std::ignore = find_template();
}

void VApp::check_gateway_nodes() {
  for (const Node& related : node_.related()) {
    if (related.is_a("FloatingIP") || related.is_a("PublicNAT")) {
      check_nat_settings(director_, related);
    } else if (related.is_a("SecurityGroup")) {
      check_firewall_settings(director_, related);
    }
  }
}

Request VApp::creation(const std::string& description) {
  std::ignore = Hardware{node_};
  std::ignore = Customization{node_};
  const std::string source = find_template();
  check_gateway_nodes();
  check_networks(director_, wanted_nics(node_));

  const Xml body = Xml::document("InstantiateVAppTemplateParams");
  body.set_attribute("name", wanted_name());
  body.set_attribute("deploy", "false").set_attribute("powerOn", "false");
  body.add_text("Description", description);
  body.add("Source").set_attribute("href", source);
  body.add_text("AllEULAsAccepted", "true");
  const char* type = "instantiateVAppTemplateParams";
  return {"POST", link(director_.vdc(), "add", type), media_type(type), body};
}

Request VApp::deletion(const Xml& vapp) {
  director_.change(step("undeploy", vapp), [&] { return undeployment(vapp); });
  return {"DELETE", vapp.attribute("href")};
}

void VApp::change(const std::string& verb,
                  const std::function<std::optional<Request>(const Xml& vapp)>& prepare) {
  director_.change(fmt::format("{} the {}", verb, name()), [&] {
    const Xml vapp = require();
    director_.await_idle(vapp);
    return prepare(vapp);
  });
}

void VApp::power_on() {
  change("power on", [](const Xml& vapp) -> std::optional<Request> {
    if (is_on(vapp)) return std::nullopt;
    return Request{"POST", link(vapp, "power:powerOn")};
  });
}

void VApp::power_off() {
  change("power off", undeployment);
}

std::vector<Nic> VApp::await_addresses() {
  const Xml vapp = require();
  std::vector<Nic> nics = nics_of_vapp(vapp);
  const auto waiting = std::ranges::find_if(nics, lacks_address);
  if (waiting != nics.end() && is_on(vapp)) {
    director_.attempt.wait_for(
        fmt::format("the {} to get an address on the network '{}'", name(), waiting->network),
        task_pace);
  }
  return nics;
}

Nic VApp::primary_nic() {
  const auto primary = [this](const std::vector<Nic>& nics) {
    const auto found = std::ranges::find(nics, true, &Nic::primary);
    if (found == nics.end()) cloud::refuse(fmt::format("the {} is on no network", name()));
    return *found;
  };
  Nic nic = primary(nics_of_vapp(require()));
  if (lacks_address(nic)) {
    if (!is_adopted()) power_on();
    nic = primary(await_addresses());
  }
  if (nic.address.empty()) {
    cloud::refuse(fmt::format("the {} has no address on the network '{}'", name(), nic.network));
  }
  return nic;
}

}  // namespace tutti::vcloud
