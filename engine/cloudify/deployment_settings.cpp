#include "engine/cloudify/deployment_settings.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

namespace tutti::cloudify {
namespace {

using Kind = Value::Kind;

constexpr std::string_view period = R"(\d+ ?(min(ute)?|h(our)?|d(ay)?|w(eek)?|mo(nth)?|y(ear)?)s?)";

void check_form(const Item& written, const std::string& pattern, std::string_view what,
                const char* hint) {
  const std::optional<std::string> text = written.text();
  if (text && !RE2::FullMatch(*text, pattern))
    written.error(fmt::format("'{}' is not {}", *text, what), hint);
}

void check_time(const Item& written) {
  check_form(
      written,
      fmt::format(R"((\+{} *)+|(\d{{4}}-\d\d?-\d\d? )?([01]?\d|2[0-3]):[0-5]?\d(:[0-5]?\d)?)",
                  period),
      "a time", "write '2030-01-31 18:00', '18:00' or '+1day +2h'");
}

void check_schedule(const Item& schedule) {
  schedule.expect_keys({"workflow", "workflow_parameters", "execution_arguments", "since", "until",
                        "timezone", "recurrence", "weekdays", "count", "slip", "default_enabled",
                        "stop_after_fail"});
  schedule.required("workflow").expect(Kind::string);
  schedule["workflow_parameters"].expect(Kind::map);
  check_time(schedule.required("since"));
  check_time(schedule["until"]);
  schedule["timezone"].expect(Kind::string);
  check_form(schedule["recurrence"], std::string{period}, "a period",
             "write '30min', '2 days' or '1w'");
  for (const Item& day : schedule["weekdays"].items()) {
    check_form(day, "(?i).*(su|mo|tu|we|th|fr|sa)", "a day of the week",
               "write su, mo, tu, we, th, fr or sa");
  }
  for (const auto* key : {"count", "slip"}) schedule[key].expect(Kind::integer);
  for (const auto* key : {"default_enabled", "stop_after_fail"})
    schedule[key].expect(Kind::boolean);

  const Item arguments = schedule["execution_arguments"];
  arguments.expect_keys({"force", "is_dry_run", "allow_custom_parameters", "wait_after_fail"});
  for (const auto* key : {"force", "is_dry_run", "allow_custom_parameters"})
    arguments[key].expect(Kind::boolean);
  arguments["wait_after_fail"].expect(Kind::integer);
}

}  // namespace

Map read_deployment_settings(const Item& written, Calls& calls) {
  written.expect_keys({"display_name", "id_template", "default_groups", "default_schedules"});
  if (!written["display_name"].is_map()) written["display_name"].expect(Kind::string);
  written["id_template"].expect(Kind::string);
  written["default_groups"].expect(Kind::list);
  for (const Item& schedule : written["default_schedules"].members()) check_schedule(schedule);
  // Like labels, the settings are needed before there are instances.
  calls.add(written.value(), {.kind = Place::Kind::label}, written);
  return written.map();
}

}  // namespace tutti::cloudify
