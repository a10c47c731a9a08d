#include "plugins/common/file_policy.hpp"

#include <sys/stat.h>

#include "core/json.hpp"
#include "plugins/common/cloud/host.hpp"
#include "plugins/sdk/test_kit.hpp"
#include "tests/support/catch.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;

struct Machine {
  Machine() {
    for (const char* file : {"data/secret.key", "data/.ssh/key", "data-2/key", "keys/key"}) {
      fs::create_directories((root / file).parent_path());
      write_file(root / file, file);
    }
  }

  std::string read(const std::string& file) { return policy.read(root / file, context, 100); }

  TemporaryFolder folder;
  Path root = folder.path();
  FilePolicy policy{.closed = {root / "data", ""}, .open = {root / "data/.ssh"}};
  TestContext context;
};

}  // namespace

TEST_CASE_METHOD(Machine, "a cloud's configuration file may name one of the daemon's own files") {
  const cloud::Settings settings{
      .lent_to = {"*"},
      .file_policy = policy,
      .read_yaml = [](std::string_view text, const std::string&) { return parse_json(text); }};
  const cloud::Host host{context, settings};
  const std::string named = root / "data/ca.pem";
  write_file(named, "certificate");
  write_file(root / "clouds.json", to_json(Map{{"lab", Map{{"cacert", named}}}}));

  CHECK_THROWS_WITH(host.read(named), Catch::Contains("daemon's own files"));
  REQUIRE(host.config_file(root / "clouds.json"));
  CHECK(host.read(named) == "certificate");
  CHECK_THROWS_WITH(host.read((root / "data/secret.key").string()), Catch::Contains("own files"));
}

TEST_CASE_METHOD(Machine, "a file is judged by where its path leads") {
  fs::create_symlink(root / "data/secret.key", root / "keys/link");
  fs::create_directory_symlink(root / "data", root / "alias");
  for (const char* file : {"data/secret.key", "data/absent", "data", "data/.ssh/../secret.key",
                           "keys/link", "alias/secret.key", "absent/../alias/secret.key"}) {
    CHECK_THROWS_WITH(read(file), mentions("among the daemon's own files"));
  }
  CHECK_THROWS_WITH(read(std::string{"data/new"} + '\0' + "/../../keys/key"), mentions("NUL"));
  CHECK(read("alias/.ssh/key") == "data/.ssh/key");
  CHECK(read("data-2/key") == "data-2/key");
}

TEST_CASE_METHOD(Machine, "only a regular file of a fit size is read") {
  REQUIRE(::mkfifo((root / "pipe").c_str(), 0600) == 0);
  write_file(root / "large", std::string(101, 'x'));
  CHECK_THROWS_WITH(read("pipe"), mentions("pipe is not a regular file"));
  CHECK_THROWS_WITH(read("keys"), mentions("keys is not a regular file"));
  CHECK_THROWS_WITH(read("large"), mentions("large is larger than the limit"));
}

}  // namespace tutti
