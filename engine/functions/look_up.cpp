#include "engine/functions/look_up.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace tutti {
namespace {

/// The one instance of `node` that `caller` links to, if there is just one.
const Instance* linked_instance(const Topology& topology, const Instance& caller,
                                const std::string& node) {
  const std::string* found = nullptr;
  const auto& relationships = topology.node_of(caller).relationships;
  for (const Link& link : caller.links) {
    if (relationships.at(link.relationship).target != node) continue;
    if (found != nullptr && *found != link.target) return nullptr;
    found = &link.target;
  }
  return found != nullptr ? topology.find(*found) : nullptr;
}

}  // namespace

Error with_hint(const std::string& message, const std::string& hint) {
  return invalid(hint.empty() ? message : fmt::format("{} ({})", message, hint));
}

const Value& input_named(const Plan& plan, const std::string& name) {
  if (const Value* input = plan.input_values.find(name)) return *input;
  throw with_hint(fmt::format("unknown input '{}'", name), did_you_mean(name, plan.inputs.keys()));
}

Evaluated look_up(Evaluator& evaluator, const Parties& parties, const Value& root,
                  const std::string& name, KeyPath path, IfMissing if_missing) {
  auto [reached, steps] = descend(root, path, true);
  Value value;
  if (steps == path.size() || is_call(*reached)) {
    value = evaluator.follow(*reached, path_text(name, path.first(steps)), parties);
    if (steps == path.size()) return value;
    const Descent rest = descend(value, path.subspan(steps), !evaluator.at_run_time());
    reached = rest.reached;
    steps += rest.steps;
    if (steps == path.size()) return *reached;
    if (evaluator.is_pending(*reached)) return std::nullopt;
  }
  if (if_missing == IfMissing::null) return Value{};
  if (if_missing == IfMissing::null_for_key && (reached->is_map() || reached->is_null())) {
    return Value{};
  }
  throw with_hint(fmt::format("'{}' {}", path_text(name, path.first(steps)),
                              why_missing(*reached, path[steps])),
                  evaluator.at_run_time() ? "" : suggest_key(*reached, path[steps]));
}

const Instance* nearest_instance(const Topology& topology, const Parties& parties,
                                 const std::string& node) {
  if (const Instance* only = topology.only_instance_of(node)) return only;
  const auto callers = {parties.self.instance, parties.source.instance, parties.target.instance};
  for (const Instance* caller : callers) {
    if (caller != nullptr && caller->node == node) return caller;
  }
  for (const Instance* caller : callers) {
    if (caller == nullptr) continue;
    if (const Instance* linked = linked_instance(topology, *caller, node)) return linked;
    for (const std::string& id : topology.lineage_of(*caller)) {
      if (const Instance* neighbour = topology.only_instance_of(node, id)) return neighbour;
    }
  }
  return nullptr;
}

}  // namespace tutti
