#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plugins/common/address_policy.hpp"
#include "plugins/script/environment.hpp"
#include "plugins/script/process/runner.hpp"
#include "plugins/sdk/context.hpp"

namespace tutti {

/// The input `process`.
struct ProcessOptions {
  std::string cwd;
  Map env;
  std::string args;            ///< Shell text.
  std::string command_prefix;  ///< Shell text.
  std::optional<bool> eval_python;
  bool has_ctx = true;
  bool log_stdout = true;
  bool log_stderr = true;
  bool stderr_to_stdout = false;
};

/// Unknown keys are ignored. Throws Error, naming the key, for a value of the wrong kind.
[[nodiscard]] ProcessOptions read_process_options(const Value& process);

/// An operation's script, ready to run here or on another host.
struct Script {
  std::string title;  ///< For messages: "scripts/start.sh", "the inline script".

  /// To be put, executable, in a private folder: the script, then for Python the `cloudify`
  /// package.
  std::vector<StagedFile> files;
  bool is_python = false;

  ProcessOptions process;
  /// To add to the host's own: the inputs, unless the script is Python, then `process.env`.
  Variables variables;

  /// What runs it, once `files` are in `folder`.
  [[nodiscard]] Strings command(const Path& folder) const;
};

/// From the inputs `script_path` or `script_source`, and `process`. The inputs in `own_inputs` do
/// not become variables either. `runner` is used to ask Python whether inline source is its own.
/// Throws Error, of kind `unavailable` if another attempt may do better.
[[nodiscard]] Script prepare_script(OperationContext& context, const Runner& runner,
                                    const std::optional<AddressPolicy>& fetch_policy,
                                    const Strings& own_inputs = {});

/// Undoes what an editor on Windows does. A stray CR, or a binary payload, is left alone.
void mend_line_ends(std::string& content);

/// The text of `ctx-sh`, which belongs beside `ctx`.
[[nodiscard]] std::string_view ctx_sh_source();

}  // namespace tutti
