#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.hpp"
#include "core/log.hpp"
#include "core/time.hpp"
#include "core/value.hpp"

namespace tutti {

/// The facts of one attempt.
struct OperationInfo {
  std::string name;       ///< "cloudify.interfaces.lifecycle.create"
  std::string task;       ///< "script_runner.tasks.run"
  std::string plugin;     ///< The blueprint's name for the plugin.
  Map plugin_definition;  ///< Its entry under `plugins:`.
  std::string executor;   ///< "auto", "host_agent" or "central_deployment_agent".
  std::string side;       ///< "source" or "target" for a relationship's operation; else empty.
  int retry_number = 0;
  int max_retries = 0;  ///< -1 is unlimited.
  Duration retry_interval{};
  std::optional<Duration> timeout;

  /// The same for every attempt at this operation in this execution, across restarts too. Mark what
  /// you create with it, and look for the mark first.
  std::string idempotency_key;
};

struct ExecutionInfo {
  std::string id;
  std::string workflow;
  Map parameters;
  std::string created_by;
  std::string tenant;
  std::string blueprint_id;
  std::string deployment_id;
  std::string deployment_display_name;
  std::string deployment_created_by;
  Map resource_tags;
};

struct NodeInfo {
  std::string name;
  std::string type;
  Strings type_hierarchy;
  int number_of_instances = 0;
};

/// A node instance as one attempt sees it. It lives as long as the context.
class InstanceContext {
 public:
  struct Related {
    std::string type;
    Strings type_hierarchy;
    Map properties;
    InstanceContext* target = nullptr;
  };

  virtual ~InstanceContext() = default;

  [[nodiscard]] virtual const std::string& id() const = 0;
  [[nodiscard]] virtual int index() const = 0;
  [[nodiscard]] virtual const NodeInfo& node() const = 0;
  /// A list of {name, id}.
  [[nodiscard]] virtual List scaling_groups() const = 0;
  /// The Compute instance that this one is, or is on; null if there is none.
  [[nodiscard]] virtual InstanceContext* host() = 0;
  [[nodiscard]] virtual std::vector<Related> relationships() = 0;

  /// The node's properties, with functions evaluated.
  [[nodiscard]] virtual const Map& properties() = 0;

  /// As stored when first asked for, with this attempt's changes.
  [[nodiscard]] virtual const Map& runtime_properties() = 0;

  /// Changes one value, making the maps on the way to it; nothing erases it. Only that path is
  /// written, so parallel operations keep each other's changes. It is stored at the next
  /// checkpoint, or else with the attempt's outcome, whatever that is.
  virtual void change_runtime_property(Strings path, std::optional<Value> value) = 0;

  /// Reads the runtime properties again, keeping this attempt's changes.
  virtual void refresh() = 0;
};

/// All that an executor may know and do. It is for one thread at a time. A method that cannot do
/// its work throws Error.
class OperationContext {
 public:
  virtual ~OperationContext() = default;

  [[nodiscard]] virtual const OperationInfo& operation() const = 0;
  [[nodiscard]] virtual const ExecutionInfo& execution() const = 0;

  /// The operation's inputs, with functions evaluated for this attempt.
  [[nodiscard]] virtual const Map& inputs() const = 0;

  /// The instance that the operation runs on: for a relationship, the end whose side it is.
  [[nodiscard]] virtual InstanceContext& instance() = 0;
  /// The ends of the relationship; null for a node's operation.
  [[nodiscard]] virtual InstanceContext* source() = 0;
  [[nodiscard]] virtual InstanceContext* target() = 0;

  /// Returns once the runtime properties changed so far are on disk.
  virtual void checkpoint() = 0;

  virtual void log(LogLevel level, std::string_view message) = 0;
  virtual void send_event(std::string_view message) = 0;
  /// Masks `secret` in whatever is logged or reported from here on. Values that came from
  /// `get_secret` are masked already.
  virtual void hide(std::string secret) = 0;

  /// A file or folder of the blueprint, to be read only. No path leads outside the blueprint.
  [[nodiscard]] virtual Path resource(std::string_view path) = 0;
  /// A folder for this deployment and plugin, kept until the deployment is deleted.
  [[nodiscard]] virtual Path work_folder() = 0;

  /// Waits until no other operation holds `name`, and holds it as long as the result lives.
  [[nodiscard]] virtual std::shared_ptr<void> lock(const std::string& name) = 0;

  /// Signalled on a kill, a timeout or a shutdown: end what was started, and return soon.
  [[nodiscard]] virtual std::stop_token stop_token() const = 0;
};

}  // namespace tutti
