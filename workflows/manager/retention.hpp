#pragma once

#include <optional>
#include <thread>

#include "core/time.hpp"

namespace tutti {

class Store;

/// How long history stays after its execution has ended. Nothing means for good.
struct RetentionSettings {
  std::optional<Duration> events;
  std::optional<Duration> executions;
  std::optional<Duration> audit;  ///< Counts from each entry's own time.
};

/// Deletes what has expired, on a thread of its own: at once, and then from time to time.
class Retention {
 public:
  Retention(Store& store, const RetentionSettings& settings);

 private:
  std::jthread thread_;
};

}  // namespace tutti
