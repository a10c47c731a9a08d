#include "workflows/manager/dependencies.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/some_of.hpp"
#include "core/text.hpp"
#include "engine/functions/evaluate.hpp"
#include "workflows/scheduler/store_environment.hpp"

namespace tutti {
namespace {

/// Collects the first argument of each get_capability call.
class CapabilityCalls {
 public:
  explicit CapabilityCalls(const Plan& plan) {
    scan(plan.input_values);
    for (const auto& [name, output] : plan.outputs) scan(output.value);
    for (const auto& [name, capability] : plan.capabilities) scan(capability.value);
    for (const auto& [name, node] : plan.nodes) {
      scan(node.properties);
      scan(node.operations);
      for (const Relationship& relationship : node.relationships) {
        scan(relationship.properties);
        scan(relationship.source_operations);
        scan(relationship.target_operations);
      }
    }
  }

  [[nodiscard]] const std::vector<const Value*>& providers() const { return providers_; }

 private:
  void scan(const Operations& operations) {
    for (const auto& [name, operation] : operations) scan(operation.inputs);
  }

  void scan(const Map& map) {
    for (const auto& [key, value] : map) scan(value);
  }

  void scan(const Value& value) {
    const Value& arguments = value["get_capability"];
    if (arguments.is_list() && arguments.truthy())
      providers_.push_back(&arguments.as_list().front());
    if (value.is_map()) scan(value.as_map());
    if (!value.is_list()) return;
    for (const Value& item : value.as_list()) scan(item);
  }

  std::vector<const Value*> providers_;
};

/// Whether `deployment` is `owner`, or its component at any depth.
bool belongs_to(const Store& store, const std::string& tenant, const std::string& deployment,
                Key owner) {
  std::set<std::string> seen;
  Strings unvisited{deployment};
  while (!unvisited.empty()) {
    const auto record = store.deployments.find(tenant, unvisited.back());
    unvisited.pop_back();
    if (!record) continue;
    if (record->key == owner) return true;
    for (const Consumer& consumer : store.deployments.consumers(record->key)) {
      if (consumer.reason.starts_with(use_reason::component) && seen.insert(consumer.id).second) {
        unvisited.push_back(consumer.id);
      }
    }
  }
  return false;
}

}  // namespace

Strings capability_providers(Store& store, const DeploymentRecord& deployment,
                             const Topology& topology) {
  StoreEnvironment environment{store, deployment};
  const CapabilityCalls calls{topology.plan()};
  std::set<std::string> providers;
  for (const Value* provider : calls.providers()) {
    try {
      providers.insert(evaluate(*provider, topology, {}, environment).as_string());
    } catch (const Error& error) {
      // Otherwise it depends on what an operation will find.
      if (error.kind() == Error::Kind::unavailable) throw;
    }
  }
  providers.erase(deployment.id);
  return {providers.begin(), providers.end()};
}

Strings children_of(const Store& store, Key deployment) {
  Strings children;
  for (const Consumer& consumer : store.deployments.consumers(deployment)) {
    if (consumer.reason == use_reason::parent_label) children.push_back(consumer.id);
  }
  return children;
}

void forget_outdated_uses(Store& store, const DeploymentRecord& provider) {
  for (const Consumer& use : store.deployments.consumers(provider.key)) {
    if (use.reason != use_reason::capability) continue;
    const auto consumer = store.deployments.find(provider.ownership.tenant, use.id);
    if (!consumer || consumer->latest.status != ExecutionStatus::terminated) continue;
    // An update that is waiting may be about to use it.
    const ListQuery waiting{.filters = {{"deployment_id", {use.id}}, {"status", {"queued"}}}};
    if (store.executions.list(provider.ownership.tenant, waiting).total > 0) continue;
    const Strings providers =
        capability_providers(store, *consumer, store.deployments.topology(consumer->key));
    if (!contains(providers, provider.id)) {
      store.deployments.set_uses(consumer->key, use_reason::capability, providers);
    }
  }
}

Strings dependents(Store& store, const DeploymentRecord& provider, Key owner) {
  forget_outdated_uses(store, provider);
  std::set<std::string> ids;
  for (const Consumer& consumer : store.deployments.consumers(provider.key)) {
    if (!belongs_to(store, provider.ownership.tenant, consumer.id, owner)) ids.insert(consumer.id);
  }
  return {ids.begin(), ids.end()};
}

void require_no_dependents(Store& store, const DeploymentRecord& provider, Key owner,
                           std::string_view action) {
  const Strings ids = dependents(store, provider, owner);
  if (ids.empty()) return;
  throw invalid(fmt::format("cannot {} deployment '{}' without force: it is used by {}", action,
                            provider.id, some_of(ids, 5, "'")),
                "dependent_exists_error");
}

}  // namespace tutti
