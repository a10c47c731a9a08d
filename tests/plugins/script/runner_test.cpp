#include "plugins/script/process/runner.hpp"

#include <atomic>
#include <csignal>
#include <future>

#include <poll.h>
#include <sys/socket.h>

#include "core/random.hpp"
#include "plugins/script/environment.hpp"
#include "plugins/script/process/protocol.hpp"
#include "plugins/script/runner/groups.hpp"
#include "tests/plugins/script/support.hpp"
#include "tests/support/catch.hpp"

namespace tutti {
namespace {

using namespace std::chrono_literals;
using namespace testing;
using Cause = ProcessExit::Cause;

/// Leaves a child in the group, names it, itself and the runner in files, and waits.
constexpr const char* long_script =
    "sleep 300 & echo $! > child; echo $PPID > runner; echo $$ > script; wait";

struct Scene {
  TemporaryFolder folder;
  // Deeper than a socket's address can be.
  Path data = folder.path() / std::string(120, 'd');
  Runner runner{data, program_folder()};
  Strings lines;

  [[nodiscard]] ProcessSpec spec(const std::string& script, const std::string& key = "key",
                                 int attempt = 0) const {
    const Path staging = fresh_folder_in(folder.path());
    return {.command = {staging / "script"},
            .environment = {"PATH=/usr/bin:/bin"},
            .working_folder = folder.path(),
            .staging_folder = staging,
            .files = {{"script", script}},
            .key = key,
            .attempt = attempt};
  }

  ProcessExit run(const ProcessSpec& spec, std::stop_token stop = {}) {
    const auto keep = [this](Stream stream, std::string_view line) {
      lines.push_back((stream == Stream::err ? "err: " : "") + std::string{line});
    };
    return runner.run(spec, {.on_line = keep, .stop = std::move(stop)});
  }

  std::future<ProcessExit> start(const ProcessSpec& spec, const std::stop_token& stop = {}) {
    return std::async(std::launch::async, [this, spec, stop] { return run(spec, stop); });
  }

  /// Waits for a script to write it.
  [[nodiscard]] pid_t pid_in(const std::string& name) const {
    const Path path = folder.path() / name;
    REQUIRE(eventually([&] { return exists(path) && read_file(path).ends_with('\n'); }));
    return std::stoi(read_file(path));
  }

  /// An owner that never renews its lease, and dies when the result is closed.
  FileDescriptor submit_bare(const ProcessSpec& spec, Duration lease_time = 5min) {
    REQUIRE(run(this->spec("", "wake the runner")).succeeded());
    FileDescriptor connection = connect_to(RunnerFolder{data / "runner"}.socket());
    REQUIRE(send_frame(connection.get(), run_frame("bare", lease_time, spec)));
    return connection;
  }

  /// Succeeds if those named in the files `script` and `child` have gone.
  [[nodiscard]] ProcessSpec check_they_are_dead() const {
    return spec(R"(for pid in $(cat script child); do
                     case $(cat /proc/$pid/stat) in '' | *') Z '*) ;; *) exit 1 ;; esac
                   done)");
  }
};

TEST_CASE_METHOD(Scene, "a process's lines and status come back, and its folder goes") {
  const ProcessSpec process = spec("echo one; printf two; exit 3");
  const ProcessExit exit = run(process);
  CHECK(describe(exit) == "exited with status 3");
  CHECK(lines == Strings{"one", "two"});
  CHECK_FALSE(exists(process.staging_folder / "script"));
  CHECK(eventually([&] { return !exists(process.staging_folder); }));
  CHECK(describe(run(spec("kill -9 $$"))) == "was killed by signal 9 (SIGKILL)");
}

TEST_CASE_METHOD(Scene, "a link in place of a process's folder is removed, and not followed") {
  make_private_folder(folder.path() / "kept");
  write_file(folder.path() / "kept/file", "");
  const ProcessSpec process = spec(R"(own=${0%/*}; rm -r "$own" && ln -s "$PWD/kept" "$own")");
  REQUIRE(run(process).succeeded());
  CHECK(eventually([&] { return !is_symlink(process.staging_folder); }));
  CHECK(exists(folder.path() / "kept/file"));
}

TEST_CASE_METHOD(Scene, "a process starts clean") {
  const auto before = std::signal(SIGINT, SIG_IGN);
  const FileDescriptor inheritable{::dup(STDIN_FILENO)};
  ProcessSpec process = spec("");
  process.command = {"grep", "-E", "Sig(Blk|Ign)", "/proc/self/status"};
  REQUIRE(run(process).succeeded());
  std::signal(SIGINT, before);
  process = spec("");
  process.command = {"ls", "/proc/self/fd"};
  REQUIRE(run(process).succeeded());
  REQUIRE(run(spec(R"sh(readlink /proc/$$/fd/0; [ "$(cut -d' ' -f5 /proc/$$/stat)" = $$ ])sh"))
              .succeeded());
  CHECK(lines == Strings{"SigBlk:\t0000000000000000", "SigIgn:\t0000000000000000", "0", "1", "2",
                         "3", "/dev/null"});
}

TEST_CASE_METHOD(Scene, "a process that cannot start says why") {
  CHECK(run(spec("#!/no/such/shell\n")).code == 127);
  CHECK(lines.at(0).ends_with("No such file or directory (see its #! line)"));

  ProcessSpec process = spec("");
  process.working_folder = "/no/such/folder";
  CHECK(run(process).code == 127);
  CHECK(lines.at(1) == "err: cannot enter /no/such/folder: No such file or directory");

  process.staging_folder = "/no/such/folder";
  CHECK_THROWS_WITH(run(process),
                    "cannot create the folder /no/such/folder: No such file or directory");
  CHECK_THROWS_WITH(Runner(data / "other", "/no/such").run(spec(""), {}),
                    "cannot start /no/such/tutti-runner: No such file or directory");
}

TEST_CASE_METHOD(Scene, "a stop ends the group, and the groups that its members made") {
  std::stop_source stop;
  auto exit = start(spec(R"(trap 'echo asked politely; exit' TERM
                            timeout 300 sh -c 'echo $$ > inner; exec sleep 300' &
                            sh -c 'trap "" TERM; echo $$ > stubborn; exec sleep 300' &
                            echo $$ > script; wait)"),
                    stop.get_token());
  const std::vector pids{pid_in("inner"), pid_in("stubborn"), pid_in("script")};
  stop.request_stop();
  CHECK(exit.get().cause == Cause::stopped);
  CHECK(lines == Strings{"asked politely"});
  for (const pid_t pid : pids) CHECK_FALSE(is_alive(pid));
}

TEST_CASE_METHOD(Scene, "a timeout ends endless output, which is capped") {
  ProcessSpec process = spec("yes");
  process.timeout = 300ms;
  CHECK(run(process).cause == Cause::timed_out);
  CHECK(lines.size() <= max_output_lines + 11);
}

TEST_CASE_METHOD(Scene, "a watcher that throws leaves no process") {
  const auto fail = [](Stream, std::string_view) { throw invalid("no room"); };
  CHECK_THROWS_WITH(
      runner.run(spec("echo $$ > script; echo hi; exec sleep 300"), {.on_line = fail}), "no room");
  CHECK_FALSE(is_alive(pid_in("script")));
}

TEST_CASE_METHOD(Scene, "a service outlives its script and its owner, and then the runner goes") {
  REQUIRE(run(spec(R"(echo $PPID > runner
                      (until [ -e go ]; do sleep 0.05; done
                       head -c 1000000 /dev/zero && echo 1 > wrote) &)"))
              .succeeded());
  runner = Runner{data, program_folder()};
  CHECK(is_alive(pid_in("runner")));
  write_file(folder.path() / "go", "");
  CHECK(pid_in("wrote") == 1);
  CHECK(eventually([&] { return !is_alive(pid_in("runner")); }));
  CHECK_FALSE(exists(data / "runner" / "socket"));
}

TEST_CASE_METHOD(Scene, "a service survives a retry, but not a repeat of its own attempt") {
  REQUIRE(
      run(spec("sleep 300 > /dev/null 2>&1 & echo $! > child; echo $PPID > runner")).succeeded());
  const pid_t service = pid_in("child");
  if (GENERATE(false, true)) {
    runner = Runner{data, program_folder()};
    REQUIRE(eventually([&] { return !is_alive(pid_in("runner")); }));
  }
  CHECK(run(spec("", "key", 1)).succeeded());
  CHECK(run(spec("", "another key", 0)).succeeded());
  CHECK(is_alive(service));
  CHECK(run(check_they_are_dead()).succeeded());
}

TEST_CASE_METHOD(Scene, "a script ends when its owner dies or falls silent") {
  SECTION("dies") {
    FileDescriptor owner = submit_bare(spec(long_script));
    const pid_t script = pid_in("script");
    owner = {};
    CHECK(eventually([&] { return !is_alive(script) && !is_alive(pid_in("child")); }));
  }
  SECTION("falls silent") {
    const FileDescriptor owner = submit_bare(spec("exec sleep 300"), 100ms);
    FrameReader answers;
    REQUIRE(answers.receive(owner.get()) == FrameReader::Received::data);
    CHECK(read_exit_frame(answers.next().value_or(Frame{})).cause == Cause::lease_expired);
  }
  SECTION("does neither") {
    runner = Runner{data, program_folder(), 2s};
    CHECK(run(spec("sleep 3")).succeeded());
  }
}

TEST_CASE_METHOD(Scene, "a script waits for the end of an earlier one with its key") {
  const FileDescriptor owner = submit_bare(spec(long_script));
  REQUIRE(is_alive(pid_in("script")));
  CHECK(run(check_they_are_dead()).succeeded());
}

TEST_CASE_METHOD(Scene, "a script does not outlive the attempt when its runner is killed") {
  const ProcessSpec process = spec(long_script);
  auto exit = start(process);
  const pid_t script = pid_in("script");
  ::kill(pid_in("runner"), GENERATE(SIGKILL, SIGTERM));
  CHECK(exit.get().cause == Cause::runner_lost);
  CHECK_FALSE(is_alive(script));
  CHECK_FALSE(is_alive(pid_in("child")));
  CHECK(eventually([&] { return !exists(process.staging_folder); }));
}

TEST_CASE_METHOD(Scene, "the next runner ends what was running when owner and runner were killed") {
  REQUIRE(run(spec("sleep 300 > /dev/null 2>&1 & echo $! > service", "finished")).succeeded());
  FileDescriptor owner = submit_bare(spec(long_script));
  const pid_t script = pid_in("script");
  ::kill(pid_in("runner"), SIGKILL);
  REQUIRE(eventually([&] { return !is_alive(pid_in("runner")); }));
  owner = {};
  if (GENERATE(false, true)) ::kill(script, SIGKILL);  // the group lives on without its leader
  REQUIRE(is_alive(pid_in("child")));

  CHECK(run(check_they_are_dead()).succeeded());
  CHECK(is_alive(pid_in("service")));
  ::kill(pid_in("service"), SIGKILL);
}

TEST_CASE_METHOD(Scene, "a group is not mistaken for an earlier one of its number") {
  const FileDescriptor owner = submit_bare(spec(long_script));
  const pid_t script = pid_in("script");
  const runner::ProcessTable table;
  const std::int64_t now = runner::ticks_now();
  const auto members = table.members({.id = script, .session = pid_in("runner"), .alive_at = now});
  REQUIRE(members.size() == 2);

  const std::int64_t before_its_birth = members.front().started - 1;
  CHECK(table.members({script, pid_in("runner"), before_its_birth}).empty());
  CHECK(table.members({script, ::getsid(0), now}).empty());
}

TEST_CASE_METHOD(Scene, "a copy of the data folder has no claim on running scripts") {
  const FileDescriptor owner = submit_bare(spec(long_script));
  const pid_t script = pid_in("script");
  const Path copy = folder.path() / "copy";
  make_private_folder(copy / "runner");
  copy_file(data / "runner" / "ledger", copy / "runner" / "ledger");
  CHECK(Runner(copy, program_folder()).run(spec(""), {}).succeeded());
  CHECK(is_alive(script));
}

TEST_CASE_METHOD(Scene, "a tenant's runner cannot fill the daemon's memory") {
  const FileDescriptor listener = listen_on((folder.path() / "sales.socket").native());
  auto home = std::async([&] {
    return Runner{data, program_folder(), 1min, folder.path()}.of("sales").home();
  });
  pollfd called{.fd = listener.get(), .events = POLLIN};
  REQUIRE(::poll(&called, 1, 60'000) == 1);
  const FileDescriptor caller{::accept(listener.get(), nullptr, nullptr)};
  send_frame(caller.get(), {"hello", std::string(8 << 20, 'x')});
  CHECK_THROWS_WITH(home.get(), mentions("answer is too long"));
}

TEST_CASE_METHOD(Scene, "many owners and threads share one runner") {
  std::atomic<int> succeeded = 0;
  {
    std::vector<std::jthread> threads(8);
    for (std::jthread& thread : threads) {
      thread = std::jthread{[&] {
        const Runner own{data, program_folder()};
        for (int count = 0; count < 25; ++count) {
          const ProcessSpec process = spec("#!/bin/sh\n", random_uuid());
          succeeded += (count % 2 == 0 ? own : runner).run(process, {}).succeeded() ? 1 : 0;
        }
      }};
    }
  }
  CHECK(succeeded == 200);
}

}  // namespace
}  // namespace tutti
