#include "core/files.hpp"

#include "tests/support/catch.hpp"

using namespace tutti;
namespace fs = std::filesystem;

TEST_CASE("a confined path never leaves its root") {
  const TemporaryFolder folder;
  const Path root = fs::canonical(folder.path()) / "root";
  fs::create_directories(root / "scripts");
  fs::create_directory_symlink(folder.path(), root / "out");

  CHECK(resolve_inside(root, "scripts/../a.sh") == root / "a.sh");
  const Path escape = GENERATE("../root2/a", "/etc/hostname", "out/a", "missing/../out/a");
  CHECK_FALSE(resolve_inside(root, escape));
}

TEST_CASE("a file past the limit is refused by name") {
  const TemporaryFolder folder;
  const Path file = folder.path() / "key";
  write_private_file_durably(file, "12345");
  CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(read_file(file, 5) == "12345");
  CHECK_THROWS_WITH(read_file(file, 4), mentions("key is larger than the limit of 4 bytes"));
}
