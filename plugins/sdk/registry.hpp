#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/ordered_map.hpp"
#include "plugins/sdk/context.hpp"
#include "plugins/sdk/outcome.hpp"

namespace tutti {

/// Runs one attempt, blocking a worker thread, and possibly beside other attempts. An exception is
/// a recoverable failure of that attempt alone.
using Executor = std::function<Outcome(OperationContext&)>;

struct Plugin {
  std::string name;  ///< "openstack"

  /// The YAML that `plugin:cloudify-NAME-plugin` imports, if any. It must outlive the registry.
  std::string_view type_library;

  /// By the name that plugin files give after the plugin's own: "nova_plugin.server.create".
  OrderedMap<Executor> executors;
};

/// Filled at start-up, and only read afterwards.
class Registry {
 public:
  struct Entry {
    const Plugin* plugin = nullptr;
    const Executor* executor = nullptr;
    explicit operator bool() const { return executor != nullptr; }
  };

  /// Throws Error if the plugin's name, or one of its tasks, is taken.
  void add(Plugin plugin);

  [[nodiscard]] Entry find(std::string_view task) const;
  [[nodiscard]] const std::vector<Plugin>& plugins() const { return plugins_; }

 private:
  std::vector<Plugin> plugins_;
};

}  // namespace tutti
