#include "core/time.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ctime>

#include <fmt/format.h>

namespace tutti {

using namespace std::chrono_literals;
using std::chrono::floor;
using std::chrono::system_clock;

Time current_time() {
  return floor<Duration>(system_clock::now());
}

Duration from_seconds(double seconds) {
  constexpr double century = 100 * 365.25 * 24 * 3600;
  return seconds > 0 ? Duration{std::llround(std::min(seconds, century) * 1000)} : Duration{};
}

double to_seconds(Duration duration) {
  return std::chrono::duration<double>{duration}.count();
}

std::string format_time(Time time) {
  const auto midnight = floor<std::chrono::days>(time);
  const std::chrono::year_month_day date{midnight};
  const std::chrono::hh_mm_ss clock{time - midnight};
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", int{date.year()},
                     unsigned{date.month()}, unsigned{date.day()}, clock.hours().count(),
                     clock.minutes().count(), clock.seconds().count(), clock.subseconds().count());
}

std::optional<Time> parse_time(std::string_view text) {
  if (text.ends_with('Z')) text.remove_suffix(1);
  std::string spaced{text};
  std::replace(spaced.begin(), spaced.end(), 'T', ' ');
  for (const char* format : {"%Y-%m-%d %H:%M:%S", "%Y-%m-%d %H:%M", "%Y-%m-%d"}) {
    std::tm fields{};
    const char* end = strptime(spaced.c_str(), format, &fields);
    if (end == nullptr) continue;
    const std::string_view fraction = end;
    const bool is_fraction = fraction.starts_with('.') &&
                             fraction.find_first_not_of("0123456789", 1) == std::string_view::npos;
    if (!fraction.empty() && !is_fraction) return std::nullopt;
    return Time{std::chrono::seconds{timegm(&fields)}} + from_seconds(std::strtod(end, nullptr));
  }
  return std::nullopt;
}

std::string format_duration(Duration duration) {
  if (duration < 1s) return fmt::format("{} ms", duration.count());
  if (duration < 1min) return fmt::format("{:.3g} s", to_seconds(duration / 100 * 100));
  if (duration < 1h) return fmt::format("{} min {} s", duration / 1min, duration % 1min / 1s);
  return fmt::format("{} h {} min", duration / 1h, duration % 1h / 1min);
}

}  // namespace tutti
