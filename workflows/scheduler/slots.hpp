#pragma once

#include <string>

#include "core/ordered_map.hpp"
#include "workflows/scheduler/options.hpp"

namespace tutti {

/// Counts running operations against the manager's limit and each plugin's.
class Slots {
 public:
  explicit Slots(const SchedulerOptions& options) : options_{options} {}

  [[nodiscard]] bool any_free() const { return taken_ < options_.concurrency; }

  [[nodiscard]] bool free_for(const std::string& plugin) const {
    const int* limit = options_.plugin_concurrency.find(plugin);
    return limit == nullptr || by_plugin_.get(plugin) < *limit;
  }

  void take(const std::string& plugin) {
    ++taken_;
    ++by_plugin_[plugin];
  }

  void give_back(const std::string& plugin) {
    --taken_;
    --by_plugin_[plugin];
  }

 private:
  const SchedulerOptions& options_;
  int taken_ = 0;
  OrderedMap<int> by_plugin_;
};

}  // namespace tutti
