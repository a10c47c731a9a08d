#include "storage/sqlite/database.hpp"

#include <mutex>
#include <utility>
#include <vector>

#include <sqlite3.h>

#include "storage/sql/write_queue.hpp"
#include "storage/sqlite/connection.hpp"
#include "storage/sqlite/schema.hpp"

namespace tutti::sqlite {
namespace {

constexpr std::size_t max_idle_readers = 32;
/// The others give up their caches, of 2 MB each.
constexpr std::size_t max_warm_readers = 2;

/// Writes share one connection. Each reader has one to itself, and waits for nobody.
class Database final : public sql::Database, private sql::Writer {
 public:
  explicit Database(const Path& file) : file_{file}, writer_{file} {
    check_database(writer_, file);
    writer_.run_script(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
        "PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 8388608");
    migrate(writer_, file);
    writer_.fold_log_on_close();
  }

  void run_read(const Work& work) override {
    // An exception closes the connection, and its transaction with it.
    std::unique_ptr<Connection> reader = take_reader();
    reader->execute("BEGIN");
    work(*reader);
    reader->execute("COMMIT");
    put_back(std::move(reader));
  }

  void run_write(const Work& work) override { writes_.run(work); }

  void listen(std::function<void()> listener) override {
    const std::scoped_lock lock{listener_mutex_};
    listener_ = std::move(listener);
  }

  void drop_caches() override {
    const std::scoped_lock lock{readers_mutex_};
    readers_.clear();
  }

 private:
  sql::Transaction& begin() override {
    writer_.execute("BEGIN IMMEDIATE");
    return writer_;
  }

  void commit() override {
    writer_.execute("COMMIT");
    const std::scoped_lock lock{listener_mutex_};
    if (listener_) listener_();
  }

  void roll_back() noexcept override { writer_.roll_back(); }
  [[nodiscard]] bool in_transaction() const override { return writer_.in_transaction(); }

  std::unique_ptr<Connection> take_reader() {
    if (const std::scoped_lock lock{readers_mutex_}; !readers_.empty()) {
      std::unique_ptr<Connection> reader = std::move(readers_.back());
      readers_.pop_back();
      return reader;
    }
    auto reader = std::make_unique<Connection>(file_);
    reader->run_script("PRAGMA query_only = ON; PRAGMA temp_store = MEMORY");
    return reader;
  }

  void put_back(std::unique_ptr<Connection> reader) {
    const std::scoped_lock lock{readers_mutex_};
    if (readers_.size() == max_idle_readers) return;
    readers_.push_back(std::move(reader));
    if (readers_.size() <= max_warm_readers) return;
    readers_[readers_.size() - max_warm_readers - 1]->execute("PRAGMA shrink_memory");
  }

  Path file_;
  Connection writer_;  ///< It closes last, and folds the log in.
  sql::WriteQueue writes_{*this};

  std::mutex listener_mutex_;
  std::function<void()> listener_;

  std::mutex readers_mutex_;
  std::vector<std::unique_ptr<Connection>> readers_;  ///< The last one is taken first.
};

}  // namespace

std::unique_ptr<sql::Database> open_database(const Path& file) {
  // Counting memory takes one lock for each allocation of every connection.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  if (!std::filesystem::exists(file)) create_database(file);
  return std::make_unique<Database>(file);
}

void rewrite_blobs(const Path& file, const Connection::BlobFunction& rewrite) {
  Connection connection{file};
  connection.define("rewritten", rewrite);
  connection.run_script("PRAGMA synchronous = FULL; BEGIN IMMEDIATE");
  const std::vector<std::string> statements = connection.texts(
      "SELECT printf('UPDATE \"%w\" SET \"%w\" = rewritten(\"%w\") WHERE \"%w\" IS NOT NULL', "
      "t.name, c.name, c.name, c.name) FROM sqlite_schema t, pragma_table_info(t.name) c "
      "WHERE t.type = 'table' AND c.type = 'BLOB'");
  for (const std::string& statement : statements) connection.execute(statement);
  connection.run_script("COMMIT; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
}

}  // namespace tutti::sqlite
