#pragma once

#include <optional>
#include <string>

#include "storage/reach.hpp"
#include "storage/table.hpp"

namespace tutti {

struct SecretRecord {
  std::string name;
  Ownership ownership;
  std::string value;    ///< Empty in a list.
  bool hidden = false;  ///< Only those who control it may read it back, or change it.
  Time updated_at;
  bool structured = false;  ///< `value` is the JSON text of something other than a string.
  Value schema;             ///< A JSON Schema for the value, or null.
};

class Secrets : public Table {
 public:
  using Table::Table;

  /// A taken name is a conflict, unless `replace`, which keeps when it was made.
  void put(const SecretRecord& secret, bool replace);

  [[nodiscard]] std::optional<SecretRecord> find(const Reach& reach, const std::string& name) const;
  [[nodiscard]] SecretRecord get(const Reach& reach, const std::string& name) const;
  [[nodiscard]] Page<SecretRecord> list(const Reach& reach, const ListQuery& query) const;
  /// Of all the secrets that the tenant may use, so that they can be masked.
  [[nodiscard]] Strings values(const std::string& tenant) const;
  void remove(const std::string& tenant, const std::string& name);
};

}  // namespace tutti
