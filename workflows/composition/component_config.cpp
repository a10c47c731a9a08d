#include "workflows/composition/component_config.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "engine/functions/call.hpp"
#include "workflows/composition/secret_references.hpp"
#include "workflows/composition/supplies.hpp"
#include "workflows/manager/names.hpp"

namespace tutti::composition {
namespace {

/// The child's settings as the blueprint has them; null if something overrides the node's
/// properties.
Value written_deployment(const Attempt& attempt) {
  if (attempt.setting("resource_config") != attempt.instance.properties().get("resource_config"))
    return {};
  const ListQuery query{.filters = {{"deployment_id", {attempt.execution.deployment_id}},
                                    {"id", {attempt.instance.node().name}}}};
  const auto nodes = attempt.manager.store.instances.list_nodes(attempt.caller.tenant, query);
  return nodes.items.at(0).node.properties.get("resource_config")["deployment"];
}

bool needs_only_secrets(const Value& written) {
  bool secrets = false;
  bool others = false;
  for_each_call(written, [&](const Call& call) {
    if (call.name == "get_secret") {
      secrets = true;
    } else if (call.name != "concat") {
      others = true;
    }
  });
  return secrets && !others;
}

/// The child fetches secrets itself, so that its inputs do not show them and its log masks them.
Map wanted_inputs(const Attempt& attempt) {
  Map inputs = map_or_empty(config_of(attempt, "deployment")["inputs"]);
  const Value written = written_deployment(attempt)["inputs"];
  for (auto& [name, value] : inputs) {
    if (needs_only_secrets(written[name])) {
      value = written[name];
    } else if (written[name] != value) {
      value = refer_to_secrets(attempt, value);
    }
  }
  return inputs;
}

/// A failed update may have stored its inputs and blueprint without applying them.
bool has_unfinished_update(const Attempt& attempt, const DeploymentRecord& deployment) {
  const ListQuery latest{
      .filters = {{"deployment_id", {deployment.id}}, {"workflow_id", {"update"}}},
      .sort = {{"created_at", true}},
      .size = 1};
  const auto updates = attempt.manager.store.executions.list(deployment.ownership.tenant, latest);
  return !updates.items.empty() && updates.items.front().status != ExecutionStatus::terminated;
}

}  // namespace

Value config_of(const Attempt& attempt, std::string_view part) {
  return attempt.setting("resource_config")[part];
}

std::string configured_id(const Attempt& attempt) {
  return text_or(config_of(attempt, "deployment")["id"], attempt.instance.id());
}

bool is_external(const Attempt& attempt) {
  return config_of(attempt, "deployment")["external_resource"].truthy();
}

Map inputs_for_child(const Attempt& attempt) {
  require_no_calls(map_or_empty(config_of(attempt, "deployment")["inputs"]), "input");
  return wanted_inputs(attempt);
}

List wanted_labels(const Attempt& attempt) {
  List labels = list_or_empty(config_of(attempt, "deployment")["labels"]);
  if (written_deployment(attempt)["labels"] != Value{labels} &&
      refer_to_secrets(attempt, labels) != Value{labels}) {
    throw invalid("a secret cannot go into a label, which is not encrypted");
  }
  std::erase_if(labels, [](const Value& label) { return label.find(parent_label) != nullptr; });
  labels.emplace_back(Map{{"key", parent_label}, {"value", attempt.execution.deployment_id}});
  labels.emplace_back(Map{{"key", maker_label}, {"value", attempt.instance.id()}});
  return labels;
}

Strings deployment_drift(const Attempt& attempt, const DeploymentRecord& deployment) {
  const Value config = config_of(attempt, "deployment");
  Strings drift;
  const bool has_suffix = config["auto_inc_suffix"].truthy() && !is_external(attempt);
  const std::string base =
      deployment.id.substr(0, has_suffix ? deployment.id.rfind('-') : std::string::npos);
  if (base != configured_id(attempt)) drift.emplace_back("id");
  if (is_external(attempt)) return drift;

  const Map inputs = wanted_inputs(attempt);
  const Map actual = attempt.manager.store.deployments.outline(deployment.key).input_values;
  if (std::any_of(inputs.begin(), inputs.end(), [&](const Map::Entry& input) {
        return input.second != actual.get(input.first);
      })) {
    drift.emplace_back("inputs");
  }
  const std::vector<Label> labels = read_labels(wanted_labels(attempt), {});
  if (std::any_of(labels.begin(), labels.end(), [&](const Label& label) {
        return !contains(label_values(deployment.labels, label.key), label.value);
      })) {
    drift.emplace_back("labels");
  }
  if (has_unfinished_update(attempt, deployment)) drift.emplace_back("update");
  return drift;
}

Strings blueprint_drift(Attempt& attempt, const DeploymentRecord& deployment) {
  if (is_external(attempt)) return {};
  if (deployment.blueprint_id != supplied_blueprint(attempt)) return {"id"};
  return blueprint_changes(attempt, config_of(attempt, "blueprint"));
}

}  // namespace tutti::composition
