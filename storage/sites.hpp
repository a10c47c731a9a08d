#pragma once

#include <string>

#include "storage/reach.hpp"
#include "storage/table.hpp"

namespace tutti {

struct SiteRecord {
  Key key = 0;
  std::string name;
  Ownership ownership;
  std::string location;  ///< "LATITUDE, LONGITUDE", or empty.
};

class Sites : public Table {
 public:
  using Table::Table;

  /// Here and in save, a taken name is a conflict.
  void add(const SiteRecord& site);
  [[nodiscard]] SiteRecord get(const Reach& reach, const std::string& name) const;
  [[nodiscard]] Page<SiteRecord> list(const Reach& reach, const ListQuery& query) const;
  /// Stores its name, location and visibility.
  void save(const SiteRecord& site);
  /// Its deployments stay, without a site.
  void remove(Key site);
};

}  // namespace tutti
