#include "storage/postgres/writer.hpp"

#include <thread>

#include <fmt/format.h>

#include "core/log.hpp"
#include "storage/postgres/pool.hpp"
#include "storage/store_failure.hpp"

namespace tutti::postgres {

using namespace std::chrono_literals;

sql::Transaction& Writer::begin() {
  open_with(connection_, address_, take_turn);
  return *connection_;
}

void Writer::commit() {
  try {
    // The client's name is our own making. This takes one round trip, where arguments would take
    // two.
    connection_->run_script(fmt::format(
        "INSERT INTO last_commits VALUES ('{}', {}, now()) ON CONFLICT (client) DO UPDATE "
        "SET number = excluded.number, at = excluded.at; NOTIFY {}; COMMIT",
        address_.client, ++commits_, channel));
  } catch (const StoreFailure& failure) {
    if (connection_->is_open()) throw;
    log(LogLevel::warning,
        fmt::format("waiting to learn the fate of a commit: {}", failure.what()));
    in_doubt_ = true;
    const bool happened = last_commit_happened();
    in_doubt_ = false;
    if (!happened) throw;
  }
}

bool Writer::last_commit_happened() {
  for (;; std::this_thread::sleep_for(250ms)) {
    try {
      // Our turn comes only when the broken connection's transaction has ended.
      const auto last =
          begin().integer("SELECT number FROM last_commits WHERE client = ?", {address_.client});
      roll_back();
      return last == commits_;
    } catch (const StoreFailure&) {
      roll_back();
    }
  }
}

void Writer::roll_back() noexcept {
  try {
    if (in_transaction()) connection_->run_script("ROLLBACK");
  } catch (const std::exception&) {
    connection_.reset();
  }
}

bool Writer::in_transaction() const {
  return connection_ && connection_->in_transaction();
}

void Writer::require_sure() const {
  if (in_doubt_) throw StoreFailure{fmt::format("the database {} is away", address_.printable())};
}

}  // namespace tutti::postgres
