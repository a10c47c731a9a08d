#pragma once

#include "plugins/sdk/registry.hpp"
#include "storage/store.hpp"
#include "workflows/scheduler/options.hpp"

namespace tutti {

/// What the scheduler's parts and its workers all use, and none of them owns.
struct Surroundings {
  Store& store;
  const Registry& registry;
  const SchedulerOptions& options;
};

}  // namespace tutti
