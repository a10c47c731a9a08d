#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/time.hpp"

// What we ask of libical. It is loaded on first use: ICU and GLib come with it, and would slow
// every start. Times are in UTC and whole seconds. Each function throws Error for bad input.

namespace tutti {

/// An iCalendar recurrence rule (RFC 5545): "FREQ=WEEKLY;BYDAY=MO,FR". Each call does a bounded
/// amount of work, whatever the rule and however long ago it began.
class RecurrenceRule {
 public:
  RecurrenceRule(std::string text, Time start);

  /// The end that its COUNT or UNTIL sets.
  [[nodiscard]] std::optional<Time> end() const;

  /// Up to `most` occurrences, from `earliest` on, without regard to that end.
  [[nodiscard]] std::vector<Time> occurrences(Time earliest, std::size_t most) const;

 private:
  std::string text_;
  Time start_;
};

/// How far the clocks of a zone such as "Europe/Rome" are ahead of UTC, when they show `local`.
[[nodiscard]] Duration utc_offset(const std::string& zone, Time local);

}  // namespace tutti
