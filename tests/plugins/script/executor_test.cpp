#include <cstdlib>

#include "core/json.hpp"
#include "plugins/sdk/test_kit.hpp"
#include "tests/plugins/script/support.hpp"
#include "tests/support/catch.hpp"

namespace tutti {
namespace {

using Kind = Outcome::Kind;

struct Operation {
  TemporaryFolder folder;
  TestContext context;
  ScriptSettings settings{.data_folder = folder.path() / "data",
                          .program_folder = testing::program_folder()};

  Outcome run_with(Map inputs) {
    context.set_inputs(std::move(inputs));
    return context.run(script_plugin(settings), "script_runner.tasks.run");
  }

  /// Runs in `folder`, unless the inputs hold `process`.
  Outcome run(std::string_view script, Map inputs = {}) {
    context.add_resource("scripts/run.sh", script);
    inputs.set("script_path", "scripts/run.sh");
    if (!inputs.contains("process")) inputs.set("process", Map{{"cwd", folder.path().string()}});
    return run_with(std::move(inputs));
  }
};

TEST_CASE_METHOD(Operation, "inputs are variables, and never shell text") {
  ::setenv("TUTTI_PASSWORD", "hunter2", 1);
  ::setenv("INHERITED", "yes", 1);
  const Outcome outcome =
      run(R"(echo "$text|$half|$flag|$none|$map|$INHERITED|${TUTTI_PASSWORD-}|${process-}"; ls)",
          parse_json(R"json({"text": "$(touch x); '`\"", "half": 0.5, "flag": true, "none": null,
                         "map": {"a": [1, null, "é"]}})json")
              .as_map());
  CHECK(outcome.kind == Kind::done);
  CHECK(context.log_text() ==
        "<out> $(touch x); '`\"|0.5|true|None|{\"a\": [1, null, \"\\u00e9\"]}|yes||\n<out> data\n");
}

TEST_CASE_METHOD(Operation, "what no script can be given is refused by name") {
  const auto refusal = [&](Map inputs) {
    const Outcome outcome = run("", std::move(inputs));
    CHECK(outcome.kind == Kind::fatal);
    return outcome.message;
  };
  CHECK(refusal({{"blob", std::string{"a\0b", 3}}}) ==
        "'blob' cannot be an environment variable: its value holds a NUL character");
  CHECK(run("", {{"big", std::string(131067, 'x')}}).kind == Kind::done);
  CHECK(contains(refusal({{"big", std::string(131068, 'x')}}), "'big' cannot be"));
  CHECK(refusal({{"process", Map{{"env", "x"}}}}) == "process.env must be a map, not a string");
  CHECK(contains(refusal({{"process", Map{{"ctx_proxy_type", "zmq"}}}}), "not 'zmq'"));
  CHECK(contains(refusal({{"script_source", "ls"}}), "exactly one of"));
  CHECK(run_with({{"script_path", "absent.sh"}}).kind == Kind::fatal);
}

TEST_CASE_METHOD(Operation, "a script is copied alone, whatever its line ends and mode") {
  context.add_resource("scripts/sibling", "");
  CHECK(run("\xEF\xBB\xBF#!/bin/bash\r\nset -e\r\nls \"${0%/*}\"\r\n").kind == Kind::done);
  CHECK(run("#!/bin/sh\n\n\nprintf 'a\r\nb' | wc -c\n").kind == Kind::done);
  CHECK(context.log_text() == "<out> run.sh\n<out> 4\n");
}

TEST_CASE_METHOD(Operation, "process options shape the command") {
  const Value process =
      parse_json(R"({"cwd": "/", "args": ["'a b'", 7], "command_prefix": "bash -u",
      "env": {"colour": "env"}, "stderr_to_stdout": true, "ctx_proxy_type": "none"})");
  run(R"(echo "$PWD|$1|$2|$colour|${BASH+bash}|${CTX_SOCKET_URL-none}" >&2)",
      {{"colour", "input"}, {"process", process}});
  CHECK(context.log_text() == "<out> /|a b|7|env|bash|none\n");
}

TEST_CASE_METHOD(Operation, "a failure gives the status and the last lines") {
  const Outcome outcome = run("seq 12; exit 3");
  CHECK(outcome.kind == Kind::failed);
  CHECK(outcome.message ==
        "scripts/run.sh exited with status 3; its last lines:\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12");
  CHECK(run("echo hush; exit 1", {{"process", Map{{"log_stdout", false}}}}).message ==
        "scripts/run.sh exited with status 1");
  CHECK_FALSE(contains(context.log_text(), "hush"));
}

TEST_CASE_METHOD(Operation, "binary output becomes text") {
  run(R"(printf 'a\0\377b')");
  CHECK(context.log_text() == "<out> a\uFFFD\uFFFDb\n");
}

TEST_CASE_METHOD(Operation, "what a script tells ctx outweighs its status") {
  CHECK(run("ctx abort_operation; exit 0").kind == Kind::fatal);
  CHECK(run("set -e; ctx retry_operation; echo not reached").kind == Kind::retry);
  CHECK(run("ctx returns @7").result == 7);
  CHECK(run("ctx node nothing; ctx -x; [ $? = 2 ]").kind == Kind::done);
  CHECK(run(". ctx-sh; ctx node nothing; echo not reached").kind == Kind::failed);
  CHECK_FALSE(contains(context.log_text(), "not reached"));
}

TEST_CASE_METHOD(Operation, "ctx answers this attempt's script alone") {
  run(R"sh(echo "$CTX_SOCKET_URL" > url; ctx --socket-url "${CTX_SOCKET_URL%?}-" node id)sh");
  run(R"sh(ctx --socket-url "$(cat url)" node id)sh");
  CHECK(context.log_text() ==
        "<err> ctx: the socket URL is not this operation's\n<err> ctx: the operation has ended\n");
}

TEST_CASE_METHOD(Operation, "calls to ctx may come at once") {
  run("for n in $(seq 30); do ctx instance runtime_properties key$n $n & done; wait");
  CHECK(context.instance().stored_runtime_properties().size() == 30);
}

TEST_CASE_METHOD(Operation, "downloads land where the script is") {
  const std::string large(1 << 20, '\xFF');
  context.add_resource("files/deep/large", large);
  const Outcome outcome = run(R"sh(set -e; mkdir here; cd here
      ctx download-resource files/deep/large copy; echo
      ctx download-directory files/ new/tree; echo
      path=$(ctx download-resource files/deep/large); echo "${path##*/}"; rm -r "${path%/*}"
      ! ctx download-resource files/deep/large absent/copy 2>&1
      ! ctx download-resource ../outside 2> /dev/null || exit 1
      ctx download-resource files 2>&1)sh");
  CHECK(context.log_text() ==
        "<out> copy\n<out> new/tree\n<out> large\n"
        "<out> ctx: cannot write absent/copy: No such file or directory\n"
        "<out> ctx: the blueprint's file 'files' was not found\n");
  CHECK(outcome.kind == Kind::failed);
  CHECK((read_file(folder.path() / "here/copy") == large));
  CHECK((read_file(folder.path() / "here/new/tree/deep/large") == large));
}

TEST_CASE_METHOD(Operation, "inline source is Python only if it reads as Python") {
  for (const char* source :
       {"  a=1\n  echo shell\n", "\n#!/bin/bash\necho ${BASH+shell}\n", "f() { echo shell; }\nf\n",
        "  if True:\n    print('python')\n", "#!/usr/bin/env python\nprint('python')"}) {
    CHECK(run_with({{"script_source", source}}).kind == Kind::done);
  }
  CHECK(context.log_text() ==
        "<out> shell\n<out> shell\n<out> shell\n<out> python\n<out> python\n");
}

TEST_CASE_METHOD(Operation, "a daemon runs no file from outside the blueprint") {
  write_file(folder.path() / "outside.sh", "ctx returns ran");
  const Map inputs{{"script_path", "file://" + (folder.path() / "outside.sh").string()}};
  CHECK(run_with(inputs).result == "ran");
  settings.fetch_policy.emplace();
  CHECK(contains(run_with(inputs).message, "is outside the blueprint"));
}

TEST_CASE_METHOD(Operation, "a script for another host never runs here") {
  const auto [executor, properties, place] = GENERATE(table<std::string, std::string, std::string>({
      {"central_deployment_agent", R"({"ip": "192.0.2.1"})", "here"},
      {"auto", R"({"ip": "127.0.0.9"})", "here"},
      {"auto", R"({"ip": "::1", "agent_config": {"user": ""}})", "here"},
      {"host_agent", R"({"ip": "192.0.2.1", "agent_config": {"install_method": "local"}})", "here"},
      {"auto", R"({"ip": "localhost", "agent_config": {"user": "me"}})", "there"},
      {"auto", R"({"ip": "localhost", "cloudify_agent": {"user": "me"}})", "there"},
      {"auto", R"({"ip": "127.example.com"})", "there"},
      {"host_agent", R"({"ip": "192.0.2.1"})", "there"},
      {"auto", "{}", "there"},
  }));
  CAPTURE(executor, properties);
  context.operation_info.executor = executor;
  context.add_host(parse_json(properties).as_map());
  CHECK(run("ctx returns here").kind == (place == "here" ? Kind::done : Kind::fatal));
  settings.run_on_host = [](OperationContext&) { return Outcome::done("there"); };
  CHECK(run("ctx returns here").result == place);
}

}  // namespace
}  // namespace tutti
