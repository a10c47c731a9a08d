#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>

#include "plugins/script/process/lines.hpp"
#include "plugins/script/process/poller.hpp"
#include "plugins/script/process/protocol.hpp"
#include "plugins/script/runner/leftovers.hpp"
#include "plugins/script/runner/spent_folders.hpp"

namespace tutti::runner {

/// Who waits for a job. `on_end` gets the last frame, once.
struct Listener {
  LineSink on_line;
  std::function<void(const Frame&)> on_end;
};

/// The processes that a runner answers for, from the request until the last of their output.
class Jobs {
 public:
  using Id = std::uint64_t;

  /// Sets about ending what the runner before left unfinished.
  Jobs(Ledger ledger, Poller& poller);

  /// The listener may hear of the end before this returns.
  Id submit(RunRequest request, Listener listener);

  /// Does nothing to a job that is over, or already on its way out.
  void stop(Id id, ProcessExit::Cause cause);
  void stop_all(ProcessExit::Cause cause);
  void renew(const std::string& owner);

  /// To be called on SIGCHLD.
  void reap();
  /// To be called at `next_deadline`, or at any time.
  void meet_deadlines();
  [[nodiscard]] Clock::time_point next_deadline() const {
    return std::min(next_deadline_, spent_folders_.due());
  }
  /// To be called before the runner exits.
  void clean_up() { spent_folders_.remove(); }

  [[nodiscard]] bool any_unfinished() const { return !jobs_.empty(); }
  /// Whether some process, perhaps a service, can still write to this one.
  [[nodiscard]] bool any_pipe_open() const { return !pipes_.empty(); }

 private:
  static constexpr Clock::time_point never = Clock::time_point::max();

  enum class Phase {
    waiting,  ///< For the job before it under its key.
    running,
    exited,  ///< Its pipes are still open, and are given a moment.
    ending,
  };

  struct Job {
    Id id = 0;
    Phase phase = Phase::waiting;
    RunRequest request;
    std::function<void(const Frame&)> on_end;
    std::optional<OutputLines> lines;

    Ledger::Entry entry;
    pid_t unreaped_child = 0;
    std::vector<int> pipes;
    ProcessExit exit;
    std::optional<Termination> termination;

    Clock::time_point deadline = never;  ///< Of the phase.
    Clock::time_point lease_end = never;
  };

  struct Pipe {
    FileDescriptor descriptor;
    Stream stream = Stream::out;
    Job* job = nullptr;  ///< Null once what comes is thrown away.
  };

  Job& add(const std::string& key);
  void end_stray(Ledger::Entry entry);
  void start_next(const std::string& key);
  void start(Job& job);
  void read_pipe(int descriptor);
  void begin_ending(Job& job);
  void meet_deadline(Job& job, std::optional<ProcessTable>& table);
  void advance_ending(Job& job, std::optional<ProcessTable>& table);
  void set_deadline(Job& job, Clock::time_point deadline);
  void release_pipes(Job& job);
  void finish(Job& job, const Frame& last);

  Ledger ledger_;
  Leftovers leftovers_{ledger_};
  SpentFolders spent_folders_;
  Poller& poller_;

  Id last_id_ = 0;
  std::unordered_map<Id, Job> jobs_;
  std::unordered_map<std::string, std::deque<Id>> queues_;  ///< By key. Only the first may run.
  std::unordered_map<pid_t, Job*> children_;
  std::unordered_map<int, Pipe> pipes_;
  Clock::time_point next_deadline_ = never;
};

}  // namespace tutti::runner
