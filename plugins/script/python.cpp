#include "plugins/script/python.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "core/utf8.hpp"
#include "embedded/python_files.hpp"
#include "plugins/script/ctx/session.hpp"
#include "plugins/script/local.hpp"

namespace tutti {
namespace {

constexpr Duration time_limit = std::chrono::seconds{25};
constexpr std::string_view package_folder = ".tutti";

/// render_template.py's exit status where Jinja2 is not installed.
constexpr int lacks_jinja = 3;

/// The system's first: it is the one that the packages for Tutti go with.
std::vector<Path> interpreters(const Variables& variables) {
  return find_programs("python3", "/usr/bin:" + variables.get("PATH"));
}

ProcessSpec helper_spec(std::vector<StagedFile> files) {
  const Path folder = fresh_folder_in(temporary_root());
  return {.working_folder = folder,
          .staging_folder = folder,
          .files = std::move(files),
          .key = random_uuid(),
          .timeout = time_limit};
}

/// Python does nothing without a call or one of these words, which spares most shell the question.
bool may_be_python(std::string_view source) {
  const auto is_call = [](unsigned char name, char bracket) {
    return bracket == '(' && (std::isalnum(name) != 0 || name == '_');
  };
  return std::adjacent_find(source.begin(), source.end(), is_call) != source.end() ||
         contains(source, "import ") || contains(source, "raise ") || contains(source, "assert ") ||
         contains(source, "ctx.");
}

}  // namespace

void add_python_package(std::vector<StagedFile>& files) {
  for (const auto& [name, content] : embedded::python_files) {
    files.push_back({fmt::format("{}/{}", package_folder, name), std::string{content()}});
  }
}

Strings python_command(const Path& folder, const std::string& script) {
  return {"python3", "-B", "-u", folder / package_folder / "run_script.py", script};
}

bool is_python_source(OperationContext& context, const Runner& runner, const std::string& source) {
  if (source.starts_with("#!")) return contains(source.substr(0, source.find('\n')), "python");
  if (!may_be_python(source)) return false;
  const std::vector<Path> pythons = interpreters(inherited_variables());
  if (pythons.empty()) return false;

  ProcessSpec spec = helper_spec({{"source", source}});
  spec.command = {pythons.front(), "-I", "-S", "-c",
                  "import ast; ast.parse(open('source', 'rb').read())"};
  const ProcessExit exit =
      runner.of(context.execution().tenant).run(spec, {.stop = context.stop_token()});
  if (exit.cause != ProcessExit::Cause::exited) {
    throw unavailable("the check of the inline script's language " + describe(exit));
  }
  return exit.succeeded();
}

std::string render_template(OperationContext& context, const Runner& runner,
                            const std::string& name, std::string text, const Map& variables) {
  if (variables.contains("ctx")) throw invalid("a template variable must not be called ctx");
  if (!contains(text, "{{") && !contains(text, "{%") && !contains(text, "{#")) return text;

  ProcessSpec spec =
      helper_spec({{"template", std::move(text)}, {"variables", to_json(variables)}});
  add_python_package(spec.files);
  const Variables environment = variables_for(runner);
  for (const Path& python : interpreters(environment)) {
    spec.command = {python, "-B", spec.staging_folder / package_folder / "render_template.py"};
    CtxSession session{context, runner, {}};
    session.make_read_only();
    std::string complaint;
    const ProcessExit exit =
        run_with_ctx(runner.of(context.execution().tenant), spec, environment, session,
                     {.on_line = [&](Stream, std::string_view line) { complaint = line; },
                      .stop = context.stop_token()});
    if (exit.succeeded()) return session.outcome_of_success().result.as_string();
    if (exit.cause != ProcessExit::Cause::exited) {
      throw unavailable(fmt::format("cannot render {}: Jinja2 {}", name, describe(exit)));
    }
    if (exit.code != lacks_jinja) {
      throw invalid(fmt::format("cannot render {}: {}", name, to_printable_utf8(complaint)));
    }
  }
  throw invalid(fmt::format(
      "cannot render {}: no python3 on Tutti's machine has Jinja2; install python3-jinja2", name));
}

}  // namespace tutti
