#pragma once

#include <string_view>

#include "storage/rows.hpp"

namespace tutti {

/// Of the event `v`, its execution `e` and that one's deployment `d`.
inline constexpr std::string_view event_columns =
    "v.key, v.sequence, v.at, v.type, v.level, v.message, v.node, v.instance, "
    "v.operation, v.source, v.target, e.id, e.workflow, e.blueprint_id, d.id, "
    "d.display_name";

[[nodiscard]] inline EventRecord read_event(sql::Row& row) {
  return {.key = row.integer(),
          .sequence = row.integer(),
          .event = {row.time(), row.text(), row.text(), row.text(), read_subject(row)},
          .execution_id = row.text(),
          .workflow = row.text(),
          .blueprint_id = row.text(),
          .deployment_id = row.text(),
          .deployment_display_name = row.text()};
}

}  // namespace tutti
