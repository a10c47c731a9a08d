#include "storage/store_key.hpp"

#include <cerrno>
#include <optional>

#include <fcntl.h>
#include <sys/file.h>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "storage/accounts.hpp"
#include "storage/audit.hpp"
#include "storage/data_folder.hpp"
#include "storage/postgres/database.hpp"
#include "storage/sqlite/database.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;

Cipher cipher_in(const Path& file) {
  return Cipher{trim(read_file(file))};
}

/// Nothing if `operation` has LOCK_NB, and someone else holds the lock.
FileDescriptor lock(const Path& path, int flags, int operation) {
  FileDescriptor file{::open(path.c_str(), flags | O_RDONLY | O_CLOEXEC, 0600)};
  if (!file) throw system_failure("open " + path.string());
  while (::flock(file.get(), operation) != 0) {
    if (errno == EWOULDBLOCK) return {};
    if (errno != EINTR) throw system_failure("lock " + path.string());
  }
  return file;
}

FileDescriptor lock_key(const Path& folder, int operation) {
  return lock(folder / "key.lock", O_CREAT, operation);
}

/// A known text under the store's key; nothing in a new database.
std::optional<std::string> key_check(sql::Database& database) {
  return database.read(
      [](sql::Transaction& db) { return db.text("SELECT sealed FROM key_check"); });
}

/// Writes `key` to the first free STEM.N, unless one of those holds it already.
Path save_key(const Path& stem, std::string_view key) {
  for (int number = 1;; ++number) {
    Path file = fmt::format("{}.{}", stem.string(), number);
    if (!fs::exists(file)) write_private_file_durably(file, fmt::format("{}\n", key));
    if (trim(read_file(file)) == key) return file;
  }
}

/// Makes the next key the folder's. Earlier backups need the one that it replaces, so that is saved
/// first; gives where, or nothing if there was none.
Path replace_key_file(const Path& folder) {
  const Path file = key_file_in(folder);
  const Path next = next_key_file_in(folder);
  Path saved;
  if (fs::exists(file)) {
    const std::string old{trim(read_file(file))};
    if (old != trim(read_file(next))) saved = save_key(folder / "secret.key.old", old);
  }
  fs::rename(next, file);
  return saved;
}

auto resealing(const Cipher& current, const Cipher& next) {
  return [&](std::string_view blob) {
    const std::optional<std::string> plain = current.try_open(blob);
    return plain ? next.seal(*plain) : std::string{blob};  // A blueprint's archive is not sealed.
  };
}

void record_rotation(sql::Database& database) {
  const AuditScope scope{{.user = first_user,
                          .resource = "key",
                          .operation = "update",
                          .request = "tutti rotate-key"}};
  database.write([](sql::Transaction& /*only the audit entry*/) {});
}

}  // namespace

Path key_file_in(const Path& folder) {
  return folder / "secret.key";
}

Path next_key_file_in(const Path& folder) {
  return folder / "secret.key.new";
}

FileDescriptor lock_folder(const Path& folder) {
  return lock(folder, O_DIRECTORY, LOCK_EX);
}

FileDescriptor hold_key(const Path& folder) {
  return lock_key(folder, LOCK_SH);
}

Cipher unlock_store(const Path& folder, sql::Database& database, const std::string& key) {
  const Path file = key_file_in(folder);
  const std::optional<std::string> check = key_check(database);
  // A rotation that was cut off is completed if it was committed, and else forgotten.
  const Path next = next_key_file_in(folder);
  const bool was_cut_off = check && fs::exists(next);
  if (was_cut_off && cipher_in(next).try_open(*check)) replace_key_file(folder);
  if (key.empty() && !fs::exists(file)) {
    if (check) {
      throw unavailable(fmt::format(
          "the store is encrypted, and its key is missing: restore {} or set TUTTI_SECRET_KEY",
          file.string()));
    }
    write_private_file_durably(file, Cipher::new_key() + "\n");
  }
  const Cipher cipher = key.empty() ? cipher_in(file) : Cipher{key};
  require_key(database, cipher, key.empty() ? file.string() : "TUTTI_SECRET_KEY");
  if (was_cut_off) fs::remove(next);
  return cipher;
}

Cipher shared_cipher(const std::string& key) {
  if (!key.empty()) return Cipher{key};
  throw invalid(
      "a store in PostgreSQL needs TUTTI_SECRET_KEY, the same for every manager; for a new store, "
      "make one with 'openssl rand -hex 32' and save it first");
}

void require_key(sql::Database& database, const Cipher& cipher, std::string_view place) {
  if (!key_check(database)) {
    // Another manager may get there first.
    database.write([&](sql::Transaction& db) {
      db.execute("INSERT INTO key_check SELECT ? WHERE NOT EXISTS (SELECT 1 FROM key_check)",
                 {sql::Blob{cipher.seal("tutti")}});
    });
  }
  if (cipher.try_open(key_check(database).value())) return;
  throw unavailable(
      fmt::format("the key in {} is not the one that this store is encrypted under", place));
}

Path rotate_key(const Path& folder, const std::string& key, const std::string& new_key) {
  const Path file = database_in(folder);
  if (!fs::exists(file)) throw invalid(fmt::format("there is no store in {}", folder.string()));
  const std::string chosen = new_key.empty() ? Cipher::new_key() : new_key;
  const Cipher next{chosen};
  const FileDescriptor one_at_a_time = lock_folder(folder);
  const FileDescriptor alone = lock_key(folder, LOCK_EX | LOCK_NB);
  if (!alone) {
    throw conflict(fmt::format("another process has the store in {} open: stop the daemon first",
                               folder.string()));
  }

  const std::unique_ptr<sql::Database> database = audited(sqlite::open_database(file));
  const bool is_repeat = next.try_open(key_check(*database).value_or("")).has_value();
  const Cipher current = is_repeat ? next : unlock_store(folder, *database, key);
  write_private_file_durably(next_key_file_in(folder), chosen + "\n");
  sqlite::rewrite_blobs(file, resealing(current, next));
  Path old_key_file = replace_key_file(folder);
  record_rotation(*database);
  return old_key_file;
}

Path rotate_shared_key(const std::string& url, const Path& folder, const std::string& key,
                       const std::string& new_key) {
  const Cipher current = shared_cipher(key);
  const Cipher next{new_key};
  const postgres::Address address{url, "tutti rotate-key"};
  const std::unique_ptr<sql::Database> database = audited(postgres::open_database(address));
  const bool is_repeat = next.try_open(key_check(*database).value_or("")).has_value();
  if (!is_repeat) require_key(*database, current, "TUTTI_SECRET_KEY");
  // Not the key file, which may belong to the SQLite store that this one was copied from.
  make_private_folder(folder);
  Path copy = save_key(folder / "postgres.key", new_key);
  if (is_repeat) return copy;
  postgres::rewrite_blobs(address, resealing(current, next));
  record_rotation(*database);
  return copy;
}

}  // namespace tutti
