#include "storage/rows.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/json.hpp"
#include "core/some_of.hpp"
#include "core/text.hpp"

namespace tutti {

// The elements of a braced list are evaluated in order, which is what a Row needs.

Ownership read_ownership(sql::Row& row) {
  return {row.text(), row.text(), row.text(), row.time()};
}

Subject read_subject(sql::Row& row) {
  return {row.text(), row.text(), row.text(), row.text(), row.text()};
}

TaskProgress read_progress(sql::Row& row) {
  return {.state = task_state_from(row.bytes()),
          .retry_number = row.small_integer(),
          .max_retries = row.small_integer(),
          .started_at = row.optional_time(),
          .ended_at = row.optional_time(),
          .due_at = row.optional_time(),
          .pending_since = row.optional_time(),
          .message = row.text()};
}

std::vector<Label> read_labels(sql::Row& row) {
  const Value stored = parse_json(row.bytes());
  std::vector<Label> labels;
  for (const Value& label : stored.as_list()) {
    labels.push_back({label["key"].as_string(), label["value"].as_string(),
                      Time{Duration{label["at"].as_integer()}}, label["by"].as_string()});
  }
  return labels;
}

std::string labels_column(const std::vector<Label>& labels) {
  List stored;
  for (const Label& label : labels) {
    stored.emplace_back(Map{{"key", label.key},
                            {"value", label.value},
                            {"at", label.created_at.time_since_epoch().count()},
                            {"by", label.created_by}});
  }
  return to_json(stored);
}

std::vector<Label> without(std::vector<Label> labels, const std::vector<Label>& others) {
  std::erase_if(labels, [&](const Label& label) {
    return std::ranges::any_of(others, [&](const Label& other) {
      return other.key == label.key && other.value == label.value;
    });
  });
  return labels;
}

void index_labels(sql::Transaction& db, std::string_view kind, Key item,
                  const std::vector<Label>& labels) {
  db.execute(fmt::format("DELETE FROM {}_labels WHERE item = ?", kind), {item});
  const std::string insert = fmt::format("INSERT INTO {}_labels VALUES (?, ?, ?)", kind);
  for (const Label& label : labels) db.execute(insert, {label.key, label.value, item});
}

EventRecord read_event(sql::Row& row) {
  return {.key = row.integer(),
          .sequence = row.integer(),
          .event = {row.time(), row.text(), row.text(), row.text(), read_subject(row)},
          .execution_id = row.text(),
          .workflow = row.text(),
          .blueprint_id = row.text(),
          .deployment_id = row.text(),
          .deployment_display_name = row.text(),
          .execution_group_id = row.text()};
}

void require_unambiguous(sql::Transaction& db, std::string_view table, std::string_view column,
                         std::string_view what, const std::string& name, const Ownership& owner) {
  const Strings others =
      db.texts(fmt::format("SELECT visibility FROM {} WHERE {} = ? AND tenant <> ?", table, column),
               {name, owner.tenant});
  if (contains(others, "global")) {
    throw conflict(fmt::format("a global {} '{}' already exists", what, name));
  }
  if (owner.visibility == "global" && !others.empty()) {
    throw conflict(
        fmt::format("{} '{}' cannot be global: another tenant has one of that name", what, name));
  }
}

std::string some_of(const Strings& ids) {
  return some_of(ids, 3, "'");
}

}  // namespace tutti
