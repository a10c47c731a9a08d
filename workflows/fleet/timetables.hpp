#pragma once

#include <vector>

#include "storage/timetable.hpp"

namespace tutti {

/// Fills in `last`. Throws an Error that names the field at fault.
[[nodiscard]] Timetable checked(Timetable timetable);

/// Up to `most` of a checked timetable's occurrences, from `earliest` on.
[[nodiscard]] std::vector<Time> occurrences(const Timetable& timetable, Time earliest,
                                            std::size_t most);
[[nodiscard]] std::optional<Time> next_occurrence(const Timetable& timetable, Time earliest);

/// A time as a blueprint's schedule has it: "2030-01-31 18:00", "18:00" for the next such time, or
/// "+1day +2h". An empty `zone` is UTC.
[[nodiscard]] Time read_blueprint_time(const std::string& text, const std::string& zone, Time now);

}  // namespace tutti
