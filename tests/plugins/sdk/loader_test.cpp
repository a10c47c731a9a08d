#include "plugins/sdk/loader.hpp"

#include "plugins/sdk/stamp_reader.hpp"
#include "tests/support/catch.hpp"

// Real plugins are built and loaded in tests/e2e/test_plugin_sdk.py.

namespace tutti {

TEST_CASE("only the default plugins folder may be missing") {
  Registry registry;
  CHECK_THROWS_WITH(load_plugins("/no/such/folder", registry),
                    "cannot read the plugins folder /no/such/folder: No such file or directory");
  load_plugins(default_plugins_folder(), registry);
  CHECK(registry.plugins().empty());
}

TEST_CASE("each file that is no plugin is refused by name") {
  const TemporaryFolder folder;
  write_file(folder.path() / "README", "not looked at");
  write_file(folder.path() / "empty.so", "");
  std::filesystem::create_symlink("gone", folder.path() / "link.so");
  std::filesystem::create_symlink("/proc/self/exe", folder.path() / "program.so");

  Registry registry;
  CHECK_THROWS_WITH(load_plugins(folder.path(), registry),
                    mentions("empty.so: it is not a shared object\n") &&
                        mentions("link.so: it is not a file\n") &&
                        mentions("program.so: it is not a") && !mentions("README"));
}

TEST_CASE("a file that is cut short is refused wherever the cut is") {
  const std::string program = read_file("/proc/self/exe");
  for (std::size_t size = 0; size < 2000; ++size) {
    REQUIRE_THROWS_WITH(read_stamp(program.substr(0, size)),
                        mentions("cut short") || mentions("not a shared object"));
  }
}

}  // namespace tutti
