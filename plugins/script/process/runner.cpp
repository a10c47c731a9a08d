#include "plugins/script/process/runner.hpp"

#include <array>
#include <cerrno>
#include <map>
#include <stdexcept>

#include <poll.h>
#include <sys/socket.h>

#include "core/error.hpp"
#include "plugins/script/process/lease.hpp"

namespace tutti {
namespace {

void ask_for_end(const FileDescriptor& connection) {
  ::shutdown(connection.get(), SHUT_WR);
}

/// Nothing if the frame was not the last.
std::optional<ProcessExit> handle(const Frame& frame, const LineSink& on_line) {
  if (frame.size() < 2) return std::nullopt;
  const std::string& kind = frame[0];
  if (kind == "exit") return read_exit_frame(frame);
  if (kind == "refused") throw unavailable(frame[1]);
  if (on_line && (kind == "out" || kind == "err")) {
    on_line(kind == "out" ? Stream::out : Stream::err, frame[1]);
  }
  return std::nullopt;
}

/// Nothing if the runner hangs up before it has told the exit.
std::optional<ProcessExit> follow(const FileDescriptor& connection, FrameReader& answers,
                                  const ProcessWatcher& watcher) {
  std::array<pollfd, 2> events{
      {{.fd = connection.get(), .events = POLLIN}, {.fd = watcher.descriptor, .events = POLLIN}}};
  while (true) {
    while (const std::optional<Frame> frame = answers.next()) {
      if (const auto exit = handle(*frame, watcher.on_line)) return exit;
    }
    require_sane_answer(answers);
    if (::poll(events.data(), events.size(), -1) < 0) {
      if (errno == EINTR) continue;
      throw system_failure("wait for a script");
    }
    // Output first: it was written before whatever the process asks for now.
    if (events[0].revents == 0) {
      watcher.on_readable();
    } else if (answers.receive(connection.get()) == FrameReader::Received::end) {
      return std::nullopt;
    }
  }
}

std::optional<ProcessExit> run_once(RunnerLease& lease, const ProcessSpec& spec,
                                    const ProcessWatcher& watcher) {
  const FileDescriptor connection = lease.request(spec);
  const std::stop_callback on_stop{watcher.stop, [&] { ask_for_end(connection); }};
  FrameReader answers;
  try {
    return follow(connection, answers, watcher);
  } catch (...) {
    // The runner hangs up once the process has gone.
    ask_for_end(connection);
    while (FrameReader{}.receive(connection.get()) != FrameReader::Received::end) {
    }
    throw;
  }
}

}  // namespace

class Runner::Tenants {
 public:
  Tenants(const Path& sockets, Duration lease_time)
      : sockets_{std::filesystem::absolute(sockets)}, lease_time_{lease_time} {}

  std::shared_ptr<RunnerLease> lease_of(const std::string& tenant) {
    const std::lock_guard lock{mutex_};
    std::shared_ptr<RunnerLease>& lease = leases_[tenant];
    if (!lease) {
      lease =
          std::make_shared<RunnerLease>(sockets_ / (runner_name(tenant) + ".socket"), lease_time_);
    }
    return lease;
  }

 private:
  Path sockets_;
  Duration lease_time_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<RunnerLease>> leases_;
};

Runner::Runner(const Path& data_folder, const Path& program_folder, Duration lease_time,
               const Path& tenant_sockets)
    : program_folder_{std::filesystem::absolute(program_folder)} {
  if (tenant_sockets.empty()) {
    lease_ = std::make_shared<RunnerLease>(data_folder, program_folder_, lease_time);
  } else {
    tenants_ = std::make_shared<Tenants>(tenant_sockets, lease_time);
  }
}

Runner Runner::of(const std::string& tenant) const {
  Runner chosen = *this;
  if (tenants_) chosen.lease_ = tenants_->lease_of(tenant);
  return chosen;
}

Path Runner::home() const {
  return lease_->home();
}

ProcessExit Runner::run(const ProcessSpec& spec, const ProcessWatcher& watcher) const {
  if (!lease_) throw std::logic_error{"a process was to run for no tenant"};
  if (watcher.stop.stop_requested()) return {.cause = ProcessExit::Cause::stopped};
  const std::shared_ptr<void> hold = lease_->hold();
  if (const auto exit = run_once(*lease_, spec, watcher)) return *exit;

  // The process may have outlived its runner. The next one finds it in the ledger, and ends it.
  const ProcessSpec nothing{.key = spec.key, .attempt = spec.attempt};
  for (int tries = 0; tries < 3 && !run_once(*lease_, nothing, {}); ++tries) {
  }
  return {.cause = ProcessExit::Cause::runner_lost};
}

}  // namespace tutti
