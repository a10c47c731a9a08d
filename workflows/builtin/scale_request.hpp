#pragma once

#include <cstdint>
#include <string>

#include "engine/deploy/expand.hpp"
#include "engine/model/instance.hpp"
#include "engine/model/plan.hpp"
#include "workflows/builtin/progress.hpp"

namespace tutti {

/// What `scale` is asked to do. Throws Error for parameters that make no sense.
class ScaleRequest {
 public:
  /// Lasts until the topology changes.
  explicit ScaleRequest(const Progress& progress);

  /// The node or scaling group whose count changes.
  [[nodiscard]] const std::string& entity() const { return entity_; }
  [[nodiscard]] std::int64_t delta() const { return delta_; }

  /// The deployment as it should be afterwards.
  [[nodiscard]] Topology outcome() const;

 private:
  const Topology& topology_;
  std::string entity_;
  std::int64_t delta_;
  RemovalHints hints_;
};

/// How many instances a node or a scaling group has in each of its containers.
[[nodiscard]] std::int64_t count_in(const Plan& plan, const std::string& entity);

/// `plan` with another such count.
[[nodiscard]] Plan with_count(Plan plan, const std::string& entity, std::int64_t count);

}  // namespace tutti
