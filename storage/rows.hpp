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

/// The row that a query gave, or the Error that says what was not found.
template <typename Record>
[[nodiscard]] Record found(std::optional<Record> record, std::string_view what,
                           std::string_view id = "(deleted)") {
  if (!record) throw not_found(what, id);
  return std::move(*record);
}

/// "'a', 'b', 'c' and 4 more"
[[nodiscard]] std::string some_of(const Strings& ids);

}  // namespace tutti
