#pragma once

#include <string>

#include "storage/reach.hpp"
#include "storage/table.hpp"

namespace tutti {

/// The labels in use, in order. `resource` is "blueprints" or "deployments".
class Labels : public Table {
 public:
  using Table::Table;

  [[nodiscard]] Strings keys(const Reach& reach, std::string_view resource) const;
  [[nodiscard]] Strings values(const Reach& reach, std::string_view resource,
                               const std::string& key) const;
};

}  // namespace tutti
