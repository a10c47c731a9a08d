#pragma once

#include <optional>
#include <string>

#include "storage/store.hpp"
#include "workflows/builtin/availability.hpp"
#include "workflows/manager/caller.hpp"
#include "workflows/manager/dispatcher.hpp"
#include "workflows/manager/settings.hpp"

namespace tutti {

/// What every request for an execution may say.
struct RunOptions {
  ExecutionSettings settings;
  WhenBusy when_busy = WhenBusy::refuse;
  bool ignore_dependents = false;

  // For an operation that starts an execution, and may be repeated.
  std::string id;
  std::optional<Key> parent;
};

struct StartRequest {
  std::string deployment_id;
  std::string workflow;
  Map parameters;
  bool allow_custom_parameters = false;
  bool dry_run = false;
  bool ignore_availability = false;
  RunOptions run;
};

/// Whether it is refused while others use its deployment, or one of its components.
[[nodiscard]] bool uninstalls(const ExecutionRecord& execution);

/// For an execution whose workflow and parameters have been checked.
[[nodiscard]] Submission submission_of(const Caller& caller, const DeploymentRecord& deployment,
                                       ExecutionRecord execution, const RunOptions& options);

class ExecutionService {
 public:
  ExecutionService(Store& store, Dispatcher& dispatcher, const ManagerSettings& settings);

  [[nodiscard]] const ExecutionSettings& default_settings() const { return default_settings_; }

  /// Returns once the execution is stored. Whatever would keep it from running is an Error.
  ExecutionRecord start(const Caller& caller, const StartRequest& request);

  /// The first half of start, which stores nothing.
  [[nodiscard]] Submission prepare(const Caller& caller, const StartRequest& request) const;
  /// The second half: stores it, and has it run.
  ExecutionRecord submit(const Submission& submission);

  void cancel(Key execution, CancelMode mode);
  /// Also takes up an execution whose scheduler has died.
  void resume(Key execution, bool force, const std::optional<ExecutionSettings>& settings = {});

  [[nodiscard]] StateCounts state_counts(Key deployment) const;

  /// The deployment on whose behalf an execution acts: that of its outermost parent.
  [[nodiscard]] Key owner(const DeploymentRecord& deployment, std::optional<Key> parent) const;

 private:
  Store& store_;
  Dispatcher& dispatcher_;
  ExecutionSettings default_settings_;
};

}  // namespace tutti
