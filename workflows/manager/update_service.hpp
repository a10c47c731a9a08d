#pragma once

#include <optional>
#include <string>

#include "plugins/sdk/registry.hpp"
#include "storage/store.hpp"
#include "workflows/builtin/update.hpp"
#include "workflows/manager/caller.hpp"
#include "workflows/manager/execution_service.hpp"
#include "workflows/manager/folders.hpp"

namespace tutti {

struct UpdateRequest {
  std::string deployment_id;
  std::optional<std::string> blueprint_id;  ///< Nothing keeps the current one.
  Map inputs;                               ///< These go over the current ones.
  std::optional<bool> runtime_only_evaluation;
  Map parameters;  ///< The workflow's.
  RunOptions run;
};

/// What an update moves a deployment from and to.
struct UpdateReport {
  std::string old_blueprint_id;
  std::string new_blueprint_id;
  Map old_inputs;
  Map new_inputs;
  UpdatePreview changes;  ///< Once it is stored, only the steps.

  // What the new blueprint declares beside its topology.
  List new_labels;     ///< Each is {key, value}.
  List new_schedules;  ///< Each as it is written, with its `id`.
  Strings dropped_schedules;
};

class UpdateService {
 public:
  UpdateService(Store& store, const Folders& folders, const Registry& registry,
                ExecutionService& executions)
      : store_{store}, folders_{folders}, registry_{registry}, executions_{executions} {}

  /// Changes nothing, and throws what start would for a bad blueprint or inputs.
  [[nodiscard]] UpdateReport preview(const Caller& caller, const UpdateRequest& request) const;

  /// An update is an execution of the workflow `update`.
  ExecutionRecord start(const Caller& caller, const UpdateRequest& request);
  /// The first half of start. It changes nothing.
  [[nodiscard]] Submission prepare(const Caller& caller, const UpdateRequest& request) const;
  [[nodiscard]] UpdateReport report(const ExecutionRecord& update) const;

 private:
  struct Prepared;
  [[nodiscard]] Prepared work_out(const Caller& caller, const UpdateRequest& request) const;

  Store& store_;
  const Folders& folders_;
  const Registry& registry_;
  ExecutionService& executions_;
};

}  // namespace tutti
