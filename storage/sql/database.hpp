#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "core/time.hpp"

// The little that the Store needs of a database. Its queries use only SQL that SQLite and
// PostgreSQL share, with `?` for each argument.

namespace tutti::sql {

struct Blob {
  std::string_view bytes;
};

/// Refers to its text, and must not outlive it.
struct Argument {
  Argument(std::nullopt_t /*null*/) {}
  Argument(std::string_view text) : value{text} {}
  Argument(const std::string& text) : value{std::string_view{text}} {}
  Argument(const char* text) : value{std::string_view{text}} {}
  Argument(Blob blob) : value{blob} {}
  Argument(Time time) : value{time.time_since_epoch().count()} {}
  template <std::integral T>
  Argument(T number) : value{static_cast<std::int64_t>(number)} {}
  template <typename T>
  Argument(const std::optional<T>& maybe) : Argument{maybe ? Argument(*maybe) : std::nullopt} {}

  std::variant<std::monostate, std::int64_t, std::string_view, Blob> value;
};

using Arguments = std::initializer_list<Argument>;

/// A row, read from left to right: each call takes the next column.
class Row {
 public:
  virtual ~Row() = default;

  virtual std::int64_t integer() = 0;
  /// Text or a blob, valid until the next row. Null reads as empty.
  virtual std::string_view bytes() = 0;
  /// Takes the column only if it is null.
  virtual bool skip_null() = 0;

  std::string text() { return std::string{bytes()}; }
  int small_integer() { return static_cast<int>(integer()); }
  bool boolean() { return integer() != 0; }
  Time time() { return Time{Duration{integer()}}; }
  std::optional<std::string> optional_text();
  std::optional<std::int64_t> optional_integer();
  std::optional<Time> optional_time();
};

class Transaction {
 public:
  using RowHandler = std::function<void(Row&)>;

  virtual ~Transaction() = default;

  /// Returns how many rows were changed. `on_row` may run other statements, but not this one.
  virtual std::int64_t run(std::string_view statement, std::span<const Argument> arguments,
                           const RowHandler& on_row) = 0;

  std::int64_t execute(std::string_view statement, Arguments arguments = {});
  void for_each(std::string_view statement, Arguments arguments, const RowHandler& on_row);

  /// The first column, of every row or of the last.
  std::vector<std::string> texts(std::string_view statement, Arguments arguments = {});
  std::vector<std::int64_t> integers(std::string_view statement, Arguments arguments = {});
  std::optional<std::string> text(std::string_view statement, Arguments arguments = {});
  std::optional<std::int64_t> integer(std::string_view statement, Arguments arguments = {});
};

class Database {
 public:
  using Work = std::function<void(Transaction&)>;

  virtual ~Database() = default;

  /// `work` sees one snapshot. Returns what it returns.
  auto read(const auto& work) { return returning(&Database::run_read, work); }

  /// All of `work` is on disk when this returns, and none of it if this throws. It may run on
  /// another thread, and must not call the Database.
  auto write(const auto& work) { return returning(&Database::run_write, work); }

  virtual void run_read(const Work& work) = 0;
  virtual void run_write(const Work& work) = 0;

  /// See Feed::listen.
  virtual void listen(std::function<void()> listener) = 0;

  /// Frees what it holds only to be quick.
  virtual void drop_caches() {}

 private:
  template <typename Function>
  auto returning(void (Database::*run)(const Work&), const Function& work) {
    using Result = std::invoke_result_t<Function, Transaction&>;
    if constexpr (std::is_void_v<Result>) {
      (this->*run)(std::cref(work));
    } else {
      std::optional<Result> result;
      (this->*run)([&](Transaction& transaction) { result.emplace(work(transaction)); });
      return std::move(*result);
    }
  }
};

}  // namespace tutti::sql
