#include <fmt/format.h>

#include "core/text.hpp"
#include "plugins/gcp/instances.hpp"
#include "plugins/gcp/names.hpp"
#include "plugins/gcp/operations.hpp"
#include "plugins/gcp/resources.hpp"

namespace tutti::gcp {
namespace {

/// On a machine, the id of the instance for which it was given its external address.
constexpr const char* address_giver = "gcp_external_ip_from";

Map network_body(Step& step, const Options& network) {
  Map body = network.all();
  body.set("autoCreateSubnetworks", network.flag("autoCreateSubnetworks", true));
  if (body.erase("IPv4Range")) {
    step.attempt.warn("'network.IPv4Range' is ignored, as Google no longer makes legacy networks");
  }
  return body;
}

Value reserve_address(Step& step, Wanted wanted) {
  wanted.body = [] { return Map{}; };
  wanted.properties = [](const Value& address) { return Map{{"gcp_ip", address["address"]}}; };
  return provide(step, wanted);
}

/// A machine can only use an address of its region, so a global one of ours is exchanged for that.
std::string regional_address(Step& step, InstanceContext& owner, const std::string& region) {
  const std::string name = state_of(owner).required("gcp_name");
  const std::string global = step.global("addresses/" + name);
  const std::string regional = step.regional(region, "addresses");
  const Strings held = resources_of(owner);
  if (contains(held, global)) {
    if (is_external(owner) || step.compute().find(global).value_or(Value{})["users"].truthy()) {
      cloud::refuse(fmt::format(
          "the address '{}' is global, as a forwarding rule needs; an instance needs one in {}",
          name, region));
    }
    step.attempt.warn(
        fmt::format("the address '{}' is reserved anew in {}, so its gcp_ip changes; give "
                    "its create the input 'region' to avoid that",
                    name, region));
    reserve_address(step, {.collection = regional, .name = name, .owner = &owner});
    release(step, owner, global);
  }
  return state_of(owner).required("gcp_ip");
}

/// Empty for an ephemeral address.
std::string wanted_address(Step& step) {
  InstanceContext& target = step.attempt.target();
  if (is_a(target, "StaticIP")) {
    return regional_address(step, target, region_of(step.zone_of(step.attempt.source())));
  }
  return is_external(target) ? Options{target.properties()}.required("ip_address") : "";
}

}  // namespace

void create_network(Step& step) {
  const Options network = step.inputs.block("network");
  provide(step, {.collection = step.global("networks"),
                 .name = network.text("name"),
                 .body = [&] { return network_body(step, network); },
                 .properties =
                     [](const Value& object) {
                       return Map{{"ip_range", object["IPv4Range"]}};
                     }});
}

void create_static_ip(Step& step) {
  InstanceContext& instance = step.context.instance();
  std::string collection = step.global("addresses");
  if (const Strings held = resources_of(instance); !held.empty() && !is_external(instance)) {
    collection = held.back().substr(0, held.back().rfind('/'));
  } else if (step.inputs.has("region")) {
    collection = step.regional(step.inputs.text("region"), "addresses");
  } else if (is_external(instance) && !step.config().zone.empty() &&
             !step.compute().find(collection + "/" + name_for(step))) {
    collection = step.regional(region_of(step.config().zone), "addresses");
  }
  reserve_address(step, {.collection = collection});
}

void add_external_ip(Step& step) {
  InstanceContext& machine = step.attempt.source();
  InstanceContext& target = step.attempt.target();
  const std::string wanted = wanted_address(step);
  const std::string path = instance_path(step);
  Value instance = step.compute().get(path);
  if (access_config(instance).is_null()) {
    Map config = new_access_config();
    if (!wanted.empty()) config.set("natIP", wanted);
    machine.change_runtime_property({address_giver}, target.id());
    step.compute().call(path, "addAccessConfig?networkInterface=nic0", config);
    instance = step.compute().get(path);
  }
  const std::string address = Options{access_config(instance)}.text("natIP", wanted);
  if (!wanted.empty() && address != wanted) {
    cloud::refuse(fmt::format("{} cannot have the external address {}, since it has {}",
                              within_project(path), wanted, address));
  }
  machine.change_runtime_property({"public_ip_address"}, address);
  target.change_runtime_property({"gcp_resource_id"}, address);
}

void remove_external_ip(Step& step) {
  InstanceContext& machine = step.attempt.source();
  InstanceContext& target = step.attempt.target();
  if (state_of(machine)[address_giver] == target.id()) {
    const Options config{access_config(find_instance(step).value_or(Value{}))};
    if (config.has("name")) {
      step.compute().call(instance_path(step),
                          "deleteAccessConfig?networkInterface=nic0&accessConfig=" +
                              url_encode(config.text("name")));
    }
    machine.change_runtime_property({address_giver}, std::nullopt);
    machine.change_runtime_property({"public_ip_address"}, std::nullopt);
  }
  target.change_runtime_property({"gcp_resource_id"}, std::nullopt);
}

}  // namespace tutti::gcp
