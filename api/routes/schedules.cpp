#include "api/routes/schedules.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "api/http/errors.hpp"
#include "api/http/listing.hpp"
#include "api/routes/common_fields.hpp"
#include "api/routes/edits.hpp"
#include "api/routes/routes.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "workflows/fleet/timetables.hpp"
#include "workflows/manager/manager.hpp"

namespace tutti::api {
namespace {

using http::Call;
using http::Fields;

Map show_rule(const Timetable& timetable) {
  Map rule{{"rrule", timetable.rrule},
           {"recurrence", timetable.recurrence},
           {"weekdays", timetable.weekdays},
           {"count", timetable.count}};
  rule.erase_if([](const Map::Entry& part) { return !part.second.truthy(); });
  return rule;
}

struct ShowSchedule {
  std::size_t most_occurrences = 1000;

  Map operator()(const ScheduleRecord& schedule, const http::Selection& selection) const {
    List upcoming;
    if (schedule.next && selection.wants({"all_next_occurrences"})) {
      const Time from = schedule.enabled ? *schedule.next : current_time();
      for (const Time time : occurrences(schedule.timetable, from, most_occurrences)) {
        // Clients parse these in this form alone: 2030-01-31 18:00:00
        upcoming.emplace_back(replace_all(format_time(time).substr(0, 19), "T", " "));
      }
    }
    const auto& status = schedule.latest_status;
    return with_ownership(
        {{"id", schedule.id},
         {"deployment_id", schedule.deployment_id},
         {"workflow_id", schedule.workflow},
         {"parameters", show_arguments(schedule.parameters)},
         {"execution_arguments", schedule.arguments},
         {"since", show_time(schedule.timetable.since)},
         {"until", show_time(schedule.timetable.until)},
         {"rule", show_rule(schedule.timetable)},
         {"slip", schedule.slip},
         {"stop_on_fail", schedule.stop_on_fail},
         {"enabled", schedule.enabled},
         {"next_occurrence", schedule.enabled ? show_time(schedule.next) : Value{}},
         {"all_next_occurrences", std::move(upcoming)},
         {"latest_execution", or_null(schedule.latest_execution)},
         {"latest_execution_status", status ? Value{to_string(*status)} : Value{}},
         {"error", or_null(schedule.error)}},
        schedule.ownership);
  }
};

Map read_arguments(const Fields& given) {
  Map arguments;
  for (const char* name : {"force", "dry_run", "is_dry_run", "allow_custom_parameters"}) {
    if (given.has(name)) arguments.set(name, given.flag(name));
  }
  if (const auto wait = given.seconds("wait_after_fail")) {
    arguments.set("wait_after_fail", to_seconds(*wait));
  }
  return arguments;
}

/// What a body gives of the one way to recur replaces the other way.
void read_timetable(const Fields& body, Timetable& timetable) {
  timetable.since = body.time("since").value_or(timetable.since);
  if (body.has("until")) timetable.until = body.time("until");
  if (body["rrule"].truthy()) timetable = {.since = timetable.since, .until = timetable.until};
  if (body["recurrence"].truthy()) timetable.rrule.clear();
  timetable.rrule = body.text("rrule").value_or(timetable.rrule);
  timetable.recurrence = body.text("recurrence").value_or(timetable.recurrence);
  if (body.has("weekdays")) timetable.weekdays = body.strings("weekdays");
  if (body.has("count")) timetable.count = body.integer("count", 1, 50'000);
}

void read_schedule(const Fields& body, ScheduleRecord& schedule) {
  schedule.workflow = body.text("workflow_id").value_or(schedule.workflow);
  if (body.has("parameters")) schedule.parameters = body.map("parameters");
  if (body.has("execution_arguments")) {
    schedule.arguments = read_arguments(Fields{body.map("execution_arguments")});
  }
  read_timetable(body, schedule.timetable);
  schedule.slip = body.integer("slip", 0).value_or(schedule.slip);
  schedule.stop_on_fail = body.boolean("stop_on_fail").value_or(schedule.stop_on_fail);
  schedule.enabled = body.boolean("enabled").value_or(schedule.enabled);
}

/// Cloudify's own form is 203001311800+0100.
Time read_scheduled_time(const Fields& body) {
  static const RE2 compact{R"((\d{4})(\d\d)(\d\d)(\d\d)(\d\d)([+-])([01]\d):?([0-5]\d))"};
  const std::string text = body.required_text("scheduled_time");
  std::string at[6];
  int hours = 0;
  int minutes = 0;
  const bool is_compact = RE2::FullMatch(text, compact, &at[0], &at[1], &at[2], &at[3], &at[4],
                                         &at[5], &hours, &minutes);
  const std::optional<Time> time = parse_time(
      is_compact ? fmt::format("{}-{}-{}T{}:{}", at[0], at[1], at[2], at[3], at[4]) : text);
  if (!time) throw invalid("'scheduled_time' must be a time such as 203001311800+0100");
  return *time - std::chrono::minutes{(hours * 60 + minutes) * (at[5] == "-" ? -1 : 1)};
}

std::string deployment_of(const Call& call) {
  return call.options().required_text("deployment_id");
}

}  // namespace

http::Response schedule_execution(Manager& manager, const Call& call, const Fields& body) {
  const Time time = read_scheduled_time(body);
  if (time + std::chrono::minutes{1} <= current_time()) {
    throw invalid("'scheduled_time' has passed");
  }
  const ScheduleRecord schedule =
      manager.schedules.add(call.caller, {.id = "once-" + random_uuid(),
                                          .deployment_id = body.required_text("deployment_id"),
                                          .workflow = body.required_text("workflow_id"),
                                          .parameters = body.map("parameters"),
                                          .arguments = read_arguments(body),
                                          .timetable = {.count = 1, .since = time}});
  return http::json_response(Map{{"id", nullptr},
                                 {"status", "scheduled"},
                                 {"schedule_id", schedule.id},
                                 {"deployment_id", schedule.deployment_id},
                                 {"workflow_id", schedule.workflow},
                                 {"scheduled_for", show_time(time)}},
                             201);
}

void add_schedule_routes(http::Router& router, Manager& manager) {
  router.add("GET", "/execution-schedules", [&](const Call& call) {
    const ListQuery query = http::list_query(call);
    return http::list_response(
        call, query, manager.store.schedules.list(call.caller.reach(), query), ShowSchedule{100});
  });
  router.add("GET", "/execution-schedules/{id}", [&](const Call& call) {
    return http::item_response(
        call, manager.schedules.get(call.caller, deployment_of(call), call.id), ShowSchedule{});
  });
  router.add("PUT", "/execution-schedules/{id}", [&](const Call& call) {
    const Fields body = call.body();
    ScheduleRecord schedule{.id = call.id,
                            .deployment_id = deployment_of(call),
                            .workflow = body.required_text("workflow_id")};
    if (!body.has("since")) throw invalid("'since' is required");
    read_schedule(body, schedule);
    return http::item_response(call, manager.schedules.add(call.caller, schedule), ShowSchedule{},
                               201);
  });
  router.add("PATCH", "/execution-schedules/{id}", [&](const Call& call) {
    const Fields body = call.body();
    const ScheduleRecord edited =
        manager.schedules.edit(call.caller, deployment_of(call), call.id,
                               [&](ScheduleRecord& schedule) { read_schedule(body, schedule); });
    return http::item_response(call, edited, ShowSchedule{}, 201);
  });
  router.add("DELETE", "/execution-schedules/{id}", [&](const Call& call) {
    manager.store.schedules.remove(
        manager.schedules.get(call.caller, deployment_of(call), call.id).key);
    return http::Response{204};
  });
}

}  // namespace tutti::api
