#include "plugins/ssh/target.hpp"

#include "plugins/sdk/test_kit.hpp"
#include "plugins/ssh/known_hosts.hpp"
#include "tests/support/catch.hpp"

// Nothing here connects to anything.

namespace tutti::ssh {
namespace {

Target target_of(std::string_view fabric_env) {
  return fabric_target(parse_json(fabric_env).as_map(), nullptr);
}

void remember(const KnownHosts& known, const Target& target) {
  known.prepare();
  write_file(known.folder() / KnownHosts::file_of(target), "alias ssh-ed25519 AAAA\n");
}

}  // namespace

TEST_CASE("a host may be written with its user and port") {
  const auto described = [](const std::string& host) {
    return fabric_target({{"host_string", host}, {"user", "u"}, {"port", "23"}}, nullptr)
        .description();
  };
  CHECK(described("Web.test") == "u@web.test:23");
  CHECK(described("me@corp@web.test:22") == "me@corp@web.test");
  CHECK(described("::1") == "u@[::1]:23");
  CHECK(described("[::1]:2222") == "u@[::1]:2222");
}

TEST_CASE("what ssh or a shell could misread is refused") {
  for (const char* host :
       {"-oProxyCommand=x", "a b", "a;b", "$(a)", "../a", "a,b", "%h", "a\n", "u@"}) {
    CHECK_THROWS_WITH(fabric_target({{"host", host}}, nullptr),
                      mentions("not a valid SSH address"));
  }
  CHECK_THROWS_WITH(target_of(R"({"host": "a", "user": "-F x"})"), mentions("valid SSH user"));
  CHECK_THROWS_WITH(target_of(R"({"host": "a:70000"})"),
                    mentions("'70000' is not a valid SSH port"));
  CHECK_THROWS_WITH(target_of(R"({"host": ["a"]})"), "'host' must be text, not a list");
  CHECK_THROWS_WITH(target_of(R"({"host": "a", "connect_timeout": "soon"})"), mentions("seconds"));
  CHECK_THROWS_WITH(target_of("{}"), mentions("fabric_env has no 'host'"));
}

TEST_CASE("a bastion logs in as the host behind it does, unless it says otherwise") {
  const Target target = target_of(R"({
    "host": "inner", "user": "u", "connect_kwargs": {"key_filename": ["/key"]},
    "gateway": {"host": "middle", "bastion": {"host": "v@outer:2", "password": 1234}}})");
  CHECK(target.description() == "u@inner (through u@middle (through v@outer:2))");
  CHECK(target.bastion->key == "/key");
  CHECK(target.bastion->bastion->key.empty());
  CHECK(target.bastion->bastion->password == "1234");
}

TEST_CASE("a key is text, a path on this machine, or a file of the blueprint") {
  TestContext context;
  context.add_resource("keys/id", "-PRIVATE KEY-\r\nbody\r\n\r\n");
  const auto loaded = [&](const std::string& key) {
    Target target{.address = "a", .user = "u", .key = key};
    load_credentials(target, {}, context);
    return target.key;
  };
  CHECK(loaded("-PRIVATE KEY-\nbody") == "-PRIVATE KEY-\nbody\n");
  CHECK(loaded("keys/id") == "-PRIVATE KEY-\nbody\n");
  CHECK(loaded(context.resource("keys/id")) == "-PRIVATE KEY-\nbody\n");
  CHECK_THROWS_WITH(loaded("/no/key"), mentions("/no/key: No such file"));
  CHECK_THROWS_WITH(loaded(""), "cannot log in to u@a: neither a 'key' nor a 'password' is given");
}

TEST_CASE("a host's key is forgotten on one port or on all") {
  const TemporaryFolder data;
  const KnownHosts known{data.path()};
  CHECK(known.forget("a") == 0);
  for (const char* env :
       {R"({"host": "a"})", R"({"host": "a:2"})", R"({"host": "a:3"})",
        R"({"host": "a", "gateway": "b"})", R"({"host": "ab", "gateway": "a"})"}) {
    remember(known, target_of(env));
  }
  CHECK(known.forget("A:2") == 1);
  CHECK(known.forget("a") == 3);
  REQUIRE(known.list().size() == 1);
  const KnownHosts::Entry entry = known.list()[0];
  CHECK(Strings{entry.host, entry.bastion, entry.key_type} == Strings{"ab", "a", "ssh-ed25519"});
}

TEST_CASE("deleting a Compute forgets its keys and not its bastion's") {
  const TemporaryFolder data;
  const KnownHosts known{data.path()};
  TestContext context;
  TestInstance& host =
      context.add_host({{"ip", "private"}, {"agent_config", Map{{"bastion", "gate"}}}});
  const Target floating = target_of(R"({"host": "floating"})");
  for (const Target& target : {agent_target(host), *agent_target(host).bastion, floating}) {
    remember(known, target);
  }
  known.note_use(host, floating);

  known.forget_instance(host);
  REQUIRE(known.list().size() == 1);
  CHECK(known.list()[0].host == "gate");
}

}  // namespace tutti::ssh
