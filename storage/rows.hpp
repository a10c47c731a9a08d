#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "storage/common.hpp"
#include "storage/history.hpp"
#include "storage/sql/database.hpp"

// What the tables have in common: runs of columns, and the wording of refusals.

namespace tutti {

/// tenant, created_by, visibility, created_at
[[nodiscard]] Ownership read_ownership(sql::Row& row);

/// node, instance, operation, source, target
[[nodiscard]] Subject read_subject(sql::Row& row);

/// state, retry_number, max_retries, started_at, ended_at, due_at, pending_since, message
[[nodiscard]] TaskProgress read_progress(sql::Row& row);

[[nodiscard]] std::vector<Label> read_labels(sql::Row& row);
[[nodiscard]] std::string labels_column(const std::vector<Label>& labels);

/// Those of `labels` whose key and value are not among `others`.
[[nodiscard]] std::vector<Label> without(std::vector<Label> labels,
                                         const std::vector<Label>& others);
/// Lets lists find a "blueprint" or a "deployment" by these labels, and no others.
void index_labels(sql::Transaction& db, std::string_view kind, Key item,
                  const std::vector<Label>& labels);

/// What read_event reads, of `events` as v, `executions` as e and `deployments` as d.
inline constexpr std::string_view event_columns =
    "v.key, v.sequence, v.at, v.type, v.level, v.message, v.node, v.instance, v.operation, "
    "v.source, v.target, e.id, e.workflow, e.blueprint_id, d.id, d.display_name, "
    "(SELECT id FROM execution_groups WHERE key = e.execution_group)";
[[nodiscard]] EventRecord read_event(sql::Row& row);

/// The row that a query gave, or the Error that says what was not found.
template <typename Record>
Record found(std::optional<Record> record, std::string_view what,
             std::string_view id = "(deleted)") {
  if (!record) throw not_found(what, id);
  return std::move(*record);
}

/// The record of that name which `table` finds. Another tenant's global one is refused, unless the
/// reach takes those in.
template <typename Records>
[[nodiscard]] auto get_within(const Records& table, const Reach& reach, std::string_view what,
                              const std::string& id) {
  auto record =
      found(reach.globals ? table.find(reach, id) : table.find(reach.with_globals(), id), what, id);
  if (record.ownership.visibility == "global") reach.require_admits(record.ownership, what, id);
  return record;
}

/// Every tenant sees a global row, so no other may have its name. Call it for a row that is stored
/// or changed; `column` of `table` holds the name.
void require_unambiguous(sql::Transaction& db, std::string_view table, std::string_view column,
                         std::string_view what, const std::string& name, const Ownership& owner);

/// "'a', 'b', 'c' and 4 more"
[[nodiscard]] std::string some_of(const Strings& ids);

}  // namespace tutti
