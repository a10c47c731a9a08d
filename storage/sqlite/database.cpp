#include "storage/sqlite/database.hpp"

#include <condition_variable>
#include <exception>
#include <mutex>
#include <utility>
#include <vector>

#include "storage/sqlite/connection.hpp"
#include "storage/sqlite/schema.hpp"

namespace tutti::sqlite {
namespace {

constexpr std::size_t max_idle_readers = 8;

/// Writes share one connection and are committed in groups: a caller that finds nobody committing
/// takes all the work that has queued, and pays for it with one fsync. Each reader has a connection
/// to itself, and waits for nobody.
class Database final : public sql::Database {
 public:
  explicit Database(const Path& file) : file_{file}, writer_{file} {
    check_database(writer_, file);
    writer_.run_script(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
        "PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 8388608");
    migrate(writer_);
    writer_.fold_log_on_close();
  }

  void run_read(const Work& work) override {
    // An exception closes the connection, and its transaction with it.
    std::unique_ptr<Connection> reader = take_reader();
    reader->execute("BEGIN");
    work(*reader);
    reader->execute("COMMIT");
    const std::scoped_lock lock{readers_mutex_};
    if (readers_.size() < max_idle_readers) readers_.push_back(std::move(reader));
  }

  void run_write(const Work& work) override {
    Write write{work};
    std::unique_lock lock{queue_mutex_};
    queue_.push_back(&write);
    turn_.wait(lock, [&] { return write.done || !committing_; });
    if (!write.done) {
      const std::vector<Write*> group = std::exchange(queue_, {});
      committing_ = true;
      lock.unlock();
      commit(group);
      lock.lock();
      committing_ = false;
      for (Write* member : group) member->done = true;
      turn_.notify_all();
      if (listener_) listener_();
    }
    if (write.failure) std::rethrow_exception(write.failure);
  }

  void listen(std::function<void()> listener) override {
    const std::scoped_lock lock{queue_mutex_};
    listener_ = std::move(listener);
  }

 private:
  struct Write {
    const Work& work;
    std::exception_ptr failure;
    bool done = false;
  };

  void commit(const std::vector<Write*>& group) noexcept {
    try {
      writer_.execute("BEGIN IMMEDIATE");
      if (group.size() == 1) {
        group.front()->work(writer_);
      } else {
        for (Write* write : group) run_apart(*write);
      }
      writer_.execute("COMMIT");
    } catch (...) {
      writer_.roll_back();
      for (Write* write : group) write->failure = std::current_exception();
    }
  }

  /// One member's refusal must not undo the others.
  void run_apart(Write& write) {
    writer_.execute("SAVEPOINT member");
    try {
      write.work(writer_);
    } catch (...) {
      if (!writer_.in_transaction()) throw;
      write.failure = std::current_exception();
      writer_.execute("ROLLBACK TO member");
    }
    writer_.execute("RELEASE member");
  }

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

  Path file_;
  Connection writer_;  ///< For whoever set `committing_`. It closes last, and folds the log in.

  std::mutex queue_mutex_;  ///< Guards the next four, and each Write's `done`.
  std::condition_variable turn_;
  std::vector<Write*> queue_;
  bool committing_ = false;
  std::function<void()> listener_;

  std::mutex readers_mutex_;
  std::vector<std::unique_ptr<Connection>> readers_;
};

}  // namespace

std::unique_ptr<sql::Database> open_database(const Path& file) {
  // SQLite would let everyone read a file that it made.
  if (!std::filesystem::exists(file)) write_private_file_durably(file, "");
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
