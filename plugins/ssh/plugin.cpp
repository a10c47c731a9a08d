#include "plugins/ssh/plugin.hpp"

#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"
#include "embedded/fabric_types.hpp"
#include "plugins/script/output.hpp"
#include "plugins/ssh/fabric.hpp"
#include "plugins/ssh/remote.hpp"
#include "plugins/ssh/settings.hpp"

namespace tutti {
namespace ssh {
namespace {

bool uses_winrm(InstanceContext& host, const Map& settings) {
  const std::string port = python_str(settings.get("port"));
  return ascii_lower(python_str(host.properties().get("os_family"))) == "windows" ||
         settings.get("windows").truthy() || port == "5985" || port == "5986";
}

Outcome run_on_host(Remote& remote, OperationContext& context) {
  InstanceContext& host = *context.instance().host();
  const Map settings = host_settings(host);
  if (uses_winrm(host, settings)) {
    throw invalid(fmt::format(
        "the host '{}' is a Windows one, and WinRM is not supported: Tutti runs scripts over SSH, "
        "on hosts with a POSIX shell",
        host.node().name));
  }
  Job job{.target = agent_target(host),
          .boot_timeout = read_seconds(settings.get("boot_timeout"), "boot_timeout"),
          .base_folder = text_of(settings, {"executable_temp_path"})};
  if (const Value& workers = settings.get("max_workers"); workers.is_integer()) {
    job.max_workers = static_cast<int>(std::clamp<std::int64_t>(workers.as_integer(), 1, 1000));
  }

  Script script = remote.script_of(context, {});
  for (const auto& [name, value] : to_variables(map_of(settings, "env"))) {
    if (!script.variables.contains(name)) script.variables.set(name, value);
  }
  return remote.run(context, job, {script});
}

}  // namespace
}  // namespace ssh

SshPlugins ssh_plugins(const ScriptSettings& settings, const FilePolicy& file_policy) {
  const auto remote = std::make_shared<ssh::Remote>(settings, file_policy);
  const auto executor = [&](Outcome (*task)(ssh::Remote&, OperationContext&)) -> Executor {
    return [remote, task](OperationContext& context) {
      return outcome_of([&] { return task(*remote, context); });
    };
  };
  return {executor(ssh::run_on_host),
          {"fabric",
           embedded::fabric_types(),
           {{"fabric_plugin.tasks.run_script", executor(ssh::run_fabric_script)},
            {"fabric_plugin.tasks.run_commands", executor(ssh::run_fabric_commands)}}},
          remote};
}

}  // namespace tutti
