#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "core/files.hpp"
#include "core/ordered_map.hpp"
#include "core/time.hpp"
#include "core/value.hpp"
#include "plugins/sdk/context.hpp"

namespace tutti {

/// Where a blueprint's imports may come from.
struct ImportSettings {
  /// An import as written, less its namespace, to a file.
  OrderedMap<Path> import_map;
  bool offline = false;
  /// Whether a URL in a blueprint or a request may lead to loopback or to a private network.
  bool allow_private_addresses = false;
  /// Where it may lead all the same: "127.0.0.1", "10.0.0.0/8".
  Strings allowed_networks;
  // As in ParseOptions.
  std::vector<Path> profile_path;
  bool strict = false;
};

struct ManagerSettings {
  /// Only one process at a time runs the workflows of a data folder.
  enum class Role {
    observer,  ///< Runs none, so it works beside the process that does.
    embedded,  ///< Runs those that it is asked to start or resume.
    daemon,    ///< Also resumes every execution that is unfinished.
  };

  Path data_folder;
  Role role = Role::daemon;
  ImportSettings imports;
  /// 64 hexadecimal digits. Without it, the key is a file in the data folder.
  std::string secret_key;

  /// A PostgreSQL URL. Without it the store is SQLite, in the data folder.
  std::string database;
  /// See SchedulerOptions.
  std::string manager_name;
  Duration lease = std::chrono::seconds{10};

  // For executions that do not say.
  int task_retries = 60;
  Duration task_retry_interval = std::chrono::seconds{15};
  int subgraph_retries = 0;
  int execution_concurrency = 0;  ///< 0 follows `concurrency`.

  /// Operations at once, over all executions; 0 leaves it to the scheduler.
  int concurrency = 0;
  /// Operations at once for a plugin, by its name.
  OrderedMap<int> executor_concurrency;

  /// How long running operations may go on after a request to shut down.
  Duration shutdown_grace = std::chrono::seconds{30};

  /// Optional. Called just before a Compute instance is recorded as deleted.
  std::function<void(InstanceContext& host)> on_host_deleted;
};

}  // namespace tutti
