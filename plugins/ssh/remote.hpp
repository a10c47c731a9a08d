#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plugins/script/plugin.hpp"
#include "plugins/script/script.hpp"
#include "plugins/ssh/connection_pool.hpp"
#include "plugins/ssh/launch.hpp"
#include "plugins/ssh/shell.hpp"

namespace tutti::ssh {

/// Where and how an operation's scripts run.
struct Job {
  Target target;
  /// How long to wait for a host that is not up. By default it follows the operation's retries.
  std::optional<Duration> boot_timeout;
  /// Operations at once on its connection. sshd allows ten sessions unless told otherwise: one
  /// keeps the connection open, and one is left for large files.
  int max_workers = 8;

  std::string base_folder;
  LaunchOptions launch;
  std::optional<Sudo> sudo;
  std::optional<Duration> timeout;  ///< For each script.

  bool ignore_status = false;
  std::vector<int> fatal_statuses;
};

/// Runs scripts on other hosts, for any number of threads.
class Remote {
 public:
  Remote(const ScriptSettings& settings, FilePolicy file_policy);

  /// For keys that are named by path.
  [[nodiscard]] const FilePolicy& file_policy() const { return file_policy_; }

  /// The script that the operation's inputs name. See prepare_script.
  [[nodiscard]] Script script_of(OperationContext& context, const Strings& own_inputs) const;

  /// Runs each in turn, until one fails. Throws Error for what is no fault of theirs or the host's.
  [[nodiscard]] Outcome run(OperationContext& context, Job job, const std::vector<Script>& scripts);

 private:
  [[nodiscard]] Outcome run_one(OperationContext& context, const Job& job,
                                const Connection& connection, const Script& script) const;

  const std::optional<AddressPolicy> fetch_policy_;
  const FilePolicy file_policy_;
  const Runner runner_;  ///< Templates are rendered on this machine.
  const KnownHosts known_hosts_;
  ConnectionPool pool_;
};

}  // namespace tutti::ssh
