#pragma once

#include "core/time.hpp"
#include "plugins/sdk/registry.hpp"
#include "workflows/manager/settings.hpp"

namespace tutti {

class Manager {
 public:
  /// Throws Error if the store cannot be opened, or if another process runs its workflows and the
  /// role is not `observer`.
  Manager(ManagerSettings settings, Registry registry);
  ~Manager();

  /// Starts nothing new, and gives running operations `grace` to finish. Unfinished executions are
  /// left for the next process to resume.
  void shut_down(Duration grace);
};

}  // namespace tutti
