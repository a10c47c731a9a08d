#include "plugins/script/process/lease.hpp"

#include <array>
#include <cerrno>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "plugins/script/environment.hpp"
#include "plugins/script/process/lines.hpp"

namespace tutti {
namespace {

using namespace std::chrono_literals;

constexpr auto patience = 30s;

pid_t spawn_runner(const std::string& program, const std::string& folder,
                   const FileDescriptor& errors) {
  const Strings arguments{program, folder};
  const Strings environment = to_environment(inherited_variables());
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, errors.get(), STDERR_FILENO);
  // Out of reach of a Ctrl-C from its first moment.
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  pid_t pid = 0;
  const int error = ::posix_spawn(&pid, program.c_str(), &actions, &attributes,
                                  pointers_to(arguments).data(), pointers_to(environment).data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) throw system_failure("start " + program);
  return pid;
}

/// Returns once a runner listens, or has found another there.
void start_runner(const Path& program, const Path& folder) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) {
    throw system_failure("start " + program.string());
  }
  const FileDescriptor errors{ends[0]};
  const pid_t pid = spawn_runner(program, folder, FileDescriptor{ends[1]});

  int status = 0;
  while (::waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  if (!WIFEXITED(status) || WEXITSTATUS(status) == 0) return;
  if (WEXITSTATUS(status) == runner_already_there) return;
  std::array<char, 1024> reason{};
  const ssize_t size = ::read(errors.get(), reason.data(), reason.size() - 1);
  throw unavailable(fmt::format("cannot start {}: {}", program.string(),
                                size > 0 ? trim(reason.data()) : "it gave no reason"));
}

/// The runner says nothing after its greeting, so whatever can be read is the end.
bool hangs_up_within(const FileDescriptor& presence, Duration time) {
  pollfd event{.fd = presence.get(), .events = POLLIN};
  return ::poll(&event, 1, static_cast<int>(time.count())) > 0;
}

}  // namespace

void require_sane_answer(const FrameReader& answers) {
  if (answers.buffered() > 2 * max_line_size)
    throw unavailable("tutti-runner's answer is too long");
}

RunnerLease::RunnerLease(const Path& data_folder, const Path& program_folder, Duration lease_time)
    : folder_path_{std::filesystem::absolute(data_folder / "runner")},
      program_{program_folder / "tutti-runner"},
      lease_time_{lease_time},
      owner_{random_text(16)} {}

RunnerLease::RunnerLease(Path socket, Duration lease_time)
    : socket_{std::move(socket)}, lease_time_{lease_time}, owner_{random_text(16)} {}

RunnerLease::~RunnerLease() {
  renewer_ = {};
  // A runner with nothing else to do hangs up by exiting, so a command leaves no process behind.
  if (presence_ && ::shutdown(presence_.get(), SHUT_WR) == 0) hangs_up_within(presence_, 2s);
}

std::shared_ptr<void> RunnerLease::hold() {
  const std::lock_guard lock{mutex_};
  ++holds_;
  used_lately_ = true;
  return {nullptr, [this](void*) {
            const std::lock_guard release{mutex_};
            --holds_;
          }};
}

FileDescriptor RunnerLease::request(const ProcessSpec& spec) {
  FileDescriptor connection = connect();
  // A failure shows as the end of the answers.
  send_frame(connection.get(), run_frame(owner_, lease_time_, spec));
  return connection;
}

Path RunnerLease::home() {
  const std::lock_guard lock{mutex_};
  require_presence();
  return home_;
}

void RunnerLease::require_presence() {
  if (presence_ && hangs_up_within(presence_, 0ms)) presence_ = {};
  if (presence_ || greet(socket_)) return;
  throw unavailable(fmt::format(
      "no runner answers at {}, so this tenant can run no script on the manager's host; an "
      "operator gives it one with: systemctl enable --now tutti-runner@{}.socket",
      socket_.string(), socket_.stem().string()));
}

FileDescriptor RunnerLease::connect() {
  const std::lock_guard lock{mutex_};
  if (!socket_.empty()) {
    require_presence();
    if (FileDescriptor connection = connect_to(socket_.native())) return connection;
    throw system_failure("reach " + socket_.string());
  }
  const auto deadline = std::chrono::steady_clock::now() + patience;
  if (presence_ && hangs_up_within(presence_, 0ms)) presence_ = {};
  for (Duration pause = 0ms; std::chrono::steady_clock::now() < deadline;
       pause = std::min(pause + 5ms, Duration{100})) {
    if (!presence_ || !folder_) folder_.emplace(folder_path_);
    const std::string address = folder_->socket();
    if (presence_ || greet(address)) {
      if (FileDescriptor connection = connect_to(address)) return connection;
      // Other processes depend on the presence, so it is given up only if the runner has gone.
      if (errno != ECONNREFUSED && errno != ENOENT) throw system_failure("reach tutti-runner");
      presence_ = {};
    }
    std::this_thread::sleep_for(pause);  // the one before may be on its way out
    start_runner(program_, folder_path_);
  }
  throw unavailable(fmt::format("the tutti-runner of {} does not answer", folder_path_.string()));
}

/// A runner that has answered stays until this side hangs up.
bool RunnerLease::greet(const std::string& address) {
  FileDescriptor presence = connect_to(address);
  if (!presence) return false;
  set_socket_timeout(presence.get(), to_seconds(patience));
  if (!send_frame(presence.get(), {"hello"})) return false;
  std::optional<Frame> greeting;
  for (FrameReader answer; !greeting; greeting = answer.next()) {
    require_sane_answer(answer);
    if (answer.receive(presence.get()) != FrameReader::Received::data) return false;
  }
  if (greeting->size() > 1) home_ = (*greeting)[1];

  presence_ = std::move(presence);
  if (!renewer_.joinable()) {
    renewer_ = std::jthread{[this](const std::stop_token& stop) { renew_until(stop); }};
  }
  greeted_.notify_one();
  return true;
}

void RunnerLease::renew_until(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  while (greeted_.wait(lock, stop, [this] { return bool{presence_}; })) {
    greeted_.wait_for(lock, stop, lease_time_ / 4, [] { return false; });
    if (stop.stop_requested()) return;
    if (std::exchange(used_lately_, false) || holds_ > 0) {
      send_frame(presence_.get(), {"renew", owner_});
    } else {
      presence_ = {};
    }
  }
}

}  // namespace tutti
