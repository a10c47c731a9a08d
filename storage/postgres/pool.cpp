#include "storage/postgres/pool.hpp"

#include "storage/store_failure.hpp"

namespace tutti::postgres {

using namespace std::chrono_literals;

void open_with(std::unique_ptr<Connection>& connection, const Address& address,
               const std::string& opening) {
  if (connection) {
    try {
      return connection->run_script(opening);
    } catch (const StoreFailure&) {
      if (connection->is_open()) throw;
      connection.reset();
    }
  }
  connection = std::make_unique<Connection>(address);
  connection->run_script(opening);
}

void Pool::use(const std::string& opening, const std::function<void(Connection&)>& work) {
  std::unique_ptr<Connection> connection = take();
  try {
    open_with(connection, address_, opening);
    work(*connection);
  } catch (...) {
    put_back(std::move(connection));
    throw;
  }
  put_back(std::move(connection));
}

std::unique_ptr<Connection> Pool::take() {
  std::unique_lock lock{mutex_};
  if (!returned_.wait_for(lock, 10s, [&] { return unlent_ > 0; })) {
    throw StoreFailure{"every connection to the database is busy"};
  }
  --unlent_;
  if (idle_.empty()) return nullptr;
  std::unique_ptr<Connection> connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

void Pool::put_back(std::unique_ptr<Connection> connection) {
  try {
    if (connection && connection->in_transaction()) connection->run_script("ROLLBACK");
  } catch (const StoreFailure&) {
    connection.reset();
  }
  const std::scoped_lock lock{mutex_};
  if (connection && connection->is_open()) idle_.push_back(std::move(connection));
  ++unlent_;
  returned_.notify_one();
}

}  // namespace tutti::postgres
