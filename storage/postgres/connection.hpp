#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/ordered_map.hpp"
#include "core/value.hpp"
#include "storage/sql/database.hpp"

struct pg_conn;
struct pg_result;

namespace tutti::postgres {

struct Address {
  std::string url;
  /// Names this process's connections, so that others can end them if it freezes.
  std::string client;

  /// "host:port/database", without a password. Throws Error if the URL is malformed.
  [[nodiscard]] std::string printable() const;
};

/// One connection, with its prepared statements. It is for one thread at a time. When the server is
/// out of reach or out of order, each call throws StoreFailure.
class Connection final : public sql::Transaction {
 public:
  explicit Connection(const Address& address);

  std::int64_t run(std::string_view statement, std::span<const sql::Argument> arguments,
                   const RowHandler& on_row) override;

  /// Several statements, without arguments, in one round trip.
  void run_script(const std::string& script);

  [[nodiscard]] bool is_open() const;
  [[nodiscard]] bool in_transaction() const;

  /// Waits for `LISTEN`'s notifications; there are none only after a stop.
  Strings notifications(const std::stop_token& stop);

 private:
  struct Closer {
    void operator()(pg_conn* handle) const;
    void operator()(pg_result* result) const;
  };
  using Result = std::unique_ptr<pg_result, Closer>;

  const std::string& prepare(std::string_view statement, const std::vector<unsigned>& types);
  Result checked(pg_result* answer, std::string_view statement) const;
  [[noreturn]] void fail(std::string_view reason) const;

  std::string name_;
  std::unique_ptr<pg_conn, Closer> handle_;
  OrderedMap<std::string> prepared_;  ///< The server's name for each, by its text and types.
};

}  // namespace tutti::postgres
