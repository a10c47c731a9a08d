#include "storage/sqlite/connection.hpp"

#include <stdexcept>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <sqlite3.h>

#include "storage/store_failure.hpp"

namespace tutti::sqlite {
namespace {

/// How long to wait for another process's write.
constexpr int busy_timeout_ms = 30'000;

/// Lists are built from users' queries, so there is no end to the different statements.
constexpr std::size_t max_cached_statements = 256;

/// Steps through a statement's rows, and leaves it ready for its next use.
class Cursor final : public sql::Row {
 public:
  explicit Cursor(sqlite3_stmt* statement) : statement_{statement} {}
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor() override {
    sqlite3_reset(statement_);
    sqlite3_clear_bindings(statement_);
  }

  int bind(int position, const sql::Argument& argument) {
    // A null pointer would bind NULL in place of the empty text.
    const auto start = [](std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); };
    if (const auto* number = std::get_if<std::int64_t>(&argument.value)) {
      return sqlite3_bind_int64(statement_, position, *number);
    }
    if (const auto* text = std::get_if<std::string_view>(&argument.value)) {
      return sqlite3_bind_text64(statement_, position, start(*text), text->size(), SQLITE_STATIC,
                                 SQLITE_UTF8);
    }
    if (const auto* blob = std::get_if<sql::Blob>(&argument.value)) {
      return sqlite3_bind_blob64(statement_, position, start(blob->bytes), blob->bytes.size(),
                                 SQLITE_STATIC);
    }
    return sqlite3_bind_null(statement_, position);
  }

  int step() {
    column_ = 0;
    return sqlite3_step(statement_);
  }

  std::int64_t integer() override { return sqlite3_column_int64(statement_, column_++); }

  std::string_view bytes() override {
    const auto* start = static_cast<const char*>(sqlite3_column_blob(statement_, column_));
    return {start, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column_++))};
  }

  bool skip_null() override {
    if (sqlite3_column_type(statement_, column_) != SQLITE_NULL) return false;
    ++column_;
    return true;
  }

 private:
  sqlite3_stmt* statement_;
  int column_ = 0;
};

}  // namespace

Error damaged(const Path& file, std::string_view detail) {
  return unavailable(fmt::format("the database {} is damaged ({}); restore it from a backup",
                                 file.string(), detail));
}

void Connection::Closer::operator()(sqlite3* handle) const {
  sqlite3_close(handle);
}

void Connection::Closer::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

Connection::Connection(Path file) : file_{std::move(file)} {
  sqlite3* handle = nullptr;
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
  const int result = sqlite3_open_v2(file_.c_str(), &handle, flags, nullptr);
  handle_.reset(handle);
  check(result);
  check(sqlite3_busy_timeout(handle, busy_timeout_ms));
  check(sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr));
}

void Connection::fold_log_on_close() {
  check(sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr));
}

std::int64_t Connection::run(std::string_view statement, std::span<const sql::Argument> arguments,
                             const RowHandler& on_row) {
  Cursor cursor{prepare(statement)};
  int position = 0;
  for (const sql::Argument& argument : arguments) check(cursor.bind(++position, argument));
  int result = SQLITE_OK;
  while ((result = cursor.step()) == SQLITE_ROW) {
    if (on_row) on_row(cursor);
  }
  check(result);
  return sqlite3_changes64(handle_.get());
}

void Connection::run_script(const std::string& script) {
  check(sqlite3_exec(handle_.get(), script.c_str(), nullptr, nullptr, nullptr));
}

void Connection::define(const char* name, const BlobFunction& function) {
  const auto call = [](sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
    try {
      const auto* start = static_cast<const char*>(sqlite3_value_blob(*arguments));
      const auto size = static_cast<std::size_t>(sqlite3_value_bytes(*arguments));
      const std::string result =
          (*static_cast<const BlobFunction*>(sqlite3_user_data(context)))({start, size});
      sqlite3_result_blob64(context, result.data(), result.size(), SQLITE_TRANSIENT);
    } catch (const std::exception& error) {
      sqlite3_result_error(context, error.what(), -1);
    }
  };
  check(sqlite3_create_function(handle_.get(), name, 1, SQLITE_UTF8,
                                const_cast<BlobFunction*>(&function), call, nullptr, nullptr));
}

bool Connection::in_transaction() const {
  return sqlite3_get_autocommit(handle_.get()) == 0;
}

void Connection::roll_back() noexcept {
  if (in_transaction()) sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

sqlite3_stmt* Connection::prepare(std::string_view statement) {
  if (const auto* prepared = statements_.find(statement)) return prepared->get();
  if (statements_.size() >= max_cached_statements) {
    statements_.erase_if([](const auto& entry) { return !sqlite3_stmt_busy(entry.second.get()); });
  }
  // SQLite's writer is alone, so it has no row locks and no words for them.
  constexpr std::string_view row_lock = " FOR UPDATE";
  const std::size_t size = statement.size() - (statement.ends_with(row_lock) ? row_lock.size() : 0);
  sqlite3_stmt* prepared = nullptr;
  check(sqlite3_prepare_v3(handle_.get(), statement.data(), static_cast<int>(size),
                           SQLITE_PREPARE_PERSISTENT, &prepared, nullptr));
  statements_[statement].reset(prepared);
  return prepared;
}

void Connection::check(int result) const {
  if (result == SQLITE_OK || result == SQLITE_DONE) return;
  std::string reason = sqlite3_errmsg(handle_.get());
  switch (result) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      throw damaged(file_, reason);
    case SQLITE_ERROR:
    case SQLITE_CONSTRAINT:
    case SQLITE_MISUSE:
    case SQLITE_RANGE:
      throw std::logic_error{"a query failed: " + reason};
    case SQLITE_TOOBIG:
      throw invalid("a value is too large to store");
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
      if (const int cause = sqlite3_system_errno(handle_.get())) {
        reason += ": " + std::generic_category().message(cause);
      }
      break;
    default:
      break;
  }
  throw StoreFailure(fmt::format("the database {} is failing: {}", file_.string(), reason));
}

}  // namespace tutti::sqlite
