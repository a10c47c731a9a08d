#include "workflows/scheduler/attempt_model.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "engine/deploy/attribute_types.hpp"
#include "engine/functions/evaluator.hpp"
#include "engine/functions/look_up.hpp"
#include "engine/functions/tosca/operation.hpp"
#include "engine/functions/tosca/path.hpp"
#include "engine/model/tosca.hpp"
#include "workflows/graph/step_inputs.hpp"

namespace tutti {
namespace {

class AttemptModel final : public ModelContext {
 public:
  AttemptModel(const Task& task, const Topology& topology, Environment& environment,
               StoredInstances& instances)
      : task_{task},
        topology_{topology},
        instances_{instances},
        evaluator_{topology, environment},
        parties_{parties_of(scope_of(task), topology)} {}

  Value attribute(const InstanceContext& instance, const std::string& name) override {
    return evaluator_.evaluate(tosca_call("get_attribute", List{"SELF", name}), own(instance));
  }

  CapabilityInfo capability(const InstanceContext& instance, const std::string& name) override {
    const Parties parties = own(instance);
    if (!parties.self.node->capabilities.contains(name)) return {};
    return capability_at({"SELF", "CAPABILITY", name}, parties, *parties.self.node, name);
  }

  std::vector<ArtifactInfo> artifacts(const InstanceContext& instance) override {
    const Parties parties = own(instance);
    std::vector<ArtifactInfo> all;
    for (const auto& [name, artifact] : parties.self.node->artifacts) {
      all.push_back(info_of(artifact));
      all.back().name = name;
      all.back().properties = evaluated(artifact.properties, parties);
    }
    return all;
  }

  Strings siblings(const InstanceContext& instance) override {
    Strings ids;
    for (const Instance* one : topology_.instances_of(instance.node().name)) ids.push_back(one->id);
    return ids;
  }

  std::string hosting_node(const InstanceContext& instance) override {
    const Party below = host_below(evaluator_, own(instance).self);
    return below.node != nullptr ? below.node->name : "";
  }

  RelationshipInfo relationship() override {
    if (parties_.relationship == nullptr) throw invalid("this is not a relationship's operation");
    const Relationship& link = *parties_.relationship;
    RelationshipInfo info{
        link.name, link.type, evaluated(link.properties, parties_),
        capability_at({"SELF", "CAPABILITY"}, parties_, *parties_.target.node, link.capability)};
    for (auto& [name, value] : evaluated(link.capability_properties, parties_)) {
      info.capability.properties.set(name, std::move(value));
    }
    return info;
  }

  Implementation implementation() override {
    const Operation& operation = operation_of(task_, topology_);
    const Value& step_host = task_.extra_inputs.get(step_host_input);
    Implementation found{.host = step_host.is_string() ? step_host.as_string() : operation.host,
                         .outputs = operation.outputs.keys()};
    for (const Artifact& artifact : operation.artifacts)
      found.artifacts.push_back(info_of(artifact));
    for (const auto& [name, value] : inputs_of(task_, operation)) {
      for (const ArtifactUse& use : artifacts_used(evaluator_, parties_, value)) {
        found.requested.push_back(info_of(*use.artifact));
        found.requested.back().deploy_path = use.location;
        found.requested.back().remove = use.remove;
        if (value.find("tosca.get_artifact") != nullptr && use.location.empty()) {
          found.path_inputs.push_back(name);
        }
      }
    }
    for (const auto& entry : workflow_outputs()) found.outputs.push_back(entry.first);
    return found;
  }

  void store_outputs(const Map& outputs) override {
    const Operation& operation = operation_of(task_, topology_);
    const OrderedMap<List>& mapped = operation.outputs;
    // A script's variable is fetched for a reader. Sharing an attribute's name means nothing.
    const bool is_script = operation.task == "artifact.bash" || operation.task == "artifact.python";
    for (const auto& [name, path] : mapped) {
      if (path.empty() || outputs.contains(name)) continue;
      throw with_hint(fmt::format("the operation gave no output '{}'", name),
                      did_you_mean(name, outputs.keys()));
    }
    const Map& attributes = parties_.relationship != nullptr ? parties_.relationship->attributes
                                                             : parties_.self.node->attributes;
    const Map& properties = parties_.relationship != nullptr ? parties_.relationship->properties
                                                             : parties_.self.node->properties;
    for (const auto& [name, value] : outputs) {
      const List* path = mapped.find(name);
      const Value* of_workflow = workflow_outputs().find(name);
      if (of_workflow != nullptr) store(of_workflow->as_list(), value);
      if (path != nullptr) store({"SELF", operation_outputs_key, task_.name, name}, value);
      if (path != nullptr && !path->empty()) {
        store(*path, value);
      } else if (is_script || of_workflow != nullptr) {
        continue;
      } else if (attributes.contains(name) || properties.contains(name)) {
        store({"SELF", name}, value);
      } else if (path == nullptr) {
        throw with_hint(
            fmt::format("the output '{}' is not mapped, and no attribute has its name", name),
            did_you_mean(name, attributes.keys()));
      }
    }
  }

 private:
  static ArtifactInfo info_of(const Artifact& artifact) {
    return {.type_hierarchy = artifact.type_hierarchy,
            .file = artifact.file,
            .deploy_path = artifact.deploy_path,
            .checksum = artifact.checksum,
            .checksum_algorithm = artifact.checksum_algorithm};
  }

  [[nodiscard]] Parties own(const InstanceContext& instance) const {
    return parties_of({.self = instance.id()}, topology_);
  }

  [[nodiscard]] const Map& workflow_outputs() const {
    static const Map none;
    const Value& outputs = task_.extra_inputs.get(step_outputs_input);
    return outputs.is_map() ? outputs.as_map() : none;
  }

  Map evaluated(const Map& values, const Parties& parties) {
    Map results;
    for (const auto& [name, value] : values) results.set(name, evaluator_.evaluate(value, parties));
    return results;
  }

  CapabilityInfo capability_at(const List& path, const Parties& parties, const Node& owner,
                               const std::string& name) {
    const NodeCapability& capability = owner.capabilities.get(name);
    const auto read_all = [&](const char* function, const Map& declared) {
      Map calls;
      for (const auto& entry : declared) {
        List whole = path;
        whole.emplace_back(entry.first);
        calls.set(entry.first, tosca_call(function, std::move(whole)));
      }
      return evaluated(calls, parties);
    };
    return {name, capability.type_hierarchy.empty() ? "" : capability.type_hierarchy.back(),
            read_all("get_property", capability.properties),
            read_all("get_attribute", capability.attributes)};
  }

  void store(const List& path, const Value& value) {
    const Value known = evaluator_.evaluate(path, parties_);
    for (AttributePlace& place : places_of(evaluator_, parties_, known.as_list())) {
      const Node& node = topology_.node_of(topology_.at(place.instance));
      Value typed = as_attribute(value, place.path, node, topology_.plan());
      instances_[place.instance].change_runtime_property(std::move(place.path), std::move(typed));
    }
  }

  const Task& task_;
  const Topology& topology_;
  StoredInstances& instances_;
  Evaluator evaluator_;
  Parties parties_;
};

}  // namespace

Scope scope_of(const Task& task) {
  if (!task.link) return {.self = task.instance};
  return {.source = task.instance,
          .target = task.link->target,
          .relationship = task.link->relationship};
}

Map inputs_of(const Task& task, const Operation& operation) {
  Map inputs = operation.inputs;
  for (const auto& [name, value] : task.extra_inputs) {
    if (name != step_host_input && name != step_outputs_input) inputs.set(name, value);
  }
  return inputs;
}

std::unique_ptr<ModelContext> attempt_model(const Task& task, const Topology& topology,
                                            Environment& environment, StoredInstances& instances) {
  return std::make_unique<AttemptModel>(task, topology, environment, instances);
}

}  // namespace tutti
