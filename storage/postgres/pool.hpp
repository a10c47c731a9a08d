#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "storage/postgres/connection.hpp"

namespace tutti::postgres {

/// Lends connections, which it opens as they are needed. Any thread may use it.
class Pool {
 public:
  Pool(Address address, std::size_t size) : address_{std::move(address)}, unlent_{size} {}

  /// `opening`, a script, is run first. If that finds the connection dead, as all are once the
  /// server has restarted, it is run on a new one.
  void use(const std::string& opening, const std::function<void(Connection&)>& work);

 private:
  std::unique_ptr<Connection> take();
  void put_back(std::unique_ptr<Connection> connection);

  Address address_;
  std::mutex mutex_;  ///< Guards the next two.
  std::size_t unlent_;
  std::vector<std::unique_ptr<Connection>> idle_;
  std::condition_variable returned_;
};

/// Runs `opening` on `connection`, which is replaced if it is null or turns out to be dead.
void open_with(std::unique_ptr<Connection>& connection, const Address& address,
               const std::string& opening);

}  // namespace tutti::postgres
