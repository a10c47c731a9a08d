#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/ordered_map.hpp"
#include "storage/sql/database.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace tutti::sqlite {

/// One connection, with its prepared statements. It is for one thread at a time.
class Connection final : public sql::Transaction {
 public:
  explicit Connection(Path file);

  std::int64_t run(std::string_view statement, std::span<const sql::Argument> arguments,
                   const RowHandler& on_row) override;

  /// Several statements, without arguments.
  void run_script(const std::string& script);

  /// Makes `function`, which must outlive the connection, one that statements can call.
  using BlobFunction = std::function<std::string(std::string_view)>;
  void define(const char* name, const BlobFunction& function);

  /// False after some errors, such as a full disk, on which SQLite rolls back by itself.
  [[nodiscard]] bool in_transaction() const;
  void roll_back() noexcept;

  /// Until this is called, closing the connection leaves the files as they are.
  void fold_log_on_close();

 private:
  struct Closer {
    void operator()(sqlite3* handle) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* prepare(std::string_view statement);
  void check(int result) const;

  Path file_;
  std::unique_ptr<sqlite3, Closer> handle_;
  OrderedMap<std::unique_ptr<sqlite3_stmt, Closer>> statements_;
};

[[nodiscard]] Error damaged(const Path& file, std::string_view detail);

}  // namespace tutti::sqlite
