#include "storage/store.hpp"

#include <cerrno>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/file_descriptor.hpp"
#include "core/text.hpp"
#include "storage/sqlite/connection.hpp"
#include "storage/sqlite/database.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;

FileDescriptor lock_folder(const Path& folder) {
  FileDescriptor lock{::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
  if (!lock) throw system_failure("open the data folder " + folder.string());
  while (::flock(lock.get(), LOCK_EX) != 0) {
    if (errno != EINTR) throw system_failure("lock the data folder " + folder.string());
  }
  return lock;
}

std::string key_in(const Path& file, bool in_use) {
  if (!fs::exists(file)) {
    if (in_use) {
      throw unavailable(fmt::format(
          "the store is encrypted, and its key is missing: restore {} or set TUTTI_SECRET_KEY",
          file.string()));
    }
    write_private_file_durably(file, Cipher::new_key() + "\n");
  }
  return std::string{trim(read_file(file))};
}

}  // namespace

Store Store::open(const Path& folder, const std::string& secret_key) {
  make_private_folder(folder);
  const FileDescriptor one_at_a_time = lock_folder(folder);
  const Path file = folder / "tutti.db";
  const Path key_file = folder / "secret.key";
  // SQLite takes an empty file for a new database, but the key is made only after the schema.
  if (fs::exists(key_file) && fs::exists(file) && fs::is_empty(file)) {
    throw sqlite::damaged(file, "the file is empty");
  }
  std::unique_ptr<sql::Database> database = sqlite::open_database(file);

  const std::optional<std::string> check = database->read([](sql::Transaction& transaction) {
    return transaction.text("SELECT sealed FROM key_check");
  });
  const Cipher cipher{secret_key.empty() ? key_in(key_file, check.has_value()) : secret_key};
  if (!check) {
    database->write([&](sql::Transaction& transaction) {
      transaction.execute("INSERT INTO key_check VALUES (?)", {sql::Blob{cipher.seal("tutti")}});
    });
  } else if (!cipher.try_open(*check)) {
    throw unavailable(fmt::format("the key in {} is not the one that this store is encrypted under",
                                  secret_key.empty() ? key_file.string() : "TUTTI_SECRET_KEY"));
  }
  return {std::move(database), cipher};
}

Store::Store(std::unique_ptr<sql::Database> database, const Cipher& cipher,
             FileDescriptor key_in_use)
    : key_in_use_{std::move(key_in_use)},
      database_{audited(std::move(database))},
      cipher_{cipher} {}

Store::~Store() = default;

}  // namespace tutti
