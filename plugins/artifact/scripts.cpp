#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "embedded/bash_wrapper.hpp"
#include "embedded/python_wrapper.hpp"
#include "plugins/artifact/bundle.hpp"
#include "plugins/artifact/host.hpp"
#include "plugins/artifact/runners.hpp"
#include "plugins/script/local.hpp"
#include "plugins/ssh/shell_text.hpp"

// A launcher goes before the script, the same here and on another host. Outputs come back through
// `ctx returns`, so they need no second session and never pass through the log.

namespace tutti::artifact {
namespace {

using ssh::shell_word;

/// "db-port" is `db_port`.
std::string variable_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

/// The words of a `#!` line, less `env`.
Strings interpreter_of(std::string_view script) {
  if (!script.starts_with("#!")) return {};
  Strings words = split(trim(script.substr(2, script.find('\n') - 2)), " ");
  std::erase(words, "");
  if (!words.empty() && words.front().ends_with("/env")) words.erase(words.begin());
  if (!words.empty() && words.front() == "-S") words.erase(words.begin());
  return words;
}

/// Shell text that leaves in $1 the program that runs a wrapper: `named` if it can run `probe`.
/// A script is often written on another system than the one that it runs on.
std::string choose_program(const std::string& named, std::string_view usual,
                           std::string_view probe) {
  if (named == usual) return fmt::format("set -- {}\n", usual);
  const std::string note = fmt::format("{} is missing or too old, so {} is used", named, usual);
  return fmt::format(
      "set -- {}\n\"$1\" -c {} </dev/null >/dev/null 2>&1 || {{ echo {} >&2; set -- {}; }}\n",
      shell_word(named), shell_word(std::string{probe}), shell_word(note), usual);
}

/// source_script.sh sends "outputs", then a line NAME=VALUE for each; run_python.py sends [MAP].
Map outputs_in(const Value& result, const Strings& wanted) {
  Map sent;
  if (result.is_list() && result.truthy() && result.as_list().front().is_map()) {
    sent = result.as_list().front().as_map();
  }
  for (const std::string& line : result.is_string() ? split(result.as_string(), "\n") : Strings{}) {
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos) continue;
    sent.set(line.substr(0, equals),
             replace_all(replace_all(line.substr(equals + 1), "%n", "\n"), "%p", "%"));
  }
  Map outputs;
  for (const std::string& name : wanted) {
    if (const Value* value = sent.find(variable_name(name))) outputs.set(name, *value);
  }
  return outputs;
}

class ScriptRun {
 public:
  ScriptRun(const Tools& tools, OperationContext& context)
      : tools_{tools},
        context_{context},
        implementation_{model_of(context).implementation()},
        host_{find_host(context, implementation_.host)},
        bundle_{gather_files(context, implementation_, tools.fetch_policy)} {
    mend_line_ends(bundle_.files.front().content);
    interpreter_ = interpreter_of(bundle_.files.front().content);
    path_ = "\"$PWD\"/" + shell_word(bundle_.files.front().name);
    for (const std::string& name : implementation_.outputs) outputs_.push_back(variable_name(name));

    Map values = context_variables(context);
    for (const auto& [name, value] : context.inputs()) values.set(name, value);
    Map named;
    for (const auto& [name, value] : values)
      named.set(variable_name(name), value.is_null() ? "" : value);
    variables_ = to_variables(named);
  }

  Outcome as_shell() {
    if (names_python()) return as_python();
    const std::string program = interpreter_.empty() ? "bash" : interpreter_name();
    const bool is_binary = bundle_.files.front().content.starts_with("\177ELF");
    if (is_binary || outputs_.empty() || !contains({"bash", "sh", "dash"}, program)) {
      return run(interpreter_.empty() && !is_binary ? "bash " + path_ : path_);
    }
    Strings options{interpreter_.begin() + (interpreter_.empty() ? 0 : 1), interpreter_.end()};
    std::erase(options, "-");
    bundle_.files.push_back({".tutti/source_script.sh", std::string{embedded::bash_wrapper()}});
    // The wrapper is written in Bash, so that also stands in for sh.
    const bool names_bash = !interpreter_.empty() && program == "bash";
    return run(fmt::format("\"$1\" {} -c '. .tutti/source_script.sh' {} {}",
                           ssh::shell_words(options), path_, ssh::shell_words(outputs_)),
               choose_program(names_bash ? interpreter_[0] : "bash", "bash", ":"));
  }

  Outcome as_python() {
    Strings globals = variables_.keys();
    for (const std::string& name : bundle_.names.keys()) globals.push_back(variable_name(name));
    bundle_.files.push_back({".tutti/run_python.py", std::string{embedded::python_wrapper()}});
    const Strings words = names_python() ? interpreter_ : Strings{"python3"};
    const Strings options{words.begin() + 1, words.end()};
    return run(
        fmt::format("\"$1\" {} -B -u .tutti/run_python.py {} {} {}", ssh::shell_words(options),
                    path_, shell_word(join(globals, " ")), shell_word(join(outputs_, " "))),
        choose_program(words[0], "python3", "import sys; sys.exit(sys.version_info[0] < 3)"));
  }

 private:
  [[nodiscard]] std::string interpreter_name() const {
    return interpreter_.empty() ? "" : Path{interpreter_[0]}.filename().string();
  }

  [[nodiscard]] bool names_python() const { return interpreter_name().starts_with("python"); }

  /// A script may change its folder, so it is told where each file is in full.
  [[nodiscard]] std::string launcher(const std::string& command, const std::string& setup) const {
    std::string text = "#!/bin/sh\ncd -- \"${0%/.tutti/*}\" || exit\n" + setup;
    const auto set_path = [&](const std::string& name, const std::string& file) {
      if (ssh::is_shell_name(name))
        text += fmt::format("export {}=\"$PWD\"/{}\n", name, shell_word(file));
    };
    for (const auto& [name, file] : bundle_.names) {
      if (!variables_.contains(variable_name(name))) set_path(variable_name(name), file);
    }
    for (const std::string& input : implementation_.path_inputs) {
      const Value& file = context_.inputs().get(input);
      if (file.is_string()) set_path(variable_name(input), file.as_string());
    }
    Strings temporary;
    for (const Bundle::Copy& copy : bundle_.copies) {
      const bool is_folder = copy.destination.ends_with('/');
      const std::string file = shell_word(copy.destination + (is_folder ? copy.name : ""));
      text += fmt::format("mkdir -p -- \"$(dirname -- {1})\" && cp -R -- {0} {1} || exit\n",
                          shell_word(copy.name), file);
      if (copy.remove) temporary.push_back(file);
    }
    if (temporary.empty()) return text + fmt::format("exec {}\n", command);
    return text + fmt::format("{} && rm -f -- {}\n", command, join(temporary, " "));
  }

  Outcome run(const std::string& command, const std::string& setup = {}) {
    Script script{.title = bundle_.title, .variables = variables_};
    script.files.push_back({".tutti/launch", launcher(command, setup)});
    for (StagedFile& file : bundle_.files) script.files.push_back(std::move(file));
    Outcome outcome = host_ ? tools_.remote->run(context_, *host_, {script})
                            : run_script_here(context_, tools_.runner, std::move(script));
    if (outcome.kind != Outcome::Kind::done) return outcome;
    model_of(context_).store_outputs(outputs_in(outcome.result, implementation_.outputs));
    return Outcome::done();
  }

  const Tools& tools_;
  OperationContext& context_;
  Implementation implementation_;
  std::optional<ssh::Job> host_;
  Bundle bundle_;
  Strings interpreter_;
  std::string path_;  ///< The script's, as shell text.
  Strings outputs_;
  Variables variables_;
};

}  // namespace

Outcome run_shell(const Tools& tools, OperationContext& context) {
  return ScriptRun{tools, context}.as_shell();
}

Outcome run_python(const Tools& tools, OperationContext& context) {
  return ScriptRun{tools, context}.as_python();
}

}  // namespace tutti::artifact
