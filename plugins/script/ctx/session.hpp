#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "plugins/script/process/runner.hpp"
#include "plugins/sdk/context.hpp"
#include "plugins/sdk/outcome.hpp"

namespace tutti {

/// A file or folder that a `ctx` call asks for, to be made where the script runs.
struct Download {
  std::string target;      ///< Relative to the caller's working folder, unless absolute.
  bool is_folder = false;  ///< Made with its parents, unless it is there.
  unsigned mode = 0644;

  Path source;          ///< The file to copy, or if empty...
  std::string content;  ///< ...what to write.
};

/// What the `ctx` command is to do: make the downloads in order, print, and exit. If a download
/// fails, it says so and exits with 1 instead.
struct CtxReply {
  int status = 0;
  std::string output;
  std::string errors;
  std::vector<Download> downloads;
};

namespace ctx {
struct State;
}

/// Answers the `ctx` calls of one attempt, however they arrive. For one thread at a time.
class CtxSession {
 public:
  /// Downloads without a target go under `temporary_root`, on the script's host. `runner` renders
  /// templates, on this one. `work_folder` stands for the context's, on another host.
  CtxSession(OperationContext& context, const Runner& runner, const Path& temporary_root,
             const Path& work_folder = {});
  ~CtxSession();

  /// From here on a script can look and return a value, and nothing else.
  void make_read_only();

  /// `arguments` are the command's, options included; for `ctx --call`, its standard input is the
  /// second. A write is on disk when this returns. Every failure is a reply.
  [[nodiscard]] CtxReply answer(const Strings& arguments);

  /// The abort or retry that the script asked for, which counts whatever its exit status.
  [[nodiscard]] std::optional<Outcome> verdict() const;
  /// What exit status 0 means otherwise: done, with the value of `ctx returns`, or a retry.
  [[nodiscard]] Outcome outcome_of_success() const;

 private:
  std::unique_ptr<ctx::State> state_;
};

}  // namespace tutti
