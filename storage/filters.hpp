#pragma once

#include <string>

#include "storage/reach.hpp"
#include "storage/table.hpp"

namespace tutti {

struct FilterRecord {
  Key key = 0;
  std::string id;
  Ownership ownership;
  std::string resource;  ///< "blueprints" or "deployments"
  FilterRules rules;
  Time updated_at;
};

/// Named sets of rules, which a ListQuery can refer to.
class Filters : public Table {
 public:
  using Table::Table;

  /// A taken id is a conflict.
  void add(const FilterRecord& filter);
  [[nodiscard]] FilterRecord get(const Reach& reach, const std::string& resource,
                                 const std::string& id) const;
  [[nodiscard]] Page<FilterRecord> list(const Reach& reach, const std::string& resource,
                                        ListQuery query) const;
  /// Stores its rules and visibility.
  void save(const FilterRecord& filter);
  void remove(Key filter);
};

}  // namespace tutti
