#include "workflows/fleet/calendar.hpp"

#include <algorithm>
#include <memory>
#include <mutex>

#include <fmt/format.h>
#include <libical/ical.h>
#include <re2/re2.h>

#include "core/error.hpp"
#include "core/shared_library.hpp"
#include "core/text.hpp"
#include "core/value.hpp"

namespace tutti {
namespace {

using namespace std::chrono;

/// libical tries one period after another, so this is how far ahead we let it look.
constexpr std::int64_t max_periods = 100'000;
constexpr int max_count = 50'000;
constexpr Time last_time = sys_days{year{2500} / 1 / 1};

struct Libical {
  decltype(&icalrecurrencetype_from_string) parse;
  decltype(&icalrecur_iterator_new) iterate;
  decltype(&icalrecur_iterator_next) next;
  decltype(&icalrecur_iterator_free) free;
  decltype(&icaltimezone_get_builtin_timezone) find_zone;
  decltype(&icaltimezone_get_utc_offset) offset;
};

Libical load() {
  const SharedLibrary library{"libical.so.3"};
  Libical ical{};
  library.bind(ical.parse, "icalrecurrencetype_from_string");
  library.bind(ical.iterate, "icalrecur_iterator_new");
  library.bind(ical.next, "icalrecur_iterator_next");
  library.bind(ical.free, "icalrecur_iterator_free");
  library.bind(ical.find_zone, "icaltimezone_get_builtin_timezone");
  library.bind(ical.offset, "icaltimezone_get_utc_offset");
  return ical;
}

const Libical& libical() {
  static const Libical ical = load();
  return ical;
}

icaltimetype to_ical(Time time) {
  const sys_days day = floor<days>(time);
  const year_month_day date{day};
  const hh_mm_ss clock{floor<seconds>(time - day)};
  icaltimetype result{};
  result.year = static_cast<int>(date.year());
  result.month = static_cast<int>(static_cast<unsigned>(date.month()));
  result.day = static_cast<int>(static_cast<unsigned>(date.day()));
  result.hour = static_cast<int>(clock.hours().count());
  result.minute = static_cast<int>(clock.minutes().count());
  result.second = static_cast<int>(clock.seconds().count());
  return result;
}

/// Nothing for libical's null time.
std::optional<Time> from_ical(const icaltimetype& time) {
  if (time.year == 0) return std::nullopt;
  return sys_days{year{time.year} / time.month / time.day} + hours{time.hour} +
         minutes{time.minute} + seconds{time.second};
}

Error bad_rule(const std::string& text, std::string_view why) {
  return invalid(fmt::format("the recurrence rule '{:.200}' {}", text, why));
}

icalrecurrencetype parse(const std::string& text) {
  // libical passes over what it does not know, and wraps numbers that are too large.
  static const RE2 form{
      "((FREQ=[A-Z]+|UNTIL=\\d{8}(T\\d{6}Z?)?|COUNT=[1-9]\\d{0,8}|INTERVAL=[1-9]\\d{0,3}|"
      "WKST=[A-Z]{2}|BYDAY=(([+-]?[1-9]\\d?)?(MO|TU|WE|TH|FR|SA|SU),?)+|"
      "BY(SECOND|MINUTE|HOUR|MONTHDAY|YEARDAY|WEEKNO|MONTH|SETPOS)=[+-]?\\d{1,3}(,[+-]?\\d{1,3})*)"
      "(;|$))+"};
  if (RE2::FullMatch(text, form)) {
    const icalrecurrencetype rule = libical().parse(text.c_str());
    if (rule.freq != ICAL_NO_RECURRENCE) return rule;
  }
  throw bad_rule(text, "is not valid; write one such as FREQ=WEEKLY;BYDAY=MO,FR;BYHOUR=3");
}

/// Nothing for months and years, whose lengths vary.
std::optional<Duration> period_of(const icalrecurrencetype& rule) {
  switch (rule.freq) {
    case ICAL_SECONDLY_RECURRENCE:
      return seconds{rule.interval};
    case ICAL_MINUTELY_RECURRENCE:
      return minutes{rule.interval};
    case ICAL_HOURLY_RECURRENCE:
      return hours{rule.interval};
    case ICAL_DAILY_RECURRENCE:
      return days{rule.interval};
    case ICAL_WEEKLY_RECURRENCE:
      return weeks{rule.interval};
    default:
      return std::nullopt;
  }
}

/// The values of one of a rule's BY parts.
template <std::size_t size>
std::vector<int> values_of(const short (&part)[size]) {
  return {part, std::find(part, part + size, ICAL_RECURRENCE_ARRAY_MAX)};
}

/// The BY parts that only leave occurrences out. libical 3.0 loses the interval over some of them,
/// and knows no days from a month's end, so they are taken from the rule and applied here.
class Limits {
 public:
  explicit Limits(icalrecurrencetype& rule) {
    const auto take = [&](auto& part, icalrecurrencetype_frequency longest) {
      std::vector<int> values;
      if (rule.freq > longest) return values;
      values = values_of(part);
      part[0] = ICAL_RECURRENCE_ARRAY_MAX;
      return values;
    };
    seconds_ = take(rule.by_second, ICAL_SECONDLY_RECURRENCE);
    minutes_ = take(rule.by_minute, ICAL_MINUTELY_RECURRENCE);
    hours_ = take(rule.by_hour, ICAL_HOURLY_RECURRENCE);
    days_ = take(rule.by_month_day, ICAL_DAILY_RECURRENCE);
  }

  [[nodiscard]] bool admit(const icaltimetype& time) const {
    const auto among = [](int value, const std::vector<int>& values) {
      return values.empty() || std::ranges::find(values, value) != values.end();
    };
    const auto month_days = static_cast<unsigned>((year{time.year} / time.month / last).day());
    return among(time.second, seconds_) && among(time.minute, minutes_) &&
           among(time.hour, hours_) &&
           (among(time.day, days_) || among(time.day - static_cast<int>(month_days) - 1, days_));
  }

 private:
  std::vector<int> seconds_;
  std::vector<int> minutes_;
  std::vector<int> hours_;
  std::vector<int> days_;
};

/// The longest that the rule's limits can keep it from occurring.
Duration longest_pause(const icalrecurrencetype& rule) {
  const auto given = [](const short* values) { return *values != ICAL_RECURRENCE_ARRAY_MAX; };
  if (given(rule.by_month) || given(rule.by_month_day) || given(rule.by_year_day)) return years{9};
  if (given(rule.by_day)) return weeks{1};
  return given(rule.by_hour) ? days{1} : Duration{};
}

std::vector<Time> walk(const std::string& text, Time start, Time earliest, std::size_t most) {
  icalrecurrencetype rule = parse(text);
  Time horizon = last_time;
  if (const std::optional<Duration> period = period_of(rule)) {
    // A start that is whole periods later gives the same occurrences.
    start += *period * std::max<std::int64_t>((earliest - start) / *period - 1, 0);
    horizon = std::min(horizon, start + *period * max_periods);
  }
  const Limits limits{rule};
  rule.count = 0;
  rule.until = to_ical(horizon);

  const std::unique_ptr<icalrecur_iterator, decltype(Libical::free)> iterator{
      libical().iterate(rule, to_ical(start)), libical().free};
  std::vector<Time> times;
  for (std::int64_t skipped = 0; iterator && times.size() < most;) {
    const icaltimetype next = libical().next(iterator.get());
    const std::optional<Time> time = from_ical(next);
    if (!time) break;
    if (*time >= earliest && limits.admit(next)) {
      times.push_back(*time);
    } else if (++skipped > 2 * max_periods) {
      if (!times.empty()) break;
      throw bad_rule(text, "passes over too many times; give it a later start, or fewer parts");
    }
  }
  return times;
}

/// libical takes the values of a BY part in the order given, and would go back in time.
std::string with_sorted_numbers(const std::string& text) {
  Strings parts = split(text, ";");
  for (std::string& part : parts) {
    const Strings sides = split(part, "=");
    if (!contains(Strings{"BYSECOND", "BYMINUTE", "BYHOUR", "BYMONTH"}, sides.front())) continue;
    Strings values = split(sides.back(), ",");
    std::ranges::sort(values, {}, [](const std::string& value) { return std::stoi(value); });
    part = sides.front() + "=" + join(values, ",");
  }
  return join(parts, ";");
}

}  // namespace

RecurrenceRule::RecurrenceRule(std::string text, Time start)
    : text_{std::move(text)}, start_{floor<seconds>(start)} {
  const icalrecurrencetype rule = parse(text_);
  const std::optional<Duration> period = period_of(rule);
  if (period && *period * max_periods < longest_pause(rule)) {
    throw bad_rule(text_, "takes steps too short for the days that it skips; use longer ones");
  }
  if (rule.count > max_count) throw bad_rule(text_, fmt::format("counts beyond {}", max_count));
  const bool several_a_day = values_of(rule.by_hour).size() > 1 ||
                             values_of(rule.by_minute).size() > 1 ||
                             values_of(rule.by_second).size() > 1;
  // libical would count days, not times.
  if (contains(text_, "BYSETPOS") && (period || several_a_day)) {
    throw bad_rule(text_,
                   "can have BYSETPOS only if it is monthly or yearly, with one time of day");
  }
  const bool is_yearly = rule.freq == ICAL_YEARLY_RECURRENCE;
  if (!is_yearly && (contains(text_, "BYYEARDAY") || contains(text_, "BYWEEKNO"))) {
    throw bad_rule(text_, "can have BYYEARDAY or BYWEEKNO only if it is yearly");
  }
  // Without this, libical keeps to the month of the start.
  if (is_yearly && contains(text_, "BYMONTHDAY=") && !contains(text_, "BYMONTH=")) {
    text_.insert(0, "BYMONTH=1,2,3,4,5,6,7,8,9,10,11,12;");
  }
  text_ = with_sorted_numbers(text_);
}

std::optional<Time> RecurrenceRule::end() const {
  const icalrecurrencetype rule = parse(text_);
  if (rule.count == 0) return from_ical(rule.until);
  const auto count = static_cast<std::size_t>(rule.count);
  const std::vector<Time> times = walk(text_, start_, start_, count);
  if (times.size() < count) throw bad_rule(text_, "does not reach its count in a useful time");
  return times.back();
}

std::vector<Time> RecurrenceRule::occurrences(Time earliest, std::size_t most) const {
  return walk(text_, start_, std::max(earliest, start_), most);
}

Duration utc_offset(const std::string& zone, Time local) {
  static std::mutex mutex;  // libical fills its table of zones as they are asked for
  const std::scoped_lock lock{mutex};
  const bool is_name = RE2::FullMatch(zone, R"([A-Za-z][\w+-]*(/[\w+-]+)*)");
  icaltimezone* found = is_name ? libical().find_zone(zone.c_str()) : nullptr;
  if (found == nullptr) throw invalid(fmt::format("there is no time zone '{}'", zone));
  icaltimetype time = to_ical(local);
  return seconds{libical().offset(found, &time, nullptr)};
}

}  // namespace tutti
