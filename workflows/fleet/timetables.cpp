#include "workflows/fleet/timetables.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <re2/re2.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "workflows/fleet/calendar.hpp"

namespace tutti {
namespace {

using namespace std::chrono;

struct Unit {
  const char* names;
  const char* frequency;
  Duration length;  ///< Zero for those that are counted in months.
  int months = 0;
};

constexpr Unit units[] = {{"sec(ond)?s?", "SECONDLY", 1s}, {"min(ute)?s?", "MINUTELY", 1min},
                          {"h(our)?s?", "HOURLY", 1h},     {"d(ay)?s?", "DAILY", 24h},
                          {"w(eek)?s?", "WEEKLY", 168h},   {"mo(nth)?s?", "MONTHLY", {}, 1},
                          {"y(ear)?s?", "YEARLY", {}, 12}};

struct Period {
  int number;
  const Unit& unit;
};

Period read_period(std::string_view what, const std::string& text) {
  int number = 0;
  std::string name;
  if (RE2::FullMatch(text, R"((\d{1,4}) ?([a-z]+) *)", &number, &name)) {
    for (const Unit& unit : units) {
      if (RE2::FullMatch(name, unit.names)) return {number, unit};
    }
  }
  throw invalid(fmt::format(
      "{} must be a number up to 9999 and one of sec, min, h, d, w, mo and y, not '{:.60}'", what,
      text));
}

std::string ascii_upper(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::toupper(c); });
  return text;
}

std::string rule_of_recurrence(const Timetable& timetable) {
  const Period period = read_period("'recurrence'", timetable.recurrence);
  if (period.number == 0) throw invalid("'recurrence' must be longer than zero");
  std::string rule = fmt::format("FREQ={};INTERVAL={}", period.unit.frequency, period.number);

  Strings days;
  for (const std::string& written : timetable.weekdays) {
    const std::string day = ascii_upper(written);
    if (!RE2::FullMatch(day, "([1-4]|L-)?(SU|MO|TU|WE|TH|FR|SA)")) {
      throw invalid(
          fmt::format("'weekdays' takes su, mo, tu, we, th, fr and sa, each perhaps "
                      "after 1 to 4 or l-, not '{:.60}'",
                      written));
    }
    if (day.size() > 2 && period.unit.months == 0) {
      throw invalid(fmt::format("'weekdays': '{}' needs a recurrence of months or years", written));
    }
    days.push_back(replace_all(day, "L-", "-1"));
  }
  if (!days.empty()) rule += ";BYDAY=" + join(days, ",");
  if (timetable.count) rule += fmt::format(";COUNT={}", *timetable.count);
  return rule;
}

RecurrenceRule rule_of(const Timetable& timetable) {
  if (timetable.rrule.empty()) return {rule_of_recurrence(timetable), timetable.since};

  static const RE2 lines{
      R"(\s*(?:DTSTART:(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z?\s+)?(?:RRULE:)?(\S*)\s*)"};
  const std::string text = ascii_upper(timetable.rrule);
  std::string at[6];
  std::string rule;
  if (!RE2::FullMatch(text, lines, &at[0], &at[1], &at[2], &at[3], &at[4], &at[5], &rule)) {
    throw invalid("'rrule' must be one RRULE line, perhaps after a DTSTART line in UTC");
  }
  if (at[0].empty()) return {rule, timetable.since};
  const std::optional<Time> start =
      parse_time(fmt::format("{}-{}-{}T{}:{}:{}", at[0], at[1], at[2], at[3], at[4], at[5]));
  if (!start) throw invalid("'rrule' has a DTSTART that is no time");
  return {rule, *start};
}

bool runs_once(const Timetable& timetable) {
  return timetable.rrule.empty() && timetable.recurrence.empty();
}

Time after_period(Time time, const Period& period) {
  const sys_days day = floor<days>(time);
  year_month_day date = year_month_day{day} + months{period.unit.months * period.number};
  if (!date.ok()) date = date.year() / date.month() / last;
  return sys_days{date} + (time - day) + period.unit.length * period.number;
}

}  // namespace

Timetable checked(Timetable timetable) {
  timetable.since = floor<seconds>(timetable.since);
  if (timetable.since < Time{}) throw invalid("'since' must not be before 1970");
  if (timetable.until && *timetable.until < timetable.since) {
    throw invalid("'until' must not be before 'since'");
  }
  const bool has_details = timetable.count || !timetable.weekdays.empty();
  if (!timetable.rrule.empty() && (has_details || !timetable.recurrence.empty())) {
    throw invalid("'rrule' cannot go with 'recurrence', 'count' or 'weekdays'");
  }
  if (runs_once(timetable)) {
    if (timetable.count != 1 || !timetable.weekdays.empty()) {
      throw invalid("a schedule needs 'recurrence' or 'rrule', or else a 'count' of 1 alone");
    }
    timetable.last = timetable.since;
    return timetable;
  }
  const RecurrenceRule rule = rule_of(timetable);
  if (rule.occurrences(timetable.since, 1).empty()) {
    throw invalid(fmt::format("'{}' never occurs", timetable.rrule.empty() ? "weekdays" : "rrule"));
  }
  timetable.last = rule.end();
  if (timetable.until) {
    timetable.last = std::min(*timetable.until, timetable.last.value_or(Time::max()));
  }
  return timetable;
}

std::vector<Time> occurrences(const Timetable& timetable, Time earliest, std::size_t most) {
  const Time end = timetable.last.value_or(Time::max());
  if (earliest > end) return {};
  if (runs_once(timetable)) return {timetable.since};
  std::vector<Time> times = rule_of(timetable).occurrences(earliest, most);
  std::erase_if(times, [&](Time time) { return time > end; });
  return times;
}

std::optional<Time> next_occurrence(const Timetable& timetable, Time earliest) {
  const std::vector<Time> times = occurrences(timetable, earliest, 1);
  return times.empty() ? std::nullopt : std::optional{times.front()};
}

Time read_blueprint_time(const std::string& text, const std::string& zone, Time now) {
  if (text.starts_with('+')) {
    for (const std::string& period : split(text.substr(1), "+")) {
      now = after_period(now, read_period("a relative time", period));
    }
    return now;
  }
  const auto offset = [&](Time local) { return zone.empty() ? 0ms : utc_offset(zone, local); };
  std::string parts[6];
  const bool has_form =
      RE2::FullMatch(text, R"((?:(\d{4})-(\d\d?)-(\d\d?) )?(\d\d?):(\d\d?)(?::(\d\d?))?)",
                     &parts[0], &parts[1], &parts[2], &parts[3], &parts[4], &parts[5]);
  const bool has_date = !parts[0].empty();
  const std::string date = has_date ? fmt::format("{}-{:0>2}-{:0>2}", parts[0], parts[1], parts[2])
                                    : format_time(now + offset(now)).substr(0, 10);
  std::optional<Time> local =
      parse_time(fmt::format("{}T{:0>2}:{:0>2}:{:0>2}", date, parts[3], parts[4], parts[5]));
  if (!has_form || !local) throw invalid(fmt::format("'{:.60}' is not a time", text));
  if (!has_date && *local - offset(*local) < now) *local += 24h;
  return *local - offset(*local);
}

}  // namespace tutti
