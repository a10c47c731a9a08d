#pragma once

#include <optional>
#include <string>

#include "core/time.hpp"
#include "core/value.hpp"

namespace tutti {

/// When a schedule runs. It has `rrule` or `recurrence`, or else runs once.
struct Timetable {
  std::string rrule;       ///< iCalendar's: "FREQ=DAILY;BYHOUR=3"
  std::string recurrence;  ///< "30 min"
  Strings weekdays;        ///< "mo"; or "2we" and "l-fr", the second and the last of a month.
  std::optional<std::int64_t> count;
  Time since;
  std::optional<Time> until;

  /// The earliest of the ends that `until`, `count` and `rrule` set.
  std::optional<Time> last;

  bool operator==(const Timetable&) const = default;
};

}  // namespace tutti
