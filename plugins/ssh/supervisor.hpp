#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "plugins/script/ctx/session.hpp"
#include "plugins/script/process/process.hpp"
#include "plugins/ssh/frames.hpp"
#include "plugins/ssh/shell.hpp"
#include "plugins/ssh/upload.hpp"

namespace tutti::ssh {

struct SupervisorOptions {
  /// An attempt that still runs on the host under this key is ended first.
  std::string key;
  /// Where the attempt's folder is made; if empty, the host's CFY_EXEC_TEMP, TMPDIR or /tmp.
  std::string base_folder;
  std::optional<Sudo> sudo;
  /// The host ends the script when it has heard nothing from this side for so long.
  std::chrono::seconds lease{60};

  std::stop_token stop;
  std::function<void(Stream, std::string_view bytes)> on_output;
};

/// This side of host/supervisor.sh: one attempt at one script. If this object goes, or the process
/// that holds it, before `run` has returned, the host ends the script's process group.
class Supervisor {
 public:
  using Answer = std::function<CtxReply(const Strings& arguments)>;

  /// Returns once the attempt has its folder. Throws SessionFailure if it gets none.
  Supervisor(OpenShell open_shell, SupervisorOptions options);

  /// On the host. It is private, and removed at the end.
  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] const Path& home() const { return home_; }

  /// Puts executable files in the folder.
  void stage(const std::vector<StagedFile>& files);
  /// The `ctx` command of this attempt, to be staged.
  [[nodiscard]] std::string ctx_program() const;

  /// Runs the shell text `launch`. Gives nothing if the session ends before the script has.
  [[nodiscard]] std::optional<ProcessExit> run(std::string_view launch, const Answer& answer,
                                               std::optional<Duration> timeout);
  /// The end of standard error, where `ssh` and the host say what went wrong.
  [[nodiscard]] const std::string& errors() const { return errors_; }

 private:
  using Clock = std::chrono::steady_clock;

  struct Call {
    std::string caller;
    Strings arguments;
  };

  void attend(Duration patience);
  void receive(Stream stream, std::string& received);
  void handle(Stream stream, std::string_view frame);
  void attend_until(const std::function<bool()>& done);

  void order(std::string_view line);
  void put(const std::string& name, std::string_view content);
  void upload(const std::string& name, const NextPiece& next_piece);
  [[nodiscard]] std::string stage_download(const std::string& name, const Download& download);
  void reply(const std::string& caller, const CtxReply& reply);
  [[nodiscard]] ProcessExit end(ProcessExit::Cause cause);

  const OpenShell open_shell_;
  const SupervisorOptions options_;
  const std::string mark_;
  Subprocess shell_;
  Clock::time_point last_renewal_ = Clock::now();
  int reply_files_ = 0;

  // What the host has said.
  bool is_open_ = true;
  Path home_;
  Path folder_;
  std::string errors_;
  std::map<std::string, std::string> unfinished_calls_;
  std::size_t unfinished_size_ = 0;
  std::deque<Call> calls_;
  std::map<Stream, int> status_;  ///< On each stream it follows the last of the script's output.
  bool is_released_ = false;
};

}  // namespace tutti::ssh
