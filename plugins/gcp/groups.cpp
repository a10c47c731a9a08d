#include <algorithm>

#include "plugins/gcp/instances.hpp"
#include "plugins/gcp/names.hpp"
#include "plugins/gcp/operations.hpp"
#include "plugins/gcp/resources.hpp"

namespace tutti::gcp {
namespace {

void set_membership(Step& step, bool wanted) {
  const std::string instance = instance_path(step);
  const std::string group =
      step.zonal(step.zone_of(step.attempt.target()),
                 "instanceGroups/" + normal_name(step.inputs.required("instance_group_name")));
  if (!step.compute().find(group) && !wanted) return;
  const bool is_member =
      std::ranges::any_of(step.compute().list(group + "/listInstances"), [&](const Value& member) {
        return within_project(member["instance"].as_string()) == within_project(instance);
      });
  if (is_member == wanted) return;
  step.compute().call(group, wanted ? "addInstances" : "removeInstances",
                      Map{{"instances", List{Map{{"instance", instance}}}}});
}

Map group_body(const Options& inputs) {
  List ports;
  for (const Options& port : inputs.blocks("named_ports")) {
    port.allow_only({"name", "port"});
    if (!port.has("port")) port.refuse("port", "is required");
    ports.emplace_back(Map{{"name", port.required("name")}, {"port", port["port"]}});
  }
  return {{"namedPorts", ports}};
}

}  // namespace

void create_instance_group(Step& step) {
  provide(step, {.collection = step.zonal(step.zone_of(step.context.instance()), "instanceGroups"),
                 .body = [&] { return group_body(step.inputs); }});
}

void add_to_instance_group(Step& step) {
  set_membership(step, true);
}

void remove_from_instance_group(Step& step) {
  if (step.inputs.has("instance_name") && step.inputs.has("instance_group_name")) {
    set_membership(step, false);
  }
}

}  // namespace tutti::gcp
