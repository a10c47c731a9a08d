#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "engine/functions/evaluate.hpp"
#include "engine/model/instance.hpp"
#include "plugins/sdk/context.hpp"
#include "storage/journal.hpp"

namespace tutti {

/// For runtime properties and results. It leaves room for the documents that hold them.
inline constexpr int max_property_depth = 200;

/// The instances that one attempt looks at, each read when first needed, and the changes that the
/// attempt has made to them.
class StoredInstances {
 public:
  StoredInstances(const Topology& topology, Environment& environment);
  ~StoredInstances();

  [[nodiscard]] InstanceContext& operator[](const std::string& id);

  /// In the order made. Whoever stores them clears the list.
  std::vector<PropertyChange> unsaved;

 private:
  class View;

  const Topology& topology_;
  Environment& environment_;
  std::map<std::string, std::unique_ptr<View>> views_;
};

}  // namespace tutti
