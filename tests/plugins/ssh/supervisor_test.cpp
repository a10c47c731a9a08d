// The host's side, run on this machine under each shell that a host's `sh` may be. What needs a
// real sshd is in tests/e2e/test_remote_*.py.

#include "plugins/ssh/supervisor.hpp"

#include <fmt/format.h>

#include "core/random.hpp"
#include "core/text.hpp"
#include "plugins/ssh/failure.hpp"
#include "plugins/ssh/shell_text.hpp"
#include "tests/support/catch.hpp"

namespace tutti::ssh {
namespace {

namespace fs = std::filesystem;
using Cause = ProcessExit::Cause;

bool eventually(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 6000 && !condition(); ++tries) {
    std::this_thread::sleep_for(Duration{10});
  }
  return condition();
}

bool is_alive(const std::string& pid) {
  try {
    return !contains(read_file(fmt::format("/proc/{}/stat", trim(pid))), ") Z ");
  } catch (const Error&) {
    return false;
  }
}

std::string every_byte(std::size_t size) {
  std::string bytes;
  for (std::size_t index = 0; index < size; ++index) bytes += static_cast<char>(index * 7);
  return bytes;
}

class Host {
 public:
  Host() {
    const Path shell = GENERATE(as<std::string>{}, "/bin/sh", "/bin/bash", "/bin/busybox");
    fs::create_directories(home() / "bin");
    fs::create_symlink(canonical(shell), home() / "bin/sh");
    options.base_folder = home() / "it's a $base";
    options.on_output = [this](Stream stream, std::string_view bytes) {
      (stream == Stream::out ? out : err) += bytes;
    };
  }

  [[nodiscard]] const Path& home() const { return folder_.path(); }
  [[nodiscard]] std::string read(const std::string& name) const { return read_file(home() / name); }

  [[nodiscard]] Supervisor start() const {
    const auto open = [this] {
      return Subprocess{{"/bin/sh", "-c", std::string{entry_command}},
                        {fmt::format("PATH={}/bin:/usr/bin:/bin", home().string())},
                        home()};
    };
    return {open, options};
  }

  std::optional<ProcessExit> run(Supervisor& supervisor, const std::string& script,
                                 std::optional<Duration> timeout = std::nullopt) const {
    supervisor.stage(
        {{"bin/ctx", replace_all(supervisor.ctx_program(), "#!/bin/sh", "#!/usr/bin/env sh")}});
    const std::string path = shell_word((supervisor.folder() / "bin").native());
    return supervisor.run(fmt::format("PATH=$PATH:{}\n{}\n", path, script), answer, timeout);
  }

  ProcessExit run(const std::string& script, std::optional<Duration> timeout = std::nullopt) const {
    Supervisor supervisor = start();
    const std::optional<ProcessExit> exit = run(supervisor, script, timeout);
    INFO(err);
    REQUIRE(exit);
    return exit.value_or(ProcessExit{});
  }

  SupervisorOptions options{.key = random_uuid()};
  Supervisor::Answer answer = [](const Strings& words) {
    return CtxReply{.output = join(words, "|")};
  };
  std::string out;
  std::string err;

 private:
  TemporaryFolder folder_;
};

/// Calls ctx once it has a child, whose pid is then in the file `child`.
constexpr const char* waits_with_a_child = "sleep 100 & echo $! >child; ctx started; wait";

}  // namespace

TEST_CASE("output and status come back exactly, and nothing is left") {
  Host host;
  write_file(host.home() / "bytes", every_byte(300'000));
  CHECK(host.run("cat bytes; printf 'no newline' >&2; exit 3").code == 3);
  CHECK((host.out == every_byte(300'000)));
  CHECK(host.err == "no newline");
  CHECK(fs::is_empty(host.options.base_folder));
}

TEST_CASE("ctx carries any arguments and any reply") {
  Host host;
  const Strings words{"-n",           "",         "it's \"$(a)\" `b` * \\n %s",
                      "two\nlines\n", "\xff\036", std::string(100'000, 'x')};
  std::vector<Strings> calls;
  host.answer = [&](const Strings& arguments) {
    calls.push_back(arguments);
    return CtxReply{4, every_byte(300), "-%s\n"};
  };
  const std::string script = "ctx " + shell_words(words) + "; ctx; echo body | ctx --call";
  CHECK(host.run(script).code == 4);
  CHECK((calls == std::vector<Strings>{words, {}, {"--call", "body\n"}}));
  CHECK(host.out == every_byte(300) + every_byte(300) + every_byte(300));
  CHECK(host.err == "-%s\n-%s\n-%s\n");
}

TEST_CASE("parallel ctx calls in a flood of output each get their own reply") {
  Host host;
  const ProcessExit exit = host.run(R"sh(
    yes | head -n 1000000 &
    for n in 1 2 3 4 5 6 7 8; do [ "$(ctx a long enough call $n)" = "a|long|enough|call|$n" ] && echo $n >>right & done
    wait)sh");
  CHECK(exit.succeeded());
  CHECK(host.read("right").size() == 16);
  CHECK(host.out.size() == 2'000'000);
}

TEST_CASE("downloads of any size land where the caller is") {
  Host host;
  const std::size_t size = GENERATE(0, 40'000, 700'000);
  write_file(host.home() / "source", every_byte(size));
  host.answer = [&](const Strings&) {
    return CtxReply{.downloads = {{.target = "-a folder", .is_folder = true, .mode = 0700},
                                  {"-a folder/copy", false, 0755, host.home() / "source"},
                                  {.target = "it's text", .content = every_byte(size)}}};
  };
  CHECK(host.run("mkdir here; cd here; ctx && test -x './-a folder/copy'").succeeded());
  CHECK((host.read("here/-a folder/copy") == every_byte(size)));
  CHECK((host.read("here/it's text") == every_byte(size)));
}

TEST_CASE("a download that cannot be written fails that ctx call") {
  Host host;
  host.answer = [](const Strings&) {
    return CtxReply{.output = "written", .downloads = {{.target = "file/below"}}};
  };
  CHECK(host.run("touch file; ctx || echo failed $?").succeeded());
  CHECK(host.out == "failed 1\n");
}

TEST_CASE("a stop asks the script to end, then kills its whole group") {
  Host host;
  std::stop_source stop;
  host.options.stop = stop.get_token();
  host.answer = [&](const Strings&) { return stop.request_stop(), CtxReply{}; };
  const ProcessExit exit = host.run(R"(
    trap '' TERM; sleep 100 >/dev/null & echo $! >child
    trap 'echo tidied >note; exit' TERM; ctx started; wait)");
  CHECK(exit.cause == Cause::stopped);
  CHECK(host.read("note") == "tidied\n");
  CHECK(eventually([&] { return !is_alive(host.read("child")); }));
  CHECK(fs::is_empty(host.options.base_folder));
}

TEST_CASE("a script that runs too long is ended") {
  Host host;
  CHECK(host.run("sleep 100", Duration{300}).cause == Cause::timed_out);
}

TEST_CASE("the host ends a script whose owner has fallen silent") {
  Host host;
  host.options.lease = std::chrono::seconds{2};
  host.answer = [&](const Strings&) {
    CHECK(eventually([&] { return !is_alive(host.read("child")); }));
    return CtxReply{};
  };
  Supervisor supervisor = host.start();
  (void)host.run(supervisor, waits_with_a_child);
  CHECK_FALSE(is_alive(host.read("child")));
}

TEST_CASE("a script outlives its lease for as long as that is renewed") {
  Host host;
  host.options.lease = std::chrono::seconds{3};
  CHECK(host.run("sleep 4").succeeded());
}

TEST_CASE("a new attempt first ends an earlier one whose session still looks open") {
  Host host;
  host.answer = [&](const Strings&) {
    CHECK(is_alive(host.read("child")));
    const Supervisor second = host.start();
    CHECK(eventually([&] { return !is_alive(host.read("child")); }));
    return CtxReply{};
  };
  host.options.lease = std::chrono::seconds{600};
  Supervisor first = host.start();
  (void)host.run(first, waits_with_a_child);
  CHECK_FALSE(is_alive(host.read("child")));
}

TEST_CASE("a folder left by a crash does not get another's process killed") {
  Host host;
  Subprocess bystander{{"sh", "-c", "echo $$; exec sleep 100"}, {"PATH=/usr/bin:/bin"}, "/"};
  while (!bystander.output.ends_with('\n')) bystander.exchange(wait_slice);
  const Path stale = Path{host.start().folder()}.replace_extension(trim(bystander.output));
  fs::create_directory(stale);

  CHECK(host.run("true").succeeded());
  CHECK(is_alive(bystander.output));
  CHECK_FALSE(exists(stale));
}

TEST_CASE("a script may signal its own group, clean its folder away, or catch any signal") {
  Host host;
  CHECK(host.run("trap 'echo caught' TERM; kill 0; ctx still here; exit 5").code == 5);
  CHECK(host.run("trap 'exit 6' INT; kill -INT $$; exit 0").code == 6);
  CHECK(host.run(R"(rm -rf "${0%/*}"; exit 7)").code == 7);
  CHECK(host.out == "caught\nstill|here");
}

TEST_CASE("a base folder that cannot be made is reported") {
  Host host;
  host.options.base_folder = "/dev/null/base";
  CHECK_THROWS_WITH(host.start(), mentions("mkdir") && mentions("/dev/null"));
}

}  // namespace tutti::ssh
