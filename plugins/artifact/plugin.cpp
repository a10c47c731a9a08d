#include "plugins/artifact/plugin.hpp"

#include "plugins/artifact/runners.hpp"
#include "plugins/script/output.hpp"
#include "plugins/sdk/checked_executor.hpp"

namespace tutti {

Plugin artifact_plugin(const ScriptSettings& settings, const SshPlugins& ssh) {
  const auto tools = std::make_shared<const artifact::Tools>(artifact::Tools{
      make_runner(settings), ssh.remote, KnownHosts{settings.data_folder}, settings.fetch_policy});
  const auto executor = [&](Outcome (*run)(const artifact::Tools&, OperationContext&)) -> Executor {
    return [tools, run](OperationContext& context) {
      return outcome_of([&] { return run(*tools, context); });
    };
  };
  return {.name = "tosca",
          .executors = {{"artifact.bash", executor(artifact::run_shell)},
                        {"artifact.python", executor(artifact::run_python)},
                        {"artifact.ansible", CheckedExecutor{executor(artifact::run_playbook),
                                                             artifact::ansible_lacking}}}};
}

}  // namespace tutti
