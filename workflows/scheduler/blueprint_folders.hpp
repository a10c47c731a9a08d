#pragma once

#include <mutex>
#include <string>
#include <utility>

#include "workflows/scheduler/options.hpp"

namespace tutti {

/// Where the blueprints of one execution are unpacked, so that the store is not asked for every
/// operation. Any thread may call it.
class BlueprintFolders {
 public:
  BlueprintFolders(const SchedulerOptions& options, std::string tenant)
      : options_{options}, tenant_{std::move(tenant)} {}

  [[nodiscard]] Path of(const std::string& blueprint_id);

 private:
  const SchedulerOptions& options_;
  std::string tenant_;
  std::mutex mutex_;
  OrderedMap<Path> known_;
};

}  // namespace tutti
