#pragma once

#include "cli/terminal/text.hpp"
#include "core/value.hpp"

namespace tutti::cli {

/// The fields that event_lines reads, for `_include`.
inline constexpr const char* shown_event_fields =
    "sequence,reported_timestamp,event_type,level,message,node_instance_id,source_id,target_id,"
    "operation";

enum class EventDetail {
  live,      ///< Below a progress bar, which shows what has started.
  progress,  ///< While a workflow runs; a failure's whole text comes at its end.
  history,
  all,  ///< With the scheduler's steps and debug lines.
};

[[nodiscard]] Lines event_lines(const List& events, EventDetail detail);

}  // namespace tutti::cli
