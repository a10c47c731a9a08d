#pragma once

#include <optional>

#include "plugins/common/address_policy.hpp"
#include "plugins/sdk/registry.hpp"

namespace tutti {

class Runner;

/// The folder of the running program.
[[nodiscard]] Path own_program_folder();

struct ScriptSettings {
  Path data_folder;
  /// Holds `tutti-runner`, `ctx` and `ctx-sh`.
  Path program_folder = own_program_folder();

  /// Where the tenants' own runners listen. Without it, scripts run as this process's user.
  Path runner_sockets;

  /// Where a script that is named by URL may be fetched from; without a policy, anywhere.
  std::optional<AddressPolicy> fetch_policy;

  /// How long this process may be silent before the runner ends its scripts.
  Duration lease = std::chrono::minutes{1};

  /// Takes the operations whose script belongs on another host. Without it they fail.
  Executor run_on_host;
};

[[nodiscard]] Runner make_runner(const ScriptSettings& settings);

/// The executor `script_runner.tasks.run`. Nothing is started or written until a script runs.
[[nodiscard]] Plugin script_plugin(const ScriptSettings& settings);

}  // namespace tutti
