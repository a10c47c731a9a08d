#include "storage/backup.hpp"

#include <array>

#include <fmt/format.h>

#include "core/text.hpp"
#include "storage/data_folder.hpp"
#include "storage/postgres/connection.hpp"
#include "storage/sqlite/schema.hpp"
#include "storage/store_key.hpp"

namespace tutti {
namespace {

namespace fs = std::filesystem;
using sqlite::Connection;

constexpr std::size_t max_file_size = std::size_t{256} << 20;

/// The data folder is also the service's home, where blueprints keep and generate login keys.
constexpr std::array packed_folders{"ssh", "work", ".ssh", ".globus"};

Path existing_database_in(const Path& folder) {
  if (fs::exists(database_in(folder))) return database_in(folder);
  throw invalid(
      fmt::format("there is no store in {}; name its folder with --data-dir", folder.string()));
}

/// Empty if there is no such file.
std::string key_from(const Path& file) {
  return fs::exists(file) ? std::string{trim(read_file(file))} : "";
}

bool fits(sql::Transaction& db, const Cipher& cipher) {
  const std::optional<std::string> check = db.text("SELECT sealed FROM key_check");
  return !check || cipher.try_open(*check);
}

/// The key that opening the store would take from its folder. After a rotation that was cut off
/// past its commit, that is not yet in the key file.
std::string key_in(const Path& folder, Connection& store) {
  const std::string next = key_from(next_key_file_in(folder));
  return !next.empty() && fits(store, Cipher{next}) ? next : key_from(key_file_in(folder));
}

bool holds_store(postgres::Connection& db) {
  return !db.text("SELECT CAST(to_regclass('key_check') AS text)").value_or("").empty();
}

StoreSummary summarize(Connection& db) {
  const auto count = [&db](const std::string& table) {
    return static_cast<std::size_t>(db.integer("SELECT count(*) FROM " + table).value_or(0));
  };
  return {.schema = sqlite::schema_version(db),
          .blueprints = count("blueprints"),
          .deployments = count("deployments")};
}

void check_every_page(Connection& db, const Path& file) {
  sqlite::check_database(db, file);
  const std::string verdict = db.text("PRAGMA integrity_check(1)").value_or("");
  if (verdict != "ok") throw sqlite::damaged(file, split(verdict, "\n").back());
}

void add_row(Connection& backup, const Path& name, const char* kind, fs::perms mode,
             const std::string& content) {
  backup.execute(
      "INSERT INTO backup_files VALUES (?, ?, ?, ?)",
      {name.native(), kind, static_cast<unsigned>(mode & fs::perms::all), sql::Blob{content}});
}

void add_key(Connection& backup, const Path& folder) {
  const std::string key = key_in(folder, backup);
  const std::string file = key_file_in(folder).string();
  if (key.empty()) {
    throw invalid(
        fmt::format("--with-key: there is no {}, as the key is in TUTTI_SECRET_KEY", file));
  }
  if (!fits(backup, Cipher{key})) {
    throw invalid(fmt::format(
        "--with-key: the key in {} is not the one that this store is encrypted under", file));
  }
  add_row(backup, "secret.key", "file", fs::perms::owner_read | fs::perms::owner_write, key + "\n");
}

/// Scripts may be at work, so a file can vanish meanwhile. A link is followed only at the top,
/// where it stands for a folder that was moved to another disk.
void add_entry(Connection& backup, const Path& folder, const Path& path, StoreSummary& summary) {
  const Path name = path.lexically_relative(folder);
  std::error_code gone;
  fs::file_status status = fs::symlink_status(path, gone);
  if (fs::is_symlink(status) && !name.has_parent_path()) {
    status = fs::status(path, gone);
    if (gone) {
      summary.left_out.push_back(
          fmt::format("cannot follow {}: {}", path.string(), gone.message()));
      return;
    }
  }
  const char* kind = fs::is_symlink(status) ? "link" : fs::is_directory(status) ? "folder" : "file";
  std::string content;
  if (fs::is_symlink(status)) {
    content = fs::read_symlink(path, gone);
  } else if (fs::is_regular_file(status)) {
    try {
      content = read_file(path, max_file_size);
      ++summary.files;
    } catch (const Error& error) {
      if (fs::exists(path, gone)) summary.left_out.emplace_back(error.what());
      return;
    }
  } else if (!fs::is_directory(status)) {
    return;
  }
  if (gone) return;
  add_row(backup, name, kind, status.permissions(), content);
  if (!fs::is_directory(status)) return;
  std::error_code error;
  for (fs::directory_iterator entry{path, error}, end; !error && entry != end;
       entry.increment(error)) {
    add_entry(backup, folder, entry->path(), summary);
  }
  if (error && fs::exists(path, gone)) {
    summary.left_out.push_back(fmt::format("cannot read {}: {}", path.string(), error.message()));
  }
}

/// The copy that precedes a migration has no files.
bool has_files(Connection& backup) {
  return backup.integer("SELECT 1 FROM sqlite_schema WHERE name = 'backup_files'").has_value();
}

/// Links come last, so that nothing is written through one.
std::size_t write_files(Connection& backup, const Path& folder) {
  std::size_t count = 0;
  backup.for_each(
      "SELECT path, kind, mode, content FROM backup_files WHERE path <> 'secret.key' ORDER BY kind "
      "= 'link', rowid",
      {}, [&](sql::Row& row) {
        const std::string name = row.text();
        const std::string kind = row.text();
        const auto mode = static_cast<fs::perms>(row.integer()) & fs::perms::all;
        const std::optional<Path> path = resolve_inside(folder, name);
        if (!path)
          throw invalid(fmt::format("the backup's file '{}' lies outside the data folder", name));
        if (kind == "link") return fs::create_symlink(row.text(), *path);
        if (kind == "folder") {
          make_private_folder(*path);
          return fs::permissions(*path, mode | fs::perms::owner_all);
        }
        write_private_file_durably(*path, row.bytes());
        fs::permissions(*path, mode);
        ++count;
      });
  return count;
}

/// Throws unless the folder is free for a store.
void require_no_store(const Path& folder) {
  Strings names{"tutti.db", "tutti.db-wal"};
  names.insert(names.end(), packed_folders.begin(), packed_folders.end());
  for (const std::string& name : names) {
    if (!fs::exists(fs::symlink_status(folder / name))) continue;
    throw conflict(
        fmt::format("{} is in the way: stop the daemon, move that store's folder aside, and "
                    "restore into an empty one",
                    (folder / name).string()));
  }
}

}  // namespace

StoreSummary back_up_store(const Path& folder, const Path& file, bool with_key) {
  const Path source = existing_database_in(folder);
  if (fs::exists(fs::symlink_status(file)))
    throw conflict(fmt::format("{} exists already; name a new file", file.string()));
  const FileDescriptor no_rotation = hold_key(folder);
  Connection store{source};
  sqlite::check_database(store, source);
  StoreSummary summary;
  sqlite::copy_database(store, file, [&](Connection& backup) {
    summary = summarize(backup);
    backup.run_script(
        "BEGIN; CREATE TABLE backup_files (path TEXT, kind TEXT, mode INTEGER, content BLOB)");
    if (with_key) add_key(backup, folder);
    for (const char* name : packed_folders) add_entry(backup, folder, folder / name, summary);
    backup.run_script("COMMIT");
  });
  return summary;
}

StoreSummary restore_store(const Path& file, const Path& folder, const std::string& key,
                           bool keep_key) {
  if (!fs::is_regular_file(file)) throw not_found("the backup", file.string());
  require_no_store(folder);
  Connection backup{file};
  check_every_page(backup, file);
  if (sqlite::schema_version(backup) == 0) throw invalid(file.string() + " holds no store");

  std::string chosen = key.empty() ? key_from(key_file_in(folder)) : key;
  if (chosen.empty() && has_files(backup)) {
    chosen = trim(
        backup.text("SELECT content FROM backup_files WHERE path = 'secret.key'").value_or(""));
  }
  if (chosen.empty()) {
    throw invalid(
        "the backup does not hold its key, and without that no deployment, blueprint or secret in "
        "it "
        "can be read: name the old data folder's secret.key with --key, or set TUTTI_SECRET_KEY");
  }
  if (!fits(backup, Cipher{chosen}))
    throw invalid(
        "that key is not the one that the backup is encrypted under; a backup from before a "
        "rotation needs the key of its time, such as secret.key.old.1");

  make_private_folder(folder);
  const FileDescriptor one_at_a_time = lock_folder(folder);
  require_no_store(folder);
  StoreSummary summary = summarize(backup);
  const TemporaryFolder files{folder};
  if (has_files(backup)) summary.files = write_files(backup, files.path());
  // The database comes last, and makes the folder a store.
  sqlite::copy_database(backup, database_in(folder), [&](Connection& copy) {
    copy.run_script("PRAGMA secure_delete = ON; DROP TABLE IF EXISTS backup_files");
    if (key.empty() || keep_key) write_private_file_durably(key_file_in(folder), chosen + "\n");
    for (const char* name : packed_folders) {
      if (fs::exists(files.path() / name)) fs::rename(files.path() / name, folder / name);
    }
  });
  return summary;
}

StoreSummary examine_store(const Path& folder, const std::string& key) {
  const Path file = existing_database_in(folder);
  Connection store{file};
  check_every_page(store, file);
  if (sqlite::schema_version(store) == 0) throw sqlite::damaged(file, "the file is empty");
  const std::string chosen = key.empty() ? key_in(folder, store) : key;
  if (chosen.empty())
    throw unavailable(
        fmt::format("the store's key is missing from {}", key_file_in(folder).string()));
  if (!fits(store, Cipher{chosen}))
    throw unavailable("the key is not the one that this store is encrypted under");
  return summarize(store);
}

std::string examine_shared_store(const std::string& url, const std::string& key) {
  const Cipher cipher = shared_cipher(key);
  const postgres::Address address{url, "tutti doctor"};
  postgres::Connection store{address};
  if (holds_store(store) && !fits(store, cipher))
    throw unavailable("the key is not the one that this store is encrypted under");
  return address.printable();
}

SharedStore find_shared_store(const std::string& url) {
  const postgres::Address address{url, "tutti"};
  postgres::Connection store{address};
  return {address.printable(), holds_store(store)};
}

}  // namespace tutti
