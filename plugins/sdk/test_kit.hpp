#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "plugins/sdk/registry.hpp"

// Runs an operation without a daemon:
//
//   TestContext context;
//   context.instance().set_properties({{"port", 80}});
//   const Outcome outcome = context.run(my_plugin(), "my_plugin.tasks.create");
//   assert(context.instance().runtime_properties().at("url") == "http://localhost:80");

namespace tutti {

class TestInstance final : public InstanceContext {
 public:
  /// Its id is `node_name` and "_000001".
  TestInstance(const std::string& node_name, const std::string& type);

  void set_properties(Map properties);
  /// As if an earlier operation had stored them.
  void set_runtime_properties(Map runtime_properties);
  /// A Compute is its own host: pass it itself.
  void set_host(TestInstance& host);
  void add_relationship(const std::string& type, TestInstance& target, Map properties = {});

  /// What a crash would leave: the runtime properties at the last checkpoint or outcome.
  [[nodiscard]] const Map& stored_runtime_properties() const { return stored_; }

  std::string instance_id;
  int instance_index = 1;
  NodeInfo node_info;
  List groups;

  [[nodiscard]] const std::string& id() const override { return instance_id; }
  [[nodiscard]] int index() const override { return instance_index; }
  [[nodiscard]] const NodeInfo& node() const override { return node_info; }
  [[nodiscard]] List scaling_groups() const override { return groups; }
  [[nodiscard]] TestInstance* host() override { return host_; }
  [[nodiscard]] std::vector<Related> relationships() override { return relationships_; }
  [[nodiscard]] const Map& properties() override { return properties_; }
  [[nodiscard]] const Map& runtime_properties() override { return current_; }
  void change_runtime_property(Strings path, std::optional<Value> value) override;
  void refresh() override {}  // Nothing else writes to a test's instances.

 private:
  friend class TestContext;

  TestInstance* host_ = nullptr;
  std::vector<Related> relationships_;
  Map properties_;
  Map current_;
  Map stored_;
};

/// It starts as the `create` operation of an instance of the node "node", which has no host.
/// Another thread may call logs, log_text, wait_for_log and request_stop while an operation runs.
class TestContext final : public OperationContext {
 public:
  struct LogLine {
    LogLevel level = LogLevel::info;
    std::string message;
  };

  TestContext();

  // Before the operation.

  OperationInfo operation_info;
  ExecutionInfo execution_info;

  void set_inputs(Map inputs);
  /// Another instance, which lives as long as the context.
  TestInstance& add_instance(const std::string& node_name,
                             const std::string& type = "cloudify.nodes.Root");
  /// Puts instance() on a new Compute, "host", with these properties.
  TestInstance& add_host(Map properties);
  /// Makes this an operation of a relationship from the first instance to `target`. `side` is
  /// "source" or "target".
  void set_relationship(TestInstance& target, const std::string& side = "source");
  /// The blueprint's folder; an empty, temporary one until set.
  void set_resource_folder(Path folder);
  /// Writes a file there, making the folders on the way.
  void add_resource(const Path& path, std::string_view content);

  /// Runs one attempt as the scheduler does: an exception is a recoverable failure, hidden values
  /// are masked, runtime properties are stored whatever the outcome, and a failure or a retry
  /// raises `retry_number` for the next attempt.
  Outcome run(const Executor& executor);
  /// The same for one of a plugin's tasks. Throws Error if it has none of that name.
  Outcome run(const Plugin& plugin, const std::string& task);

  // While it runs.

  /// As a cancellation or a timeout does. It holds until the attempt ends.
  void request_stop();
  /// Whether a log line holds `part`, now or within `patience`.
  [[nodiscard]] bool wait_for_log(std::string_view part,
                                  Duration patience = std::chrono::minutes{1}) const;

  // Afterwards.

  [[nodiscard]] std::vector<LogLine> logs() const;
  /// Every message, each followed by a newline.
  [[nodiscard]] std::string log_text() const;
  [[nodiscard]] const Strings& events() const { return events_; }
  /// The runtime properties of instance() at each checkpoint.
  [[nodiscard]] const std::vector<Map>& checkpoints() const { return checkpoints_; }

  [[nodiscard]] const OperationInfo& operation() const override { return operation_info; }
  [[nodiscard]] const ExecutionInfo& execution() const override { return execution_info; }
  [[nodiscard]] const Map& inputs() const override { return inputs_; }
  [[nodiscard]] TestInstance& instance() override;
  [[nodiscard]] TestInstance* source() override;
  [[nodiscard]] TestInstance* target() override { return target_; }
  void checkpoint() override;
  void log(LogLevel level, std::string_view message) override;
  void send_event(std::string_view message) override;
  void hide(std::string secret) override;
  [[nodiscard]] Path resource(std::string_view path) override;
  [[nodiscard]] Path work_folder() override { return work_.path(); }
  /// Throws Error if `name` is held: with no other operation, the wait would never end.
  [[nodiscard]] std::shared_ptr<void> lock(const std::string& name) override;
  [[nodiscard]] std::stop_token stop_token() const override;

 private:
  void store_runtime_properties();
  [[nodiscard]] std::string masked(std::string_view text) const;

  std::deque<TestInstance> instances_;
  TestInstance* target_ = nullptr;
  Map inputs_;
  TemporaryFolder work_;
  TemporaryFolder own_resources_;
  Path resources_ = own_resources_.path();
  Strings secrets_;
  Strings events_;
  std::vector<Map> checkpoints_;
  std::set<std::string> locks_;

  mutable std::mutex mutex_;  ///< Guards logs_ and stop_.
  mutable std::condition_variable logged_;
  std::vector<LogLine> logs_;
  std::stop_source stop_;
};

}  // namespace tutti
