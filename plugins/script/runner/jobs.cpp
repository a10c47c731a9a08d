#include "plugins/script/runner/jobs.hpp"

#include <algorithm>
#include <cerrno>

#include <sys/ioctl.h>
#include <sys/wait.h>

#include "core/error.hpp"
#include "plugins/script/runner/spawn.hpp"

namespace tutti::runner {
namespace {

using namespace std::chrono_literals;
using Cause = ProcessExit::Cause;

/// For a filter, as in `exec > >(tee log)`, to pass on a script's last lines.
constexpr auto time_for_last_output = 50ms;

/// Nothing at the end of the pipe. The bytes are valid until the next call.
std::optional<std::string_view> read_some(int pipe) {
  static std::array<char, 65536> buffer;
  const ssize_t size = ::read(pipe, buffer.data(), buffer.size());
  if (size == 0 || (size < 0 && errno != EAGAIN)) return std::nullopt;
  return std::string_view{buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

}  // namespace

Jobs::Jobs(Ledger ledger, Poller& poller) : ledger_{std::move(ledger)}, poller_{poller} {
  for (Ledger::Entry& entry : ledger_.recover()) {
    if (entry.finished) {
      leftovers_.add(std::move(entry));
    } else {
      end_stray(std::move(entry));
    }
  }
}

Jobs::Id Jobs::submit(RunRequest request, Listener listener) {
  const std::string key = request.spec.key;
  const std::deque<Id> earlier = queues_[key];
  Job& job = add(key);
  const Id id = job.id;
  queues_[key].push_back(id);
  job.lease_end = Clock::now() + request.lease_time;
  job.request = std::move(request);
  job.on_end = std::move(listener.on_end);
  job.lines.emplace(std::move(listener.on_line));
  set_deadline(job, never);

  for (const Id other : earlier) stop(other, Cause::stopped);
  start_next(key);
  return id;
}

void Jobs::stop(Id id, Cause cause) {
  const auto found = jobs_.find(id);
  if (found == jobs_.end()) return;
  Job& job = found->second;
  if (job.phase == Phase::waiting) {
    finish(job, exit_frame({.cause = cause}));
  } else if (job.phase == Phase::running) {
    job.exit = {.cause = cause};
    begin_ending(job);
  }
}

void Jobs::stop_all(Cause cause) {
  std::vector<Id> ids;
  ids.reserve(jobs_.size());
  for (const auto& [id, job] : jobs_) ids.push_back(id);
  for (const Id id : ids) stop(id, cause);
}

void Jobs::renew(const std::string& owner) {
  for (auto& [id, job] : jobs_) {
    if (job.request.owner == owner && job.lease_end != never) {
      job.lease_end = Clock::now() + job.request.lease_time;
    }
  }
}

void Jobs::reap() {
  int status = 0;
  for (pid_t pid = 0; (pid = ::waitpid(-1, &status, WNOHANG)) > 0;) {
    const auto child = children_.extract(pid);
    if (!child) continue;  // an orphan that some script left
    Job& job = *child.mapped();
    job.unreaped_child = 0;
    if (job.phase != Phase::running) continue;

    job.phase = Phase::exited;
    job.exit = WIFEXITED(status) ? ProcessExit{Cause::exited, WEXITSTATUS(status)}
                                 : ProcessExit{Cause::signalled, WTERMSIG(status)};
    if (job.pipes.empty()) {
      finish(job, exit_frame(job.exit));
    } else {
      set_deadline(job, Clock::now() + time_for_last_output);
    }
  }
}

void Jobs::meet_deadlines() {
  const Clock::time_point now = Clock::now();
  if (spent_folders_.due() <= now) spent_folders_.remove();
  if (now < next_deadline_) return;
  next_deadline_ = never;
  std::vector<Id> due;
  for (const auto& [id, job] : jobs_) {
    const Clock::time_point deadline = std::min(job.deadline, job.lease_end);
    // All that are being ended share one look at the processes.
    if (deadline <= now || job.phase == Phase::ending) {
      due.push_back(id);
    } else {
      next_deadline_ = std::min(next_deadline_, deadline);
    }
  }
  std::optional<ProcessTable> table;
  for (const Id id : due) {
    if (const auto found = jobs_.find(id); found != jobs_.end())
      meet_deadline(found->second, table);
  }
}

Jobs::Job& Jobs::add(const std::string& key) {
  Job& job = jobs_[++last_id_];
  job.id = last_id_;
  job.entry.key = key;
  return job;
}

/// Ends a group that nobody waits for, ahead of whatever is to run under its key.
void Jobs::end_stray(Ledger::Entry entry) {
  Job& job = add(entry.key);
  queues_[entry.key].push_front(job.id);
  job.entry = std::move(entry);
  begin_ending(job);
}

void Jobs::start_next(const std::string& key) {
  const auto queue = queues_.find(key);
  if (queue == queues_.end()) return;
  Job& job = jobs_.at(queue->second.front());
  if (job.phase != Phase::waiting) return;

  if (auto leftover = leftovers_.take(key, job.request.spec.attempt)) {
    end_stray(std::move(*leftover));
  } else if (job.request.spec.command.empty()) {
    finish(job, exit_frame({}));
  } else {
    try {
      start(job);
    } catch (const Error& error) {
      finish(job, {"refused", error.what()});
    }
  }
}

void Jobs::start(Job& job) {
  const ProcessSpec spec = std::move(job.request.spec);
  job.entry.attempt = spec.attempt;
  job.entry.staging_folder = spec.staging_folder;
  ledger_.add(job.entry);
  job.phase = Phase::running;

  Child child = spawn(spec, ledger_, job.entry.slot);
  job.entry.group = child.group;
  job.unreaped_child = child.group.id;
  children_[child.group.id] = &job;
  if (spec.timeout) set_deadline(job, Clock::now() + *spec.timeout);

  for (const Stream stream : {Stream::out, Stream::err}) {
    FileDescriptor& pipe = child.pipes.at(static_cast<std::size_t>(stream));
    if (!pipe) continue;
    const int descriptor = pipe.get();
    poller_.watch(descriptor, [this, descriptor] { read_pipe(descriptor); });
    pipes_[descriptor] = {.descriptor = std::move(pipe), .stream = stream, .job = &job};
    job.pipes.push_back(descriptor);
  }
}

void Jobs::read_pipe(int descriptor) {
  const Pipe& pipe = pipes_.at(descriptor);
  Job* const job = pipe.job;
  if (const std::optional<std::string_view> bytes = read_some(descriptor)) {
    if (job != nullptr && job->lines) job->lines->feed(pipe.stream, *bytes);
    return;
  }
  poller_.forget(descriptor);
  pipes_.erase(descriptor);
  if (job == nullptr) return;
  std::erase(job->pipes, descriptor);
  if (job->phase == Phase::exited && job->pipes.empty()) finish(*job, exit_frame(job->exit));
}

void Jobs::begin_ending(Job& job) {
  job.phase = Phase::ending;
  job.lease_end = never;
  job.termination.emplace(job.entry.group);
  set_deadline(job, Clock::now());
}

void Jobs::meet_deadline(Job& job, std::optional<ProcessTable>& table) {
  if (job.phase == Phase::exited) {
    finish(job, exit_frame(job.exit));
  } else if (job.phase == Phase::ending) {
    advance_ending(job, table);
  } else {
    stop(job.id, job.deadline <= job.lease_end ? Cause::timed_out : Cause::lease_expired);
  }
}

void Jobs::advance_ending(Job& job, std::optional<ProcessTable>& table) {
  if (!job.termination) return;
  Termination& termination = *job.termination;
  bool all_gone = false;
  try {
    if (!table) table.emplace();
    all_gone = job.entry.group.id == 0 || termination.advance(*table, job.unreaped_child);
  } catch (const Error&) {
    // Out of descriptors or memory: nothing is known, so look again.
  }
  if (all_gone) {
    reap();  // or the next attempt might take the dead for living
    finish(job, exit_frame(job.exit));
    return;
  }
  // The owner need not wait for ever. The key stays taken.
  if (termination.is_overdue() && job.on_end) {
    job.lines.reset();
    std::exchange(job.on_end, {})(exit_frame(job.exit));
  }
  set_deadline(job, termination.next_look());
}

void Jobs::set_deadline(Job& job, Clock::time_point deadline) {
  job.deadline = deadline;
  next_deadline_ = std::min({next_deadline_, deadline, job.lease_end});
}

/// Takes what has been written so far, however much more is on its way, and drops the rest.
void Jobs::release_pipes(Job& job) {
  for (const int descriptor : job.pipes) {
    Pipe& pipe = pipes_.at(descriptor);
    pipe.job = nullptr;
    int left = 0;
    ::ioctl(descriptor, FIONREAD, &left);
    while (left > 0 && job.lines) {
      const std::string_view bytes = read_some(descriptor).value_or("");
      if (bytes.empty()) break;
      job.lines->feed(pipe.stream, bytes);
      left -= static_cast<int>(bytes.size());
    }
  }
  if (job.lines) job.lines->finish();
}

void Jobs::finish(Job& job, const Frame& last) {
  const std::string key = job.entry.key;
  release_pipes(job);
  children_.erase(job.unreaped_child);
  if (job.phase != Phase::waiting) {
    if (!job.entry.staging_folder.empty()) spent_folders_.add(job.entry.staging_folder);
    if (job.phase == Phase::ending) {
      ledger_.remove(job.entry.slot);
    } else {
      leftovers_.add(std::move(job.entry));
    }
  }
  if (job.on_end) job.on_end(last);

  const Id id = job.id;
  jobs_.erase(id);
  std::deque<Id>& queue = queues_.at(key);
  std::erase(queue, id);
  if (queue.empty()) queues_.erase(key);
  start_next(key);
}

}  // namespace tutti::runner
