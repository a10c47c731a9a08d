#include <algorithm>

#include "core/error.hpp"
#include "plugins/common/cloud/logins.hpp"
#include "plugins/common/cloud/requests.hpp"
#include "plugins/common/cloud/resource.hpp"
#include "plugins/common/urls.hpp"
#include "plugins/sdk/test_kit.hpp"
#include "tests/plugins/common/canned_server.hpp"
#include "tests/support/catch.hpp"

namespace tutti::cloud {
namespace {

using namespace std::chrono_literals;
using Kind = Outcome::Kind;

struct Sky {
  List things;
  int requests = 0;
  bool lose_reply = false;
  bool land_late = false;
  List in_flight;
  Duration settling_time{};
  bool ready = true;
  Resource::Adoption adoption = Resource::Adoption::never;
};

class Thing final : public Resource {
 public:
  Thing(Attempt& attempt, Sky& sky) : attempt_{attempt}, sky_{sky} {}

  std::string name() override { return "thing"; }
  Adoption adoption() override { return sky_.adoption; }
  Duration settling_time() override { return sky_.settling_time; }
  bool is_ready(const Value& /*object*/) override { return sky_.ready; }
  void record(const Value& object, bool /*adopted*/) override { set_id(object["id"]); }
  void forget() override { set_id(std::nullopt); }
  void send_delete(const Value& object) override { std::erase(sky_.things, object); }
  List find_marked(const std::string& mark) override { return with("mark", mark); }
  std::optional<Value> find_existing() override { return first(sky_.things); }

  std::optional<Value> read() override {
    return first(with("id", attempt_.context.instance().runtime_properties().get("id")));
  }

  Value send_create(const std::string& mark) override {
    Value thing = Map{{"id", ++sky_.requests}, {"mark", mark}};
    ++attempt_.possible_changes;
    (std::exchange(sky_.land_late, false) ? sky_.in_flight : sky_.things).push_back(thing);
    if (std::exchange(sky_.lose_reply, false)) attempt_.back_off("no reply", 1min);
    return thing;
  }

 private:
  static std::optional<Value> first(const List& found) {
    return found.empty() ? std::nullopt : std::optional{found.front()};
  }
  List with(std::string_view key, const Value& value) const {
    List found = sky_.things;
    std::erase_if(found, [&](const Value& thing) { return thing[key] != value; });
    return found;
  }
  void set_id(std::optional<Value> id) {
    attempt_.context.instance().change_runtime_property({"id"}, std::move(id));
  }

  Attempt& attempt_;
  Sky& sky_;
};

struct Rig {
  Outcome run(const std::function<void(Attempt&)>& operation) {
    return context.run(action(settings, operation));
  }
  Kind on_thing(auto operation) {
    return run([&](Attempt& attempt) {
             Thing thing{attempt, sky};
             operation(attempt, thing);
           })
        .kind;
  }
  Outcome call(const std::string& method, const std::string& url) {
    return run([&](Attempt& attempt) { status = send(attempt, {}, {method, url}).status; });
  }

  Settings settings;
  TestContext context;
  Sky sky;
  int status = 0;
};

TEST_CASE_METHOD(Rig, "a create whose reply is lost is found again by its mark") {
  sky.lose_reply = true;
  CHECK(on_thing(create) == Kind::pending);
  CHECK(on_thing(create) == Kind::done);
  CHECK(sky.requests == 1);
  CHECK(on_thing(destroy) == Kind::done);
  CHECK(sky.things.empty());
  CHECK(context.instance().runtime_properties().empty());
}

TEST_CASE_METHOD(Rig, "a delete removes what a request made after it had been given up") {
  sky.lose_reply = sky.land_late = true;
  CHECK(on_thing(create) == Kind::pending);
  CHECK(on_thing(create) == Kind::done);
  sky.things.push_back(sky.in_flight.at(0));
  CHECK(on_thing(destroy) == Kind::pending);
  CHECK(on_thing(destroy) == Kind::done);
  CHECK(sky.things.empty());
}

TEST_CASE_METHOD(Rig,
                 "a request gets its time to land from the first search, however long it hung") {
  sky.lose_reply = sky.land_late = true;
  CHECK(on_thing(create) == Kind::pending);
  std::this_thread::sleep_for(5ms);
  sky.settling_time = 1h;
  const Time searched = current_time();
  CHECK(on_thing(create) == Kind::pending);
  CHECK(sky.requests == 1);
  const Value& ledger = context.instance().runtime_properties().at("_resource");
  CHECK(Time{Duration{ledger["missed_at"].as_integer()}} >= searched);
}

TEST_CASE_METHOD(
    Rig, "what vanishes while it is awaited fails the create, and a resume makes it again") {
  sky.ready = false;
  CHECK(on_thing(create) == Kind::pending);
  sky.things.clear();
  CHECK(on_thing(create) == Kind::fatal);
  sky.ready = true;
  CHECK(on_thing(create) == Kind::done);
  CHECK(sky.things.size() == 1);
}

TEST_CASE_METHOD(Rig, "what was adopted is kept, even once the blueprint says otherwise") {
  sky.adoption = Resource::Adoption::always;
  CHECK(on_thing(create) == Kind::fatal);
  sky.things.emplace_back(Map{{"id", 7}});
  CHECK(on_thing(create) == Kind::done);
  sky.adoption = Resource::Adoption::never;
  CHECK(on_thing(destroy) == Kind::done);
  CHECK(sky.things.size() == 1);
}

TEST_CASE_METHOD(Rig, "what was made for want of one to adopt is deleted") {
  sky.adoption = Resource::Adoption::if_present;
  sky.lose_reply = true;
  CHECK(on_thing(create) == Kind::pending);
  CHECK(on_thing(create) == Kind::done);
  CHECK(on_thing(destroy) == Kind::done);
  CHECK(sky.things.empty());
}

TEST_CASE_METHOD(Rig, "a step runs once, and a wait ends with its patience") {
  int steps = 0;
  Duration patience = 1h;
  const auto operation = [&](Attempt& attempt) {
    CHECK(attempt.once("step", [&] { return ++steps; }) == 1);
    attempt.wait_for("rain", {.patience = patience});
  };
  CHECK(run(operation).delay == 100ms);
  patience = -1h;
  const Outcome last = run(operation);
  CHECK(last.kind == Kind::fatal);
  CHECK(last.message.ends_with("for rain"));
}

TEST_CASE_METHOD(Rig, "a GET is repeated after a failure, and a POST only after throttling") {
  CannedServer server{{reply_with(500, ""), reply_with(200, ""), reply_with(429, ""),
                       reply_with(500, "ouch"), reply_with(429, "", "Retry-After: 7")}};
  CHECK(call("GET", server.url()).kind == Kind::done);
  CHECK(status == 200);
  const Outcome failing = call("POST", server.url());
  CHECK(failing.kind == Kind::pending);
  CHECK(failing.message == "POST " + server.url() + " answered 500: ouch");
  CHECK(call("GET", server.url()).delay == 7s);
  CHECK(server.stop().size() == 5);
}

TEST_CASE_METHOD(Rig, "a login is shared, hidden, and renewed after a 401") {
  int logins = 0;
  const auto operation = [&](Attempt& attempt) {
    SharedLogin login{attempt, "me", [&] { return Login{fmt::format("token-{}", ++logins)}; }};
    status = login
                 .send([&](const Login& used) {
                   attempt.context.log(LogLevel::info, used.token);
                   return HttpReply{.status = used.token == "token-1" ? 401 : 200};
                 })
                 .status;
  };
  run(operation);
  run(operation);
  CHECK(status == 200);
  CHECK(logins == 2);
  CHECK(context.log_text().find("token-") == std::string::npos);
}

TEST_CASE_METHOD(Rig, "the host's files are only for the tenants that they are lent to") {
  const TemporaryFolder folder;
  const std::string key = (folder.path() / "key").string();
  write_file(key, "secret");
  const auto read = [&](Attempt& attempt) { static_cast<void>(attempt.host.readable(key)); };
  CHECK(run(read).message.find("--lend-credentials-to") != std::string::npos);
  CHECK(Host{context, settings}.writable(key).string().starts_with(context.work_folder().string()));
  CHECK_THROWS_AS(Host(context, settings).writable("../../key"), Error);
  CHECK(Host{context, settings}.variable("PATH").empty());
  settings.lent_to = {context.execution_info.tenant};
  CHECK(run(read).kind == Kind::done);
}

TEST_CASE("a URL is judged by its real host") {
  CHECK(is_loopback_url("http://127.0.0.2:80/"));
  CHECK_FALSE(is_loopback_url("http://127.0.0.1@cloud.invalid/"));
  CHECK_FALSE(is_loopback_url("http://127.0.0.1.invalid/"));
  CHECK(url_origin(resolve_url("https://A.invalid/x/y", "../z")) == "https://a.invalid:443");
}

}  // namespace
}  // namespace tutti::cloud
