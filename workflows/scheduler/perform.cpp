#include "workflows/scheduler/perform.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/pause.hpp"
#include "core/utf8.hpp"
#include "core/value_path.hpp"
#include "storage/store_failure.hpp"
#include "workflows/scheduler/attempt_environment.hpp"
#include "workflows/scheduler/attempt_model.hpp"
#include "workflows/scheduler/secret_reader.hpp"
#include "workflows/scheduler/stored_instances.hpp"

namespace tutti {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_message_size = 64 << 10;

ExecutionInfo execution_info(const Stage& stage) {
  const ExecutionRecord& execution = stage.execution;
  return {.id = execution.id,
          .workflow = execution.workflow,
          .parameters = execution.parameters,
          .created_by = execution.ownership.created_by,
          .tenant = execution.ownership.tenant,
          .blueprint_id = stage.deployment.blueprint_id,
          .deployment_id = stage.deployment.id,
          .deployment_display_name = stage.deployment.display_name,
          .deployment_created_by = stage.deployment.ownership.created_by,
          .resource_tags = stage.topology.plan().resource_tags};
}

OperationInfo operation_info(const Attempt& attempt, const Operation& operation) {
  const Stage& stage = *attempt.stage;
  const Task& task = attempt.task();
  const Value& plugin = stage.topology.plan().plugins.get(operation.plugin);
  return {.name = task.name,
          .task = operation.task,
          .plugin = operation.plugin,
          .plugin_definition = plugin.is_map() ? plugin.as_map() : Map{},
          .executor = operation.executor,
          .side = !task.link       ? ""
                  : task.on_target ? "target"
                                   : "source",
          .retry_number = attempt.retry_number,
          .max_retries = attempt.policy.max_retries,
          .retry_interval = attempt.policy.interval,
          .timeout = attempt.policy.timeout,
          .idempotency_key = operation_id(stage.execution.id, stage.number, attempt.task_id)};
}

class AttemptContext final : public OperationContext, public SecretReader, public ModelSource {
 public:
  AttemptContext(const Attempt& attempt, const Surroundings& surroundings, NamedLocks& locks,
                 const EventSink& sink)
      : attempt_{attempt},
        stage_{*attempt.stage},
        task_{attempt.task()},
        surroundings_{surroundings},
        locks_{locks},
        sink_{sink},
        execution_{execution_info(stage_)},
        environment_{surroundings.store, stage_.deployment,
                     [this](const std::string& secret) { stage_.masker->hide(secret); }},
        instances_{stage_.topology, environment_} {
    environment_.act_as(execution_.created_by);
  }

  Outcome run() {
    if (task_.kind != Task::Kind::operation) {
      surroundings_.options.on_host_deleted(instance());
      return Outcome::done();
    }
    const Operation& operation = operation_of(task_, stage_.topology);
    const Registry::Entry entry = surroundings_.registry.find(operation.task);
    if (!entry) return Outcome::fatal(fmt::format("no executor serves '{}'", operation.task));
    if (attempt_.stop.stop_requested()) return Outcome::failed("stopped before it began");
    plugin_ = entry.plugin;
    operation_ = operation_info(attempt_, operation);

    inputs_ =
        evaluate_each(inputs_of(task_, operation), stage_.topology, scope_of(task_), environment_);
    return (*entry.executor)(*this);
  }

  std::vector<PropertyChange> take_unsaved() { return std::move(instances_.unsaved); }

  /// Masked before it is cut, so that no part of a secret is left at the end.
  [[nodiscard]] std::string presentable(std::string_view message) const {
    return to_printable_utf8(stage_.masker->mask(message).substr(0, max_message_size));
  }

  [[nodiscard]] const OperationInfo& operation() const override { return operation_; }
  [[nodiscard]] const ExecutionInfo& execution() const override { return execution_; }
  [[nodiscard]] const Map& inputs() const override { return inputs_; }
  [[nodiscard]] std::stop_token stop_token() const override { return attempt_.stop; }

  InstanceContext& instance() override { return instances_[subject_of(task_)]; }
  InstanceContext* source() override { return task_.link ? &instances_[task_.instance] : nullptr; }
  InstanceContext* target() override {
    return task_.link ? &instances_[task_.link->target] : nullptr;
  }

  ModelContext& model() override {
    if (!model_) model_ = attempt_model(task_, stage_.topology, environment_, instances_);
    return *model_;
  }

  /// A full disk holds the operation up, as it does the scheduler, and does not fail it.
  void checkpoint() override {
    while (!instances_.unsaved.empty()) {
      try {
        surroundings_.store.journal.save_properties(stage_.lease, instances_.unsaved);
        instances_.unsaved.clear();
      } catch (const StoreFailure&) {
        if (!pause_unless_stopped(500ms, attempt_.stop)) throw;
      }
    }
  }

  void log(LogLevel level, std::string_view message) override {
    sink_({.level = std::string{to_string(level)}, .message = presentable(message)});
  }

  void send_event(std::string_view message) override {
    sink_({.type = "plugin_event", .message = presentable(message)});
  }

  void hide(std::string secret) override { stage_.masker->hide(secret); }

  [[nodiscard]] const OrderedMap<SecretRecord>& secrets_read() const override {
    return environment_.secrets_read();
  }

  Path resource(std::string_view path) override {
    std::string blueprint = stage_.deployment.blueprint_id;
    std::string_view inside = path;
    for (const auto& [name_space, imported] : stage_.topology.plan().namespaces) {
      const std::string prefix = name_space + "--";
      if (!path.starts_with(prefix) || path.size() - prefix.size() >= inside.size()) continue;
      inside = path.substr(prefix.size());
      blueprint = imported.empty() ? stage_.deployment.blueprint_id : imported;
    }
    const Path folder = stage_.blueprint_folders->of(blueprint);
    const std::optional<Path> file = resolve_inside(folder, inside);
    if (!file) throw invalid(fmt::format("'{}' lies outside blueprint '{}'", inside, blueprint));
    if (!std::filesystem::exists(*file)) {
      throw invalid(fmt::format("blueprint '{}' has no file '{}'", blueprint, inside));
    }
    return *file;
  }

  Path work_folder() override {
    Path folder = surroundings_.options.work_folder(stage_.deployment.key) / plugin_->name;
    make_private_folder(folder);
    return folder;
  }

  std::shared_ptr<void> lock(const std::string& name) override {
    return locks_.acquire(name, attempt_.stop);
  }

 private:
  const Attempt& attempt_;
  const Stage& stage_;
  const Task& task_;
  const Surroundings& surroundings_;
  NamedLocks& locks_;
  const EventSink& sink_;

  ExecutionInfo execution_;
  AttemptEnvironment environment_;
  StoredInstances instances_;
  const Plugin* plugin_ = nullptr;
  OperationInfo operation_;
  Map inputs_;
  std::unique_ptr<ModelContext> model_;
};

}  // namespace

AttemptReport perform(const Attempt& attempt, const Surroundings& surroundings, NamedLocks& locks,
                      const EventSink& sink) {
  AttemptContext context{attempt, surroundings, locks, sink};
  Outcome outcome;
  try {
    outcome = context.run();
  } catch (const StoreFailure& failure) {
    outcome = Outcome::pending(failure.what(), 1s);
  } catch (const std::exception& error) {
    outcome = Outcome::failed(error.what());
  } catch (...) {
    outcome = Outcome::failed("the executor threw something that is no std::exception");
  }
  if (depth_of(outcome.result) > max_property_depth) {
    outcome = Outcome::fatal(
        fmt::format("its result is nested more than {} levels deep", max_property_depth));
  }
  outcome.message = context.presentable(outcome.message);
  if (attempt.task().kind != Task::Kind::operation && outcome.kind != Outcome::Kind::done) {
    context.log(LogLevel::warning, "cannot clean up after the host: " + outcome.message);
  }
  return {std::move(outcome), context.take_unsaved()};
}

}  // namespace tutti
