#include "plugins/ssh/launch.hpp"

#include <fmt/format.h>

#include "plugins/script/python.hpp"
#include "plugins/ssh/shell_text.hpp"

namespace tutti::ssh {
namespace {

/// Where add_python_package puts its files.
Path python_package_folder() {
  std::vector<StagedFile> files;
  add_python_package(files);
  return *Path{files.front().name}.begin();
}

std::string change_folder(const std::string& cwd, const Path& base, const Path& default_cwd) {
  if (!cwd.empty()) return fmt::format("cd -- {} || exit\n", shell_word(cwd));
  if (default_cwd.empty()) return {};
  // Made by the user who logged in, or after a script with sudo none without could write there.
  return fmt::format(
      R"([ -d {0} ] || ${{SUDO_USER:+sudo -n -u "$SUDO_USER"}} mkdir -p {0}; cd {0} || exit)"
      "\n",
      shell_word((base / default_cwd).native()));
}

}  // namespace

Launch plan_launch(const Script& script, const Path& folder, const LaunchOptions& options,
                   const std::string& ctx_program) {
  Launch launch;
  launch.files = script.files;
  const bool lends_package = options.lends_python_package && script.process.has_ctx;
  if (lends_package && !script.is_python) add_python_package(launch.files);
  for (StagedFile& file : launch.files) file.name.insert(0, "script/");

  launch.text = "rm -f \"$0\"\n";  // It holds the inputs.
  if (script.process.stderr_to_stdout) launch.text += "exec 2>&1\n";
  launch.text += change_folder(script.process.cwd, folder.parent_path(), options.default_cwd);
  for (const auto& [name, value] : script.variables) {
    if (is_shell_name(name)) {
      // Through `command`, a name that this shell keeps read-only does not end it.
      launch.text += fmt::format("command export {}={}\n", name, shell_word(value));
    } else {
      launch.dropped.push_back(name);
    }
  }
  if (script.process.has_ctx) {
    launch.files.push_back({"bin/ctx", ctx_program});
    launch.files.push_back({"bin/ctx-sh", std::string{ctx_sh_source()}});
    launch.text += fmt::format("export PATH=\"$PATH\":{} CTX_SOCKET_URL=ssh:\n",
                               shell_word((folder / "bin").native()));
  }
  if (lends_package) {
    launch.text += fmt::format("export PYTHONPATH={}\"${{PYTHONPATH:+:$PYTHONPATH}}\"\n",
                               shell_word((folder / "script" / python_package_folder()).native()));
  }
  launch.text += fmt::format("exec {}\n", shell_words(script.command(folder / "script")));
  return launch;
}

}  // namespace tutti::ssh
