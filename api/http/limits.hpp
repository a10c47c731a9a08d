#pragma once

#include <chrono>
#include <cstddef>

#include "core/time.hpp"

namespace tutti::http {

struct Limits {
  std::size_t header_size = std::size_t{64} << 10;  ///< With the request line.
  std::size_t body_size = std::size_t{256} << 20;
  /// A body that may be larger than this is not read until the gate has let its request in.
  std::size_t ungated_body_size = std::size_t{64} << 10;
  /// A body that is larger than this goes to disk as it arrives.
  std::size_t body_size_in_memory = std::size_t{1} << 20;
  /// At the limit, the connection that has longest owed us a request makes way for a new one.
  /// Streams may take half.
  std::size_t connections = 512;
  /// For a request to arrive, and between the pieces of a large body or of a response.
  Duration idle_time = std::chrono::seconds{60};
  /// How often a stream without news shows that it lives, and has its credentials checked.
  Duration heartbeat = std::chrono::seconds{10};
};

}  // namespace tutti::http
