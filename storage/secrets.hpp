#pragma once

#include <optional>
#include <string>

#include "storage/common.hpp"
#include "storage/table.hpp"

namespace tutti {

struct SecretRecord {
  std::string name;
  Ownership ownership;
  std::string value;  ///< Empty in a list.
  bool hidden = false;
  Time updated_at;
};

class Secrets : public Table {
 public:
  using Table::Table;

  /// A taken name is a conflict, unless `replace`, which keeps who made it and when.
  void put(const SecretRecord& secret, bool replace);

  [[nodiscard]] std::optional<SecretRecord> find(const std::string& tenant,
                                                 const std::string& name) const;
  [[nodiscard]] SecretRecord get(const std::string& tenant, const std::string& name) const;
  [[nodiscard]] Page<SecretRecord> list(const std::string& tenant, const ListQuery& query) const;
  /// Of all the tenant's secrets, so that they can be masked.
  [[nodiscard]] Strings values(const std::string& tenant) const;
  void remove(const std::string& tenant, const std::string& name);
};

}  // namespace tutti
