#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/time.hpp"
#include "core/value.hpp"

namespace tutti {

struct StagedFile {
  std::string name;  ///< Relative; folders on the way are made.
  std::string content;
};

/// What the runner is asked to run.
struct ProcessSpec {
  /// The program, which is looked up in the process's own PATH, and its arguments. A file that the
  /// system cannot execute is read by `sh`.
  Strings command;
  Strings environment;  ///< Each is NAME=value. Nothing else is inherited.
  Path working_folder = "/";

  /// A private folder that is made for `files`, which are executable, and removed at the end.
  Path staging_folder;
  std::vector<StagedFile> files;

  /// A process that still runs under this key is ended first. So is what a finished one left in the
  /// background, if it had the same attempt number: its result never reached the store.
  std::string key;
  int attempt = 0;

  std::optional<Duration> timeout;
  bool merge_streams = false;  ///< Standard error goes where standard output does.
};

enum class Stream { out, err };

struct ProcessExit {
  enum class Cause {
    exited,     ///< `code` is the status; 126 or 127 if the program could not be started.
    signalled,  ///< `code` is the signal, which did not come from the runner.
    stopped,    ///< On request.
    timed_out,
    lease_expired,  ///< This process fell silent, so the runner ended its scripts.
    runner_lost,    ///< The runner died or was shut down.
  };

  /// For the last four, the process's whole group has been ended.
  Cause cause = Cause::exited;
  int code = 0;

  [[nodiscard]] bool succeeded() const { return cause == Cause::exited && code == 0; }
};

/// "exited with status 3", "was killed by signal 9 (SIGKILL)", "timed out"
[[nodiscard]] std::string describe(const ProcessExit& exit);

/// As exec takes them: ended by a null, and valid as long as `texts` is.
[[nodiscard]] std::vector<char*> pointers_to(const Strings& texts);

}  // namespace tutti
