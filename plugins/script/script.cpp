#include "plugins/script/script.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/python_text.hpp"
#include "core/text.hpp"
#include "embedded/ctx_sh.hpp"
#include "plugins/script/python.hpp"
#include "plugins/script/resource.hpp"

namespace tutti {
namespace {

Error wrong_option(std::string_view key, std::string_view wanted, const Value& value) {
  return invalid(fmt::format("process.{} must be {}, not {}", key, wanted, describe(value.kind())));
}

std::string text_option(std::string_view key, const Value& value) {
  if (value.is_list() || value.is_map()) throw wrong_option(key, "text", value);
  std::string text = value.is_null() ? "" : python_str(value);
  if (text.find('\0') != std::string::npos) {
    throw invalid(fmt::format("process.{} holds a NUL character", key));
  }
  return text;
}

std::optional<bool> flag_option(const Value& process, std::string_view key) {
  const Value& value = process[key];
  if (value.is_null()) return std::nullopt;
  const std::string text = ascii_lower(python_str(value));
  if (text == "true" || text == "1") return true;
  if (text == "false" || text == "0") return false;
  throw wrong_option(key, "true or false", value);
}

std::string args_option(const Value& args) {
  if (!args.is_list()) return text_option("args", args);
  Strings words;
  for (const Value& word : args.as_list()) words.push_back(text_option("args", word));
  return join(words, " ");
}

/// Without the indentation that all its lines share.
std::string dedent(std::string_view source) {
  Strings lines = split(source, "\n");
  std::size_t margin = std::string::npos;
  for (const std::string& line : lines) {
    if (!trim(line).empty()) margin = std::min(margin, line.find_first_not_of(" \t"));
  }
  for (std::string& line : lines) line.erase(0, margin);
  return join(lines, "\n");
}

ScriptFile inline_script(OperationContext& context, const Runner& runner, std::string source,
                         const ProcessOptions& process) {
  mend_line_ends(source);
  source = dedent(source);
  source.erase(0, source.find_first_not_of('\n'));  // for a #! line to count
  const bool is_python =
      process.eval_python ? *process.eval_python : is_python_source(context, runner, source);
  return {"the inline script", is_python ? "script.py" : "script", std::move(source)};
}

ScriptFile find_script(OperationContext& context, const Runner& runner,
                       const std::optional<AddressPolicy>& policy, const ProcessOptions& process) {
  const Value& path = context.inputs().get("script_path");
  const Value& source = context.inputs().get("script_source");
  if (path.truthy() == source.truthy()) {
    throw invalid("a script needs exactly one of the inputs script_path and script_source");
  }
  const Value& given = path.truthy() ? path : source;
  if (!given.is_string()) {
    throw invalid(fmt::format("the input {} must be a string, not {}",
                              path.truthy() ? "script_path" : "script_source",
                              describe(given.kind())));
  }
  if (source.truthy()) return inline_script(context, runner, source.as_string(), process);
  ScriptFile file = read_script_file(context, path.as_string(), policy);
  mend_line_ends(file.content);
  return file;
}

Map inputs_for_environment(const Map& inputs, const Strings& own_inputs) {
  static const Strings reserved{"script_path", "script_source", "process", "ssl_cert_content",
                                "ctx"};
  Map chosen;
  for (const auto& [name, value] : inputs) {
    if (!contains(reserved, name) && !contains(own_inputs, name)) chosen.set(name, value);
  }
  return chosen;
}

}  // namespace

void mend_line_ends(std::string& content) {
  if (content.find('\0') != std::string::npos) return;
  if (content.starts_with("\xEF\xBB\xBF")) content.erase(0, 3);
  const std::size_t first = content.find("\r\n");
  if (first == std::string::npos) return;
  std::string mended = replace_all(content, "\r\n", "\n");
  const auto lines = static_cast<std::size_t>(std::count(content.begin(), content.end(), '\n'));
  const bool in_most_lines = 2 * (content.size() - mended.size()) >= lines;
  if (in_most_lines || first < content.find('\n')) content = std::move(mended);
}

ProcessOptions read_process_options(const Value& process) {
  if (process.truthy() && !process.is_map()) {
    throw invalid(fmt::format("the input process must be a map, not {}", describe(process.kind())));
  }
  const Value& env = process["env"];
  if (env.truthy() && !env.is_map()) throw wrong_option("env", "a map", env);
  const std::string proxy = text_option("ctx_proxy_type", process["ctx_proxy_type"]);
  if (!contains({"", "auto", "http", "unix", "tcp", "none"}, proxy)) {
    throw invalid(
        fmt::format("process.ctx_proxy_type must be auto, http or none, not '{}'", proxy));
  }
  return {.cwd = text_option("cwd", process["cwd"]),
          .env = env.is_map() ? env.as_map() : Map{},
          .args = args_option(process["args"]),
          .command_prefix = text_option("command_prefix", process["command_prefix"]),
          .eval_python = flag_option(process, "eval_python"),
          .has_ctx = proxy != "none",
          .log_stdout = flag_option(process, "log_stdout").value_or(true),
          .log_stderr = flag_option(process, "log_stderr").value_or(true),
          .stderr_to_stdout = flag_option(process, "stderr_to_stdout").value_or(false)};
}

Strings Script::command(const Path& folder) const {
  const std::string path = folder / files.front().name;
  Strings words = is_python ? python_command(folder, path) : Strings{path};
  const std::string prefix = is_python ? "" : process.command_prefix;
  if (prefix.empty() && process.args.empty()) return words;
  // The prefix and the arguments are shell text. The path is not.
  words.insert(words.begin(), {"/bin/sh", "-c", prefix + " \"$@\" " + process.args, "sh"});
  return words;
}

Script prepare_script(OperationContext& context, const Runner& runner,
                      const std::optional<AddressPolicy>& fetch_policy, const Strings& own_inputs) {
  Script script{.process = read_process_options(context.inputs().get("process"))};
  ProcessOptions& process = script.process;
  ScriptFile file = find_script(context, runner, fetch_policy, process);
  const std::string name = ascii_lower(file.name);
  script.title = std::move(file.title);
  script.files.push_back({std::move(file.name), std::move(file.content)});
  script.is_python = process.eval_python.value_or(name.ends_with(".py"));
  if (name.ends_with(".ps1") && process.command_prefix.empty()) {
    process.command_prefix = "powershell";
  }

  if (script.is_python) {
    add_python_package(script.files);
    process.has_ctx = true;
  } else {
    script.variables = to_variables(inputs_for_environment(context.inputs(), own_inputs));
  }
  for (auto& [variable, text] : to_variables(process.env)) {
    script.variables.set(variable, std::move(text));
  }
  return script;
}

std::string_view ctx_sh_source() {
  return embedded::ctx_sh();
}

}  // namespace tutti
