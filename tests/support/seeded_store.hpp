#pragma once

#include <string>
#include <utility>
#include <vector>

#include "storage/store.hpp"

// The least that has to be in a store before an execution can be.

namespace tutti::testing {

inline const std::string tenant = "default_tenant";

inline Ownership admins() {
  return {.tenant = tenant, .created_by = "admin", .created_at = current_time()};
}

/// One instance of each node, "NAME_1", with one operation, "op", which is the task "fake.run".
inline Topology topology_of(const Strings& nodes, const Operation& operation = {"p", "fake.run"}) {
  Plan plan;
  std::vector<Instance> instances;
  for (const std::string& name : nodes) {
    plan.nodes.set(name, {.name = name, .type = "Thing", .operations = {{"op", operation}}});
    instances.push_back({.id = name + "_1", .node = name});
  }
  return {std::move(plan), std::move(instances)};
}

inline DeploymentRecord deploy(Store& store, const std::string& id, const Topology& topology) {
  if (!store.blueprints.find(tenant, "things")) {
    store.blueprints.add({.id = "things", .ownership = admins()}, {}, "archive");
  }
  return store.deployments.add({.id = id, .ownership = admins(), .blueprint_id = "things"},
                               topology);
}

inline ExecutionRecord execution_on(const DeploymentRecord& deployment,
                                    const ExecutionSettings& settings = {}) {
  return {.ownership = admins(),
          .deployment = deployment.key,
          .workflow = "work",
          .workflow_task = deployment.id,
          .settings = settings};
}

}  // namespace tutti::testing
