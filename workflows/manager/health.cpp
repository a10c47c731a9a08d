#include "workflows/manager/health.hpp"

namespace tutti {
namespace {

bool shows_drift(const Value& record) {
  return record["ok"].truthy() && record["result"].truthy();
}

}  // namespace

bool is_status_ok(const Instance& instance) {
  const Value& status = instance.system_properties.get("status");
  return status.is_null() || status["ok"].truthy();
}

bool has_drift(const Instance& instance) {
  for (const char* side :
       {"source_relationships_configuration_drift", "target_relationships_configuration_drift"}) {
    const Value& records = instance.system_properties.get(side);
    if (!records.is_map()) continue;
    for (const auto& [other_end, record] : records.as_map()) {
      if (shows_drift(record)) return true;
    }
  }
  return shows_drift(instance.system_properties.get("configuration_drift"));
}

void Health::count(const Instance& instance) {
  if (!is_status_ok(instance)) ++unavailable;
  if (has_drift(instance)) ++drifted;
}

Health health_of(const Topology& topology) {
  Health health;
  for (const Instance& instance : topology.instances()) health.count(instance);
  return health;
}

}  // namespace tutti
