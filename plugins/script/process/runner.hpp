#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "plugins/script/process/lines.hpp"
#include "plugins/script/process/process.hpp"

namespace tutti {

/// What the thread that waits for a process attends to meanwhile.
struct ProcessWatcher {
  /// Gets each line as it is written, without its end. Length and number are capped.
  LineSink on_line;
  std::stop_token stop;

  /// `on_readable` is called whenever `descriptor` can be read.
  int descriptor = -1;
  std::function<void()> on_readable;
};

class RunnerLease;

/// A handle on the `tutti-runner` of a data folder, which is started when first needed. Copies
/// share one lease. Any number of threads may use it.
class Runner {
 public:
  /// The runner ends this handle's processes once it has heard nothing from it for `lease_time`.
  /// With `tenant_sockets`, none is started: each tenant's listens in that folder, as another user.
  Runner(const Path& data_folder, const Path& program_folder,
         Duration lease_time = std::chrono::minutes{1}, const Path& tenant_sockets = {});

  /// The one that runs this tenant's processes.
  [[nodiscard]] Runner of(const std::string& tenant) const;

  /// If so, its processes can use none of this one's files, and must get none of its variables.
  [[nodiscard]] bool is_another_user() const { return tenants_ != nullptr; }
  /// That user's home. Throws Error if the runner does not answer.
  [[nodiscard]] Path home() const;

  /// Returns when the process has ended, whatever it left in the background. Throws Error if the
  /// runner cannot take it on. If the watcher throws, the process is ended first.
  [[nodiscard]] ProcessExit run(const ProcessSpec& spec, const ProcessWatcher& watcher) const;

  [[nodiscard]] const Path& program_folder() const { return program_folder_; }

 private:
  class Tenants;

  Path program_folder_;
  std::shared_ptr<Tenants> tenants_;
  std::shared_ptr<RunnerLease> lease_;  ///< With tenants, only in what `of` gives.
};

}  // namespace tutti
