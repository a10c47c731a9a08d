#pragma once

#include <string>

#include "plugins/script/process/frames.hpp"
#include "plugins/script/process/process.hpp"

// What Tutti and its runner say to each other. A runner may outlive an upgrade, so a frame may gain
// fields at its end, but none may change.
//
// An owner keeps one connection open to hold the runner, and says `hello` on it, which is answered
// in kind (by a tenant's runner, with its home folder), and then `renew OWNER` from time to time.
// Each process has a connection of its own: `run` is answered by `out LINE` and `err LINE`, and at
// last by `exit` or `refused REASON`. The end of that connection's input, through a shutdown or the
// owner's death, asks for the process's end.

namespace tutti {

struct RunRequest {
  std::string owner;
  Duration lease_time{};
  /// Without a command, it ends what runs under the key and starts nothing.
  ProcessSpec spec;
};

[[nodiscard]] Frame run_frame(const std::string& owner, Duration lease_time,
                              const ProcessSpec& spec);
/// Throws Error if fields are missing.
[[nodiscard]] RunRequest read_run_frame(Frame frame);

[[nodiscard]] Frame exit_frame(const ProcessExit& exit);
[[nodiscard]] ProcessExit read_exit_frame(const Frame& frame);

/// The exit status of a runner that finds another at work in its folder.
inline constexpr int runner_already_there = 3;

/// What a tenant's runner is called, in its unit, its socket and its user: the tenant's own name,
/// if a user's name can hold that, and otherwise a digest of it.
[[nodiscard]] std::string runner_name(const std::string& tenant);

/// The folder in which a runner keeps its socket and its ledger.
class RunnerFolder {
 public:
  /// Makes it if need be.
  explicit RunnerFolder(const Path& path);

  /// A path to `name` that fits a socket's address however deep the folder is.
  [[nodiscard]] std::string file(std::string_view name) const;
  [[nodiscard]] std::string socket() const { return file("socket"); }

 private:
  FileDescriptor folder_;
};

}  // namespace tutti
