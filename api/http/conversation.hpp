#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include <boost/asio/io_context.hpp>

#include "api/http/connection.hpp"
#include "api/http/growing_pool.hpp"
#include "api/http/server.hpp"
#include "core/error.hpp"

namespace tutti::http {

/// What a server shares with its connections. Only `news`, the meter and the pools' jobs are for
/// other threads than the I/O thread.
struct ServerState {
  /// Runs `coroutine` on the I/O thread. `kept` lives for as long as it does.
  void spawn(Connection::Task<> coroutine, const std::shared_ptr<void>& kept = nullptr);

  const ServerOptions options;
  const Handler handler;
  const Gate gate;
  Duration patience = options.limits.idle_time;
  bool is_stopping = false;
  std::atomic<std::uint64_t> news = 0;  ///< Counts the announcements.
  boost::asio::io_context io{1};

  // After `io`, to which their jobs report. There are two, so that a poll does not queue behind
  // hundreds of changes that each wait for the disk.
  GrowingPool plain_reads;
  GrowingPool others;
};

/// Answers one peer's requests, one after another, until either side has had enough. With a
/// `refusal`, the peer is told that instead. Throws once the connection has failed or is closed.
Connection::Task<> converse(ServerState& server, Connection& connection,
                            std::optional<Error> refusal);

/// Calls `action` when the result goes, however a coroutine ends.
std::shared_ptr<void> finally(const auto& action) {
  return {nullptr, [action](void*) { action(); }};
}

}  // namespace tutti::http
