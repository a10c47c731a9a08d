#include "core/json.hpp"
#include "plugins/script/ctx/session.hpp"
#include "plugins/sdk/test_kit.hpp"
#include "tests/plugins/script/support.hpp"
#include "tests/support/catch.hpp"

namespace tutti {
namespace {

using namespace std::chrono_literals;

struct Call {
  TemporaryFolder data;
  TestContext context;
  CtxSession session{context, Runner{data.path(), testing::program_folder()}, "/downloads"};

  /// Words are split at spaces, and `~` is a space within one. A failure gives "STATUS ERRORS".
  std::string ctx(std::string_view line) {
    Strings words = split(line, " ");
    for (std::string& word : words) word = replace_all(word, "~", " ");
    const CtxReply reply = session.answer(words);
    return reply.status == 0 ? reply.output : std::to_string(reply.status) + " " + reply.errors;
  }

  std::string stored() { return to_json(context.instance().stored_runtime_properties()); }
  [[nodiscard]] Outcome verdict() const { return session.verdict().value_or(Outcome::done()); }
};

TEST_CASE_METHOD(Call, "ctx prints values as Python does") {
  context.instance().set_properties(parse_json(R"({"zero": 0, "no": false, "yes": true,
      "disks": [{"size": 4}], "half": 0.5, "a.b": "dotted", "items": 2, "name": "é"})")
                                        .as_map());
  CHECK(ctx("node properties zero").empty());
  CHECK(ctx("node properties no").empty());
  CHECK(ctx("node properties yes") == "True");
  CHECK(ctx("node properties disks") == "[{'size': 4}]");
  CHECK(ctx("node properties disks[0].size") == "4");
  CHECK(ctx("node properties a.b") == "dotted");
  CHECK(ctx("node properties items") == "2");
  CHECK(ctx("node properties get absent fallback") == "fallback");
  CHECK(ctx("-j node properties zero") == "0");
  CHECK(ctx("node properties disks --json-output") == R"([{"size": 4}])");
  CHECK(ctx("-j node properties name") == R"("\u00e9")");
  CHECK(ctx("node properties disks[1]") == "1 ctx: illegal path: disks[1]\n");
  CHECK(ctx("node properties half 1") == "1 ctx: 'ctx node properties' is read-only\n");
}

TEST_CASE_METHOD(Call, "ctx knows the operation and its surroundings") {
  context.operation_info.retry_number = 2;
  context.execution_info.deployment_id = "shop";
  context.execution_info.parameters = {{"delta", 3}};
  CHECK(ctx("type") == "node-instance");
  CHECK(ctx("instance id") == "node_000001");
  CHECK(ctx("operation retry-number") == "2");
  CHECK(ctx("deployment id") == "shop");
  CHECK(ctx("workflow-parameters delta") == "3");
  CHECK(ctx("plugin workdir") == context.work_folder());
  CHECK(contains(ctx("instance host_ip"), "is not on a host"));
  TestInstance& host = context.add_host({{"ip", "192.0.2.1"}});
  CHECK(ctx("instance host_ip") == "192.0.2.1");
  host.set_runtime_properties({{"ip", "192.0.2.2"}});
  CHECK(ctx("instance host_ip") == "192.0.2.2");
}

TEST_CASE_METHOD(Call, "links do not make a downloaded folder endless") {
  context.set_resource_folder(data.path());
  std::filesystem::create_directory(data.path() / "0");
  for (int level = 1; level <= 3; ++level) {
    const Path folder = data.path() / std::to_string(level);
    std::filesystem::create_directory(folder);
    for (int link = 0; link < 100; ++link) {
      create_symlink(Path{".."} / std::to_string(level - 1), folder / std::to_string(link));
    }
  }
  CHECK(ctx("download_directory 1 copy") == "copy");
  CHECK(contains(ctx("download_directory 3 copy"), "at most 100000 entries"));
}

TEST_CASE_METHOD(Call, "ctx explains a wrong call") {
  CHECK(ctx("node propertes") ==
        "1 ctx: 'ctx node' has no 'propertes'; did you mean 'properties'?\n");
  CHECK(ctx("blueprint") == "1 ctx: 'ctx blueprint' needs one of: id\n");
  CHECK(ctx("node id x") == "1 ctx: 'ctx node id' is a string, and takes no more words\n");
  CHECK(contains(ctx("source node id"), "only for a relationship's operation"));
  CHECK(contains(ctx("logger info @{"), "word 3 begins with @, but the rest is not JSON"));
  CHECK(contains(ctx("instance runtime_properties a b c"), "quote a value with spaces"));
  CHECK(ctx("logger info -x").starts_with("2 usage: ctx"));
  CHECK(ctx("-t soon node id").starts_with("2 usage: ctx"));
  CHECK(ctx("-t 5 --timeout=2 node id") == "node");
}

TEST_CASE_METHOD(Call, "a ctx write is stored before it returns") {
  CHECK(ctx("instance runtime-properties text 7").empty());
  CHECK(stored() == R"({"text":"7"})");
  ctx("instance runtime_properties pop text");
  ctx("instance runtime_properties a.b @[1,{}]");
  ctx("instance runtime_properties a.c -5");
  ctx("instance runtime_properties a.b[1].d @null");
  ctx("-- instance runtime_properties a.b[2] -x");
  ctx("--json-arg-prefix % instance runtime_properties keys @me");
  CHECK(stored() == R"({"a":{"b":[1,{"d":null},"-x"],"c":"-5"},"keys":"@me"})");
  CHECK(context.checkpoints().size() == 7);

  CHECK(ctx("instance runtime_properties a.b[9] x") == "1 ctx: illegal path: a.b[9]\n");
  CHECK(ctx("instance runtime_properties keys.below x") == "1 ctx: illegal path: keys.below\n");
  CHECK(ctx("instance runtime_properties pop absent").starts_with("1 "));
  CHECK(context.checkpoints().size() == 7);

  ctx("instance runtime_properties clear");
  ctx(R"(instance runtime_properties update @{"x":1,"y":2})");
  CHECK(ctx("instance runtime_properties keys") == "['x', 'y']");
}

TEST_CASE_METHOD(Call, "a relationship's operation writes to both ends") {
  TestInstance& db = context.add_instance("db");
  context.set_relationship(db);
  CHECK(ctx("type") == "relationship-instance");
  CHECK(ctx("operation relationship") == "source");
  CHECK(ctx("target node id") == "db");
  ctx("target instance runtime_properties client app");
  CHECK(db.stored_runtime_properties().get("client") == "app");
  CHECK(contains(ctx("instance id"), "use 'ctx source instance' or 'ctx target instance'"));
}

TEST_CASE_METHOD(Call, "related instances can be read and not written") {
  TestInstance& db = context.add_instance("db");
  db.set_runtime_properties({{"port", 5432}});
  context.instance().add_relationship("uses", db);
  CHECK(ctx("instance relationships 0 type") == "uses");
  CHECK(ctx("instance relationships 0 target instance runtime_properties port") == "5432");
  CHECK(contains(ctx("instance relationships 0 target instance runtime_properties port 1"),
                 "read-only"));
  CHECK(contains(ctx("instance relationships 1"), "no relationship number 1"));
  CHECK(ctx("capabilities get_all") == "{'db_000001': {'port': 5432}}");
}

TEST_CASE_METHOD(Call, "ctx logs") {
  ctx("logger warn 100%~sure");
  ctx("logger info %s~of~%d%% half @10");
  ctx("logger debug not quoted at all");
  ctx("send-event ready");
  CHECK(context.log_text() == "100% sure\nhalf of 10%\nnot quoted at all\n");
  CHECK(context.logs().front().level == LogLevel::warning);
  CHECK(context.events() == Strings{"ready"});
}

TEST_CASE_METHOD(Call, "a script concludes once") {
  SECTION("with a result") {
    ctx(GENERATE(R"(returns @{"a":1})", R"(returns @{"a":1} @{})",
                 R"(returns @{"value":{"a":1}})"));
    CHECK(to_json(session.outcome_of_success().result) == R"({"a":1})");
    CHECK_FALSE(session.verdict());
  }
  SECTION("with a retry") {
    CHECK(ctx(GENERATE("retry_operation later @2", "retry-operation later 2",
                       R"(retry_operation later @{"retry_after":2})")) == "1 later\n");
    CHECK(verdict().kind == Outcome::Kind::retry);
    CHECK(verdict().delay == 2s);
  }
  SECTION("with an abort") {
    CHECK(ctx("abort_operation no~disk") == "1 no disk\n");
    CHECK(verdict().kind == Outcome::Kind::fatal);
    CHECK(verdict().message == "no disk");
  }
  CHECK(ctx("returns again") == "1 ctx: ctx may only abort or return once\n");
  CHECK(verdict().kind == Outcome::Kind::fatal);
}

TEST_CASE_METHOD(Call, "a read-only session changes nothing") {
  context.add_resource("file", "");
  session.make_read_only();
  for (const char* line : {"instance runtime_properties a b", "logger info hi", "abort_operation",
                           "operation retry", "download_resource file", "instance _store @[]"}) {
    CHECK(contains(ctx(line), "is read-only"));
  }
}

}  // namespace
}  // namespace tutti
