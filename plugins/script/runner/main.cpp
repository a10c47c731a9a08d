// tutti-runner: starts scripts for Tutti, and answers for them when Tutti no longer can.

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "core/error.hpp"
#include "plugins/script/runner/server.hpp"
#include "plugins/script/runner/spawn.hpp"

namespace tutti::runner {
namespace {

/// Scripts inherit from this process, so it keeps nothing of its starter's.
void drop_inheritance(int last_kept = STDERR_FILENO) {
  ::closefrom(last_kept + 1);
  const int null = ::open("/dev/null", O_RDWR);
  if (null < 0) throw system_failure("open /dev/null");
  ::dup2(null, STDIN_FILENO);
  ::dup2(null, STDOUT_FILENO);
  if (null > STDERR_FILENO) ::close(null);

  sigset_t all;
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  // The C library refuses to reset its own two signals, which posix_spawn leaves ignored.
  const std::array<long, 8> default_action{};
  for (int signal = 1; signal < NSIG; ++signal) {
    ::syscall(SYS_rt_sigaction, signal, default_action.data(), nullptr, NSIG / 8);
  }
}

/// The starter sees this process exit, and a child carries on in a session of its own.
void detach() {
  if (::chdir("/") != 0) throw system_failure("enter /");
  const pid_t pid = ::fork();
  if (pid < 0) throw system_failure("start a process");
  if (pid > 0) ::_exit(0);
  ::setsid();
  ::dup2(STDOUT_FILENO, STDERR_FILENO);
  // What scripts leave behind is reaped even in a container that has no init.
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
}

[[noreturn]] void serve(const Path& path) {
  drop_inheritance();
  raise_open_file_limit();
  const RunnerFolder folder{path};
  std::optional<Ledger> ledger = Ledger::take(folder.file("ledger"));
  if (!ledger) ::_exit(runner_already_there);

  ::unlink(folder.socket().c_str());
  FileDescriptor listener = listen_on(folder.socket());
  if (!listener) throw system_failure("create a socket in " + path.string());
  detach();

  Server server{std::move(listener), std::move(*ledger)};
  server.run();
  ::unlink(folder.socket().c_str());
  ::_exit(0);  // the last owner waits for its connection to close, which should be the last thing
}

/// As a tenant's runner, on the socket that a service manager hands over: see sd_listen_fds(3).
[[noreturn]] void serve_tenant(const Path& home) {
  constexpr int listener = STDERR_FILENO + 1;
  if (std::getenv("LISTEN_FDS") == nullptr || ::fcntl(listener, F_SETFD, FD_CLOEXEC) != 0) {
    throw invalid("--service needs the socket that tutti-runner@.socket hands over");
  }
  ::fcntl(listener, F_SETFL, O_NONBLOCK);
  for (const char* name : {"LISTEN_FDS", "LISTEN_PID", "LISTEN_FDNAMES", "JOURNAL_STREAM"}) {
    ::unsetenv(name);
  }
  drop_inheritance(listener);
  raise_open_file_limit();
  std::optional<Ledger> ledger = Ledger::take(RunnerFolder{home / ".runner"}.file("ledger"));
  if (!ledger) throw conflict("another runner is at work in " + home.string());
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  Server{FileDescriptor{listener}, std::move(*ledger), home}.run();
  ::_exit(0);
}

}  // namespace
}  // namespace tutti::runner

int main(int argc, char** argv) {
  const bool is_service = argc == 3 && std::string_view{argv[1]} == "--service";
  if (!is_service && (argc != 2 || argv[1][0] == '-')) {
    std::fputs(
        "usage: tutti-runner [--service] FOLDER\nTutti or systemd starts this program when it is "
        "needed.\n",
        stderr);
    return 2;
  }
  try {
    if (is_service) tutti::runner::serve_tenant(std::filesystem::absolute(argv[2]));
    tutti::runner::serve(argv[1]);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
