#include "storage/sqlite/schema.hpp"

#include <fcntl.h>

#include <fmt/format.h>

#include "core/file_descriptor.hpp"
#include "core/log.hpp"
#include "core/text.hpp"

namespace tutti::sqlite {
namespace {

constexpr std::int64_t application_id = 0x54757474;  // "Tutt"

/// Reading every page of a larger database would slow each start. Damage to it is reported by the
/// first query that meets it.
constexpr std::uintmax_t largest_fully_checked = 32 << 20;

void flush(const Path& path) {
  const FileDescriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  if (!file || ::fsync(file.get()) != 0) throw system_failure("write " + path.string());
}

}  // namespace

std::size_t schema_version(Connection& connection) {
  return static_cast<std::size_t>(connection.integer("PRAGMA user_version").value_or(0));
}

void copy_database(Connection& connection, const Path& target,
                   const std::function<void(Connection&)>& finish) {
  const Path folder = std::filesystem::absolute(target).parent_path();
  const TemporaryFolder drafts{folder};
  const Path draft = drafts.path() / "copy";
  write_file(draft, "", 0600);
  connection.execute("VACUUM INTO ?", {draft.native()});
  if (finish) {
    Connection copy{draft};
    finish(copy);
  }
  flush(draft);
  if (::rename(draft.c_str(), target.c_str()) != 0)
    throw system_failure("write " + target.string());
  flush(folder);
}

void create_database(const Path& file) {
  // It gets its name once it is whole, so it needs no journal and only one flush. The name is
  // flushed with that of the log, by the first commit.
  const Path draft = file.string() + ".new";
  write_file(draft, "", 0600);
  {
    Connection connection{draft};
    connection.run_script("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    migrate(connection, draft);
    connection.run_script("PRAGMA journal_mode = WAL");
    connection.fold_log_on_close();
  }
  flush(draft);
  std::filesystem::remove(file.string() + "-wal");  // A deleted database's would be replayed.
  if (::rename(draft.c_str(), file.c_str()) != 0) throw system_failure("write " + file.string());
}

void check_database(Connection& connection, const Path& file) {
  const bool empty = connection.integer("SELECT count(*) FROM sqlite_schema") == 0;
  if (!empty && connection.integer("PRAGMA application_id") != application_id) {
    throw unavailable(fmt::format("{} is not a Tutti database", file.string()));
  }
  sql::require_known_schema(schema_version(connection), file.string());
  if (std::filesystem::file_size(file) > largest_fully_checked) return;
  const std::string verdict = connection.text("PRAGMA quick_check(1)").value_or("");
  if (verdict != "ok") throw damaged(file, split(verdict, "\n").back());
}

void migrate(Connection& connection, const Path& file, const std::vector<std::string>& migrations) {
  const std::size_t latest = migrations.size();
  const std::size_t found = schema_version(connection);
  if (found == latest) return;
  if (found > 0) {
    const Path backup = file.parent_path() / "backups" / fmt::format("schema-{}.db", found);
    make_private_folder(backup.parent_path());
    copy_database(connection, backup);
    log(LogLevel::warning,
        fmt::format("migrating the store from schema {} to {}; {} holds it as it was", found,
                    latest, backup.string()));
  }
  connection.execute("BEGIN IMMEDIATE");
  for (std::size_t applied = schema_version(connection); applied < latest; ++applied) {
    connection.run_script(migrations[applied]);
  }
  connection.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                                    application_id, latest));
}

}  // namespace tutti::sqlite
