#include "plugins/ssh/subprocess.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <utility>

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "core/error.hpp"
#include "plugins/script/process/process.hpp"

namespace tutti::ssh {
namespace {

/// Gives `ours` one end of a new channel, and returns the other. It is a socket and no pipe, so
/// that writing can be told neither to block nor to raise SIGPIPE.
FileDescriptor connect(FileDescriptor& ours) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw system_failure("create a socket pair");
  }
  ours = FileDescriptor{ends[0]};
  return FileDescriptor{ends[1]};
}

bool is_transient(int error) {
  return error == EAGAIN || error == EINTR;
}

void read_some(FileDescriptor& source, std::string& received) {
  std::array<char, 65536> buffer;
  const ssize_t size = ::recv(source.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
  if (size > 0) {
    received.append(buffer.data(), static_cast<std::size_t>(size));
  } else if (size == 0 || !is_transient(errno)) {
    source = {};
  }
}

}  // namespace

Subprocess::Subprocess(const Strings& command, const Strings& environment,
                       const Path& working_folder) {
  const std::array theirs{connect(input_), connect(output_), connect(errors_)};
  const std::vector<char*> arguments = pointers_to(command);
  const std::vector<char*> variables = pointers_to(environment);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (int number = 0; number < 3; ++number) {
    ::posix_spawn_file_actions_adddup2(&actions, theirs.at(number).get(), number);
  }
  ::posix_spawn_file_actions_addchdir_np(&actions, working_folder.c_str());

  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  sigset_t signals;
  ::sigemptyset(&signals);
  ::posix_spawnattr_setsigmask(&attributes, &signals);
  ::sigfillset(&signals);
  ::posix_spawnattr_setsigdefault(&attributes, &signals);
  ::posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  const int error = ::posix_spawnp(&pid_, arguments[0], &actions, &attributes, arguments.data(),
                                   variables.data());
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    errno = error;
    throw system_failure("run " + command[0]);
  }
}

Subprocess::Subprocess(Subprocess&& other) noexcept
    : output{std::move(other.output)},
      errors{std::move(other.errors)},
      pid_{std::exchange(other.pid_, 0)},
      input_{std::move(other.input_)},
      output_{std::move(other.output_)},
      errors_{std::move(other.errors_)},
      queue_{std::move(other.queue_)},
      sent_{other.sent_} {}

Subprocess::~Subprocess() {
  if (pid_ == 0) return;
  ::kill(-pid_, SIGKILL);  // It is reaped here alone, so the number is still its own.
  while (::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void Subprocess::send(std::string_view bytes) {
  if (input_) queue_ += bytes;
}

void Subprocess::close_input() {
  input_ = {};
  queue_.clear();
  sent_ = 0;
}

bool Subprocess::exchange(Duration patience) {
  if (!output_ && !errors_) return false;
  std::array<pollfd, 3> watched{{{unsent() > 0 ? input_.get() : -1, POLLOUT, 0},
                                 {output_.get(), POLLIN, 0},
                                 {errors_.get(), POLLIN, 0}}};
  ::poll(watched.data(), watched.size(), static_cast<int>(patience.count()));
  if (watched[0].revents != 0) write_some();
  if (watched[1].revents != 0) read_some(output_, output);
  if (watched[2].revents != 0) read_some(errors_, errors);
  return output_ || errors_;
}

void Subprocess::write_some() {
  const ssize_t size =
      ::send(input_.get(), queue_.data() + sent_, unsent(), MSG_DONTWAIT | MSG_NOSIGNAL);
  if (size < 0) {
    if (!is_transient(errno)) close_input();
    return;
  }
  sent_ += static_cast<std::size_t>(size);
  if (sent_ > queue_.size() / 2) queue_.erase(0, std::exchange(sent_, 0));
}

}  // namespace tutti::ssh
