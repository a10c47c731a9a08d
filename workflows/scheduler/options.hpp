#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/files.hpp"
#include "core/ordered_map.hpp"
#include "plugins/sdk/context.hpp"
#include "storage/common.hpp"
#include "workflows/graph/workflow.hpp"

namespace tutti {

struct SchedulerOptions {
  /// Operations at once, for the whole manager and by plugin ("script").
  int concurrency = 64;
  OrderedMap<int> plugin_concurrency;

  /// A daemon runs every execution in the store. A command runs those that it is told to attend to.
  bool run_all = true;

  /// In a cluster: what operators know this manager by, and how long it may be silent before
  /// another takes its executions.
  std::string manager_name;
  Duration lease = std::chrono::seconds{10};

  /// Gives an empty function for a task that is no workflow of ours.
  std::function<WorkflowFunction(std::string_view task)> find_workflow;

  /// Where a blueprint is unpacked, and where a deployment's plugins keep files. Called on workers.
  std::function<Path(const std::string& tenant, const std::string& blueprint_id)> blueprint_folder;
  std::function<Path(Key deployment)> work_folder;

  /// Optional. Called on a worker, just before a Compute instance is recorded as deleted.
  std::function<void(InstanceContext& host)> on_host_deleted;

  /// Optional. Called on the scheduler's thread once an execution's end is stored, and again
  /// if operations outlast that. It must not block.
  std::function<void(Key execution)> on_end;

  /// Optional. Called when another process says that it has changed the store, and when an update
  /// has added a schedule.
  std::function<void()> on_ring;
};

}  // namespace tutti
