#pragma once

#include "core/time.hpp"
#include "plugins/sdk/registry.hpp"
#include "storage/store.hpp"
#include "workflows/fleet/group_service.hpp"
#include "workflows/fleet/schedule_service.hpp"
#include "workflows/manager/blueprint_service.hpp"
#include "workflows/manager/deployment_service.hpp"
#include "workflows/manager/dispatcher.hpp"
#include "workflows/manager/execution_service.hpp"
#include "workflows/manager/folders.hpp"
#include "workflows/manager/settings.hpp"
#include "workflows/manager/update_service.hpp"

namespace tutti {

/// Puts the parts of a manager together. The use cases are in the services; what only reads goes
/// straight to the store.
class Manager {
 public:
  /// Throws Error if the store cannot be opened, or if another process runs its workflows and the
  /// role is not `observer`. A daemon runs nothing until `dispatcher.start()`, which leaves it time
  /// to find out that it cannot listen.
  Manager(ManagerSettings chosen_settings, Registry plugins);
  ~Manager();

  /// Starts nothing new, and gives running operations `grace` to finish. Unfinished executions are
  /// left for the next process to resume.
  void shut_down(Duration grace);

  const ManagerSettings settings;
  Registry registry;
  Store store;
  Folders folders;
  Dispatcher dispatcher;

  BlueprintService blueprints;
  DeploymentService deployments;
  ExecutionService executions;
  UpdateService updates;
  GroupService groups;
  ScheduleService schedules;
};

}  // namespace tutti
