// Serves the tasks named in RECORDER_TASKS by appending a line of JSON to the file RECORDER_LOG.

#include <cstdlib>
#include <fstream>
#include <mutex>
#include <string>

#include "core/json.hpp"
#include "core/text.hpp"
#include "plugins/sdk/plugin.hpp"

namespace tutti {
namespace {

std::string required_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr) throw invalid(name + " is not set");
  return value;
}

Value describe(OperationContext& context) {
  InstanceContext* host = context.instance().host();
  return Map{{"task", context.operation().task},
             {"operation", context.operation().name},
             {"deployment", context.execution().deployment_id},
             {"node", context.instance().node().name},
             {"instance", context.instance().id()},
             {"host_ip", host != nullptr ? host->runtime_properties().get("ip") : Value{}},
             {"inputs", context.inputs()}};
}

Outcome record(OperationContext& context, const std::string& log) {
  const std::string line = to_json(describe(context)) + "\n";
  static std::mutex mutex;
  const std::lock_guard lock{mutex};
  std::ofstream file{log, std::ios::app};
  file << line << std::flush;
  return file ? Outcome::done() : Outcome::fatal("cannot write to " + log);
}

Plugin recorder_plugin() {
  const std::string log = required_variable("RECORDER_LOG");
  Plugin plugin{.name = "recorder"};
  for (const std::string& task : split(required_variable("RECORDER_TASKS"), " ")) {
    plugin.executors.set(task, [log](OperationContext& context) { return record(context, log); });
  }
  return plugin;
}

}  // namespace
}  // namespace tutti

TUTTI_PLUGIN(tutti::recorder_plugin)
