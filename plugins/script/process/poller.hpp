#pragma once

#include <functional>
#include <unordered_map>

#include "core/file_descriptor.hpp"

namespace tutti {

/// Calls a handler for each descriptor that is ready. A handler may watch and forget any
/// descriptor, its own included, and must bear being called when there is nothing to read.
class Poller {
 public:
  enum class Interest {
    input,    ///< For as long as there is something to read.
    changes,  ///< Once each time that more can be read or written.
  };

  Poller();

  void watch(int descriptor, std::function<void()> handler, Interest interest = Interest::input);
  /// To be called before the descriptor is closed.
  void forget(int descriptor);

  /// Waits for one round, for ever if `timeout_milliseconds` is negative.
  void dispatch(int timeout_milliseconds);

  /// Readable when dispatch would not wait.
  [[nodiscard]] int descriptor() const { return epoll_.get(); }

 private:
  FileDescriptor epoll_;
  std::unordered_map<int, std::function<void()>> handlers_;
};

}  // namespace tutti
