#include "plugins/ssh/fabric.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"
#include "plugins/ssh/settings.hpp"

namespace tutti::ssh {
namespace {

/// The inputs that are the task's, and no variables.
Strings task_inputs() {
  return {"script_path", "script_source", "ssl_cert_content",
          "process",     "ctx",           "fabric_env",
          "use_sudo",    "hide_output",   "non_recoverable_error_exit_codes"};
}

Job read_job(OperationContext& context) {
  const Map& inputs = context.inputs();
  const Map env = map_of(inputs, "fabric_env");
  const Value& timeout = env.get("command_timeout").truthy() ? env.get("command_timeout")
                                                             : env.get("timeouts")["command"];
  Job job{.target = fabric_target(env, context.instance().host()),
          .boot_timeout = read_seconds(env.get("boot_timeout"), "boot_timeout"),
          .base_folder = text_of(map_of(inputs, "process"), {"base_dir"}),
          .timeout = timeout.truthy() ? read_seconds(timeout, "command_timeout") : std::nullopt,
          .ignore_status = env.get("warn_only").truthy() || env.get("run")["warn"].truthy()};

  if (inputs.get("use_sudo").truthy()) {
    job.sudo = {text_of(map_of(env, "sudo"), {"password"})};
    if (job.sudo->password.empty()) job.sudo->password = text_of(env, {"sudo_password"});
    if (job.sudo->password.empty()) job.sudo->password = job.target.password;
  }
  for (const Value& status : list_of(inputs, "non_recoverable_error_exit_codes")) {
    if (!status.is_integer())
      throw invalid("'non_recoverable_error_exit_codes' must hold integers");
    job.fatal_statuses.push_back(static_cast<int>(status.as_integer()));
  }
  return job;
}

void hide_output(const Map& inputs, ProcessOptions& process) {
  const Strings hide_both{"both", "everything"};
  const Strings hide_stdout{"stdout", "status", "aborts", "warnings", "running", "user"};
  for (const Value& item : list_of(inputs, "hide_output")) {
    const std::string group = python_str(item);
    const bool both = contains(hide_both, group);
    if (both || group == "stderr") process.log_stderr = false;
    if (both || contains(hide_stdout, group)) process.log_stdout = false;
    if (!both && group != "stderr" && !contains(hide_stdout, group)) {
      throw invalid(fmt::format("'hide_output' holds '{}', which is none of: stderr, {}, {}", group,
                                join(hide_stdout, ", "), join(hide_both, ", ")));
    }
  }
}

Map shell_env(const Map& inputs) {
  return map_of(map_of(inputs, "fabric_env"), "shell_env");
}

/// Scripts written for this plugin compare booleans with `True` and `False`.
Variables to_fabric_variables(const Map& values) {
  Variables variables = to_variables(values);
  for (const auto& [name, value] : values) {
    if (value.is_bool()) variables.set(name, python_str(value));
  }
  return variables;
}

std::string title_of(std::string_view command) {
  constexpr std::size_t max_size = 200;
  // Never a part of it: half a secret would not be masked.
  if (command.size() > max_size || contains(trim(command), "\n")) return {};
  return fmt::format(" ({})", trim(command));
}

}  // namespace

Outcome run_fabric_script(Remote& remote, OperationContext& context) {
  const Map& inputs = context.inputs();
  Job job = read_job(context);
  job.launch = {.default_cwd = "cloudify-ctx/work", .lends_python_package = true};

  const Strings own_inputs = task_inputs();
  Script script = remote.script_of(context, own_inputs);
  hide_output(inputs, script.process);

  // Unlike the script plugin, this one gives Python scripts their inputs as variables too.
  Map values = shell_env(inputs);
  for (const auto& [name, value] : inputs) {
    if (!contains(own_inputs, name)) values.set(name, value);
  }
  for (const auto& [name, value] : script.process.env) values.set(name, value);
  for (const auto& [name, text] : to_fabric_variables(values)) script.variables.set(name, text);
  return remote.run(context, job, {script});
}

Outcome run_fabric_commands(Remote& remote, OperationContext& context) {
  const Map& inputs = context.inputs();
  if (!inputs.contains("commands")) throw invalid("the input 'commands' is missing");
  const List commands = list_of(inputs, "commands");

  Script model{.process = {.command_prefix = R"("${SHELL:-/bin/sh}")", .has_ctx = false},
               .variables = to_fabric_variables(shell_env(inputs))};
  hide_output(inputs, model.process);

  std::vector<Script> scripts;
  for (const Value& command : commands) {
    Script& script = scripts.emplace_back(model);
    if (!command.is_string()) {
      throw invalid(
          fmt::format("command {} must be text, not {}", scripts.size(), describe(command.kind())));
    }
    script.title = fmt::format("command {}{}", scripts.size(), title_of(command.as_string()));
    script.files = {{"command", command.as_string() + '\n'}};
  }
  return remote.run(context, read_job(context), scripts);
}

}  // namespace tutti::ssh
