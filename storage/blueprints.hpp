#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/plan.hpp"
#include "storage/reach.hpp"
#include "storage/table.hpp"

namespace tutti {

struct BlueprintRecord {
  Key key = 0;
  std::string id;
  Ownership ownership;
  std::string main_file;
  std::string description;
  std::string archive_type;
  std::string digest;            ///< Of the archive.
  std::string upload_execution;  ///< An execution's id.
  std::vector<Label> labels;
  Time updated_at;  ///< The store keeps this.
};

class Blueprints : public TableWithPlans {
 public:
  using TableWithPlans::TableWithPlans;

  /// Also records an `upload_blueprint` execution, and which blueprints the plan imports. Fills in
  /// `key` and `upload_execution`. A taken id is a conflict. `plugins` are the uploaded ones that
  /// it imports.
  BlueprintRecord add(BlueprintRecord blueprint, Plan plan, std::string_view archive,
                      const std::vector<Key>& plugins = {});

  [[nodiscard]] std::optional<BlueprintRecord> find(const Reach& reach,
                                                    const std::string& id) const;
  [[nodiscard]] BlueprintRecord get(const Reach& reach, const std::string& id) const;
  [[nodiscard]] Page<BlueprintRecord> list(const Reach& reach, const ListQuery& query) const;
  [[nodiscard]] Tallies summary(const Reach& reach, const ListQuery& query,
                                const Strings& fields) const;
  [[nodiscard]] Plan plan(Key blueprint) const;
  [[nodiscard]] std::string archive(Key blueprint) const;

  /// An empty image is none.
  [[nodiscard]] std::string icon(Key blueprint) const;
  void set_icon(Key blueprint, std::string_view image);

  /// Stores its description, labels, creator and visibility.
  void save_details(const BlueprintRecord& blueprint);

  /// Refused while it has deployments and, unless forced, while another blueprint imports it.
  void remove(const BlueprintRecord& blueprint, bool force);
};

}  // namespace tutti
