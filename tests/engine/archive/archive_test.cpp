// Archives made by other tools, hostile ones too, are in tests/e2e/test_archives.py.

#include "engine/archive/archive.hpp"

#include <sys/stat.h>

#include "engine/archive/rules.hpp"
#include "tests/support/catch.hpp"

using namespace tutti;
namespace fs = std::filesystem;

namespace {

void put(const Path& file, std::string_view content = "text", unsigned mode = 0644) {
  fs::create_directories(file.parent_path());
  write_file(file, content, mode);
}

std::vector<std::string> names_under(const Path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator{folder}) {
    names.push_back(entry.path().lexically_relative(folder));
  }
  std::sort(names.begin(), names.end());
  return names;
}

struct Folders {
  TemporaryFolder scratch;
  TemporaryFolder unpacked;
  Path source = scratch.path() / "shop";
  Path copy = unpacked.path();
};

}  // namespace

TEST_CASE_METHOD(Folders, "a folder comes back with its names, bytes and run bits") {
  const std::string long_name(200, 'n');
  const Path name = GENERATE_COPY(as<std::string>{}, "créer ça.sh", "e\u0301", "\xe9", long_name);
  put(source / "scripts" / name, "#!/bin/sh", 0700);
  put(source / "scripts/empty", "", 0600);

  const std::string bytes = pack_folder(source);
  CHECK(archive_type(bytes) == "tar.gz");
  unpack_archive(bytes, copy);
  CHECK(names_under(copy) == names_under(source));
  CHECK(read_file(copy / "scripts" / name) == "#!/bin/sh");
  CHECK(::access((copy / "scripts" / name).c_str(), X_OK) == 0);
  CHECK(::access((copy / "scripts/empty").c_str(), X_OK) != 0);
}

TEST_CASE_METHOD(Folders, "only content decides the bytes of an archive") {
  for (const char* name : {"a", "b", "c/d"}) put(source / name);
  for (const char* name : {"c/d", "b", "a", ".git/HEAD", "c/.DS_Store", "data/store"}) {
    put(copy / name, "text", 0600);
    fs::last_write_time(copy / name, fs::file_time_type::clock::now() - std::chrono::hours{1});
  }
  REQUIRE(::mkfifo((copy / "pipe").c_str(), 0600) == 0);
  const std::string bytes = pack_folder(source);
  const auto holds_a_store = [](const Path& folder) { return fs::exists(folder / "store"); };
  CHECK(pack_folder(copy, holds_a_store) == bytes);
  CHECK(pack_folder(copy / "", holds_a_store) == bytes);
  put(source / "a", "other");
  CHECK(pack_folder(source) != bytes);
}

TEST_CASE_METHOD(Folders, "a link out of the folder is packed as what it names") {
  put(scratch.path() / "common/types.yaml", "shared");
  put(source / "scripts/run.sh", "own");
  fs::create_symlink("../common/types.yaml", source / "types.yaml");
  fs::create_symlink("../common", source / "common");
  fs::create_symlink(source / "scripts/run.sh", source / "start.sh");
  fs::create_symlink("missing", source / "dangling");
  fs::create_symlink("..", source / "parent");
  fs::create_symlink(".", scratch.path() / "common/loop");

  unpack_archive(pack_folder(source), copy);
  CHECK(names_under(copy) == std::vector<std::string>{"common", "common/types.yaml", "scripts",
                                                      "scripts/run.sh", "start.sh", "types.yaml"});
  CHECK_FALSE(fs::is_symlink(copy / "types.yaml"));
  CHECK(read_file(copy / "types.yaml") == "shared");
  CHECK(fs::read_symlink(copy / "start.sh") == "scripts/run.sh");
}

TEST_CASE_METHOD(Folders, "a folder past the limit is refused by name") {
  put(source / "disk.img");
  fs::resize_file(source / "disk.img", max_unpacked_size + 1);  // Sparse.
  CHECK_THROWS_WITH(pack_folder(source), mentions("shop holds more than the limit of 1024 MiB"));
  CHECK_THROWS_WITH(pack_folder(source / "missing"), mentions("No such file"));
}

TEST_CASE_METHOD(Folders, "the main file is the one named, the usual one or the only one") {
  CHECK_THROWS_WITH(find_main_file(copy), mentions("no YAML file"));
  put(copy / "shop.yml");
  put(copy / ".hidden.yaml");
  CHECK(find_main_file(copy) == copy / "shop.yml");
  put(copy / "inputs.yaml");
  CHECK_THROWS_WITH(find_main_file(copy), mentions("its top level has inputs.yaml, shop.yml"));
  CHECK_THROWS_WITH(find_main_file(copy, "shop.yaml"), mentions("did you mean 'shop.yml'?"));
  put(copy / "blueprint.yaml");
  CHECK(find_main_file(copy) == copy / "blueprint.yaml");
  CHECK(find_main_file(copy, "./shop.yml") == copy / "shop.yml");
  CHECK_THROWS_WITH(find_main_file(copy, "a/../../b.yaml"), mentions("outside the blueprint"));
  CHECK_THROWS_WITH(find_main_file(copy, copy / "shop.yml"), mentions("outside the blueprint"));
}
