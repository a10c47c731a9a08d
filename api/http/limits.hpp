#pragma once

#include <chrono>
#include <cstddef>

#include "core/time.hpp"

namespace tutti::http {

/// 2,048, or half of the files that this process may have open if that is fewer.
[[nodiscard]] std::size_t affordable_connections();

struct Limits {
  std::size_t header_size = std::size_t{64} << 10;  ///< With the request line.
  std::size_t body_size = std::size_t{256} << 20;
  /// A body that may be larger than this is not read until the gate has let its request in.
  std::size_t ungated_body_size = std::size_t{64} << 10;
  /// A body that is larger than this goes to disk as it arrives.
  std::size_t body_size_in_memory = std::size_t{1} << 20;
  /// At the limit, the connection that has longest owed us a request makes way for a new one.
  std::size_t connections = affordable_connections();
  /// Each is asked for news after every commit. They never take over half of the connections.
  std::size_t streams = 256;
  /// For a request to arrive, and between the pieces of a large body or of a response.
  Duration idle_time = std::chrono::seconds{60};
  /// How often a stream without news shows that it lives, and has its credentials checked.
  Duration heartbeat = std::chrono::seconds{10};
};

}  // namespace tutti::http
