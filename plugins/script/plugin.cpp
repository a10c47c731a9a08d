#include "plugins/script/plugin.hpp"

#include <fmt/format.h>

#include "plugins/script/local.hpp"
#include "plugins/script/output.hpp"
#include "plugins/script/placement.hpp"

namespace tutti {
namespace {

Outcome run(OperationContext& context, const ScriptSettings& settings, const Runner& runner) {
  if (!runs_on_host(context)) {
    return run_script_here(context, runner, prepare_script(context, runner, settings.fetch_policy));
  }
  if (settings.run_on_host) return settings.run_on_host(context);
  return Outcome::fatal(fmt::format("this script belongs on the host {}, and nothing can reach it",
                                    context.instance().host()->id()));
}

}  // namespace

Path own_program_folder() {
  std::error_code ignored;  // a script that runs will then say what it lacks
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path();
}

Runner make_runner(const ScriptSettings& settings) {
  return {settings.data_folder, settings.program_folder, settings.lease, settings.runner_sockets};
}

Plugin script_plugin(const ScriptSettings& settings) {
  const Runner runner = make_runner(settings);
  const Executor executor = [settings, runner](OperationContext& context) {
    return outcome_of([&] { return run(context, settings, runner); });
  };
  return {.name = "script", .executors = {{"script_runner.tasks.run", executor}}};
}

}  // namespace tutti
