#include "plugins/script/runner/spawn.hpp"

#include <cerrno>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "core/error.hpp"

namespace tutti::runner {
namespace {

const rlimit& first_open_file_limit() {
  static const rlimit first = [] {
    rlimit limit{};
    ::getrlimit(RLIMIT_NOFILE, &limit);
    return limit;
  }();
  return first;
}

void stage(const ProcessSpec& spec) {
  if (spec.staging_folder.empty()) return;
  if (::mkdir(spec.staging_folder.c_str(), 0700) != 0) {
    throw system_failure("create the folder " + spec.staging_folder.string());
  }
  for (const StagedFile& file : spec.files) {
    const Path path = spec.staging_folder / file.name;
    if (file.name.find('/') != std::string::npos) make_private_folder(path.parent_path());
    write_file(path, file.content, 0755);
  }
}

/// Returns the end to write to.
FileDescriptor open_pipe(FileDescriptor& read_end) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw system_failure("create a pipe");
  read_end = FileDescriptor{ends[0]};
  ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return FileDescriptor{ends[1]};
}

/// All that the child needs. It borrows the runner's memory, so it allocates nothing.
struct Launch {
  const Ledger& ledger;
  Ledger::Slot slot;
  char* const* arguments;
  const char* working_folder;
  int output;
  int errors;
};

[[noreturn]] void give_up(const char* action, const char* object, int error,
                          const char* hint = "") {
  for (const char* part : {"cannot ", action, object, ": ", ::strerrordesc_np(error), hint, "\n"}) {
    if (::write(STDERR_FILENO, part, std::strlen(part)) < 0) break;
  }
  ::_exit(error == ENOENT ? 127 : 126);
}

[[noreturn]] void become_script(const Launch& launch) {
  ::dup2(launch.output, STDOUT_FILENO);
  ::dup2(launch.errors, STDERR_FILENO);
  ::setpgid(0, 0);
  const Group group{.id = ::getpid(), .session = ::getsid(0), .alive_at = ticks_now()};
  if (!launch.ledger.sign(launch.slot, group)) give_up("write ", "the runner's ledger", errno);
  if (::chdir(launch.working_folder) != 0) give_up("enter ", launch.working_folder, errno);
  ::setrlimit(RLIMIT_NOFILE, &first_open_file_limit());
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);

  const char* program = launch.arguments[0];
  ::execvp(program, launch.arguments);
  const int error = errno;
  const bool exists = program[0] == '/' && ::access(program, F_OK) == 0;
  if (exists && error == ENOENT) give_up("run ", program, error, " (see its #! line)");
  if (exists && error == EACCES) {
    give_up("run ", program, error,
            " (if that folder allows no programs, name another in CFY_EXEC_TEMP)");
  }
  give_up("run ", program, error);
}

/// As quick as posix_spawn, which could not have the child sign the ledger.
[[gnu::noinline]] pid_t start(const Launch& launch) {
  const pid_t pid = ::vfork();
  if (pid == 0) become_script(launch);
  return pid;
}

}  // namespace

Child spawn(const ProcessSpec& spec, const Ledger& ledger, Ledger::Slot slot) {
  stage(spec);
  Child child;
  const FileDescriptor output = open_pipe(child.pipes[0]);
  const FileDescriptor errors = spec.merge_streams ? FileDescriptor{} : open_pipe(child.pipes[1]);
  const std::vector<char*> arguments = pointers_to(spec.command);
  std::vector<char*> environment = pointers_to(spec.environment);

  char** const own_environment = std::exchange(environ, environment.data());  // for execvp's PATH
  const pid_t pid = start({.ledger = ledger,
                           .slot = slot,
                           .arguments = arguments.data(),
                           .working_folder = spec.working_folder.c_str(),
                           .output = output.get(),
                           .errors = errors ? errors.get() : output.get()});
  environ = own_environment;
  if (pid < 0) throw system_failure("start a process");
  child.group = {.id = pid, .session = ::getsid(0), .alive_at = ticks_now()};
  return child;
}

void raise_open_file_limit() {
  const rlim_t most = first_open_file_limit().rlim_max;
  const rlimit raised{.rlim_cur = most, .rlim_max = most};
  ::setrlimit(RLIMIT_NOFILE, &raised);
}

}  // namespace tutti::runner
