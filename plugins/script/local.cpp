#include "plugins/script/local.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "plugins/script/ctx/server.hpp"
#include "plugins/script/output.hpp"

namespace tutti {
namespace {

/// The scheduler decides what a timeout means. The runner's is for when that never happens.
constexpr Duration timeout_margin = std::chrono::seconds{1};

/// At the end, so that it changes no other command; but ahead of another program called `ctx`.
void add_ctx_to_path(std::string& search_path, const Path& folder) {
  const std::vector<Path> found = find_programs("ctx", search_path);
  std::error_code ignored;
  if (found.empty()) {
    search_path += (search_path.empty() ? "" : ":") + folder.string();
  } else if (!std::filesystem::equivalent(found.front(), folder / "ctx", ignored)) {
    search_path.insert(0, folder.string() + ":");
  }
}

Path working_folder(const Runner& runner, const std::string& asked) {
  if (runner.is_another_user()) return runner.home() / asked;
  std::error_code error;
  const Path own = std::filesystem::current_path(error);
  return (error ? "/" : own) / asked;
}

/// Empty if the context's own will do.
Path work_folder(const Runner& runner, const OperationContext& context) {
  if (!runner.is_another_user()) return {};
  return runner.home() / "work" / replace_all(context.execution().deployment_id, "/", "_") /
         replace_all(context.operation().plugin, "/", "_");
}

}  // namespace

Variables variables_for(const Runner& runner) {
  Variables all = inherited_variables();
  if (!runner.is_another_user()) return all;
  Variables few;
  few.set("PATH", all.get("PATH"));
  return few;
}

ProcessExit run_with_ctx(const Runner& runner, ProcessSpec spec, Variables variables,
                         CtxSession& session, ProcessWatcher watcher) {
  CtxServer server{session};
  variables.set("CTX_SOCKET_URL", server.url());
  add_ctx_to_path(variables["PATH"], runner.program_folder());
  spec.environment = to_environment(variables);
  watcher.descriptor = server.descriptor();
  watcher.on_readable = [&server] { server.serve(); };
  return runner.run(spec, watcher);
}

Outcome run_script_here(OperationContext& context, const Runner& runners, Script script) {
  const Runner runner = runners.of(context.execution().tenant);
  const OperationInfo& operation = context.operation();
  const ProcessOptions& process = script.process;
  const Path root = temporary_root();
  const Path folder = fresh_folder_in(root);
  ProcessSpec spec{.command = script.command(folder),
                   .working_folder = working_folder(runner, process.cwd),
                   .staging_folder = folder,
                   .files = std::move(script.files),
                   .key = operation.idempotency_key,
                   .attempt = operation.retry_number,
                   .merge_streams = process.stderr_to_stdout};
  if (operation.timeout) spec.timeout = *operation.timeout + timeout_margin;

  Variables variables = variables_for(runner);
  variables.erase("CTX_SOCKET_URL");  // Tutti may itself be run by a script
  if (variables.get("TMPDIR").empty()) variables.set("TMPDIR", root);
  if (!process.cwd.empty()) variables.set("PWD", spec.working_folder);
  for (auto& [name, text] : script.variables) variables.set(name, std::move(text));

  CtxSession session{context, runner, root, work_folder(runner, context)};
  ScriptOutput output{context, process.log_stdout, process.log_stderr};
  ProcessWatcher watcher{
      .on_line = [&output](Stream stream, std::string_view line) { output.add(stream, line); },
      .stop = context.stop_token()};
  if (!process.has_ctx) spec.environment = to_environment(variables);
  const ProcessExit exit =
      process.has_ctx
          ? run_with_ctx(runner, std::move(spec), std::move(variables), session, std::move(watcher))
          : runner.run(spec, watcher);
  return script_outcome(script.title, exit, session, output);
}

}  // namespace tutti
