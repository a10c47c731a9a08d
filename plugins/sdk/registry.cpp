#include "plugins/sdk/registry.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"

namespace tutti {

void Registry::add(Plugin plugin) {
  for (const Plugin& other : plugins_) {
    if (other.name == plugin.name) {
      throw conflict(fmt::format("there are two plugins called '{}'", plugin.name));
    }
  }
  for (const auto& [task, executor] : plugin.executors) {
    if (const Entry taken = find(task)) {
      throw conflict(fmt::format("the plugins '{}' and '{}' both serve '{}'", taken.plugin->name,
                                 plugin.name, task));
    }
  }
  plugins_.push_back(std::move(plugin));
}

Registry::Entry Registry::find(std::string_view task) const {
  for (const Plugin& plugin : plugins_) {
    if (const Executor* executor = plugin.executors.find(task)) return {&plugin, executor};
  }
  return {};
}

}  // namespace tutti
