#include "workflows/fleet/schedule_service.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "core/log.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "workflows/fleet/timetables.hpp"
#include "workflows/manager/names.hpp"

namespace tutti {
namespace {

using namespace std::chrono_literals;

/// A `slip` of no minutes still allows the seconds before the first.
Duration lateness_allowed(const ScheduleRecord& schedule) {
  return 1min * (schedule.slip + 1);
}

/// One that was to begin "now" is already a moment late when it is stored.
std::optional<Time> first_occurrence(const ScheduleRecord& schedule, Time now) {
  const Time since = schedule.timetable.since;
  const bool just_began = since < now && now - since < lateness_allowed(schedule);
  return next_occurrence(schedule.timetable, just_began ? since : now);
}

ScheduleRecord read_declared(const Value& written, const Plan& plan, const Ownership& ownership) {
  const auto text = [&](const char* key) {
    return written[key].is_null() ? "" : written[key].as_string();
  };
  const auto map = [&](const char* key) {
    return written[key].is_null() ? Map{} : written[key].as_map();
  };
  const auto time = [&](const char* key) {
    return read_blueprint_time(text(key), text("timezone"), ownership.created_at);
  };

  Timetable timetable{.recurrence = text("recurrence"), .since = time("since")};
  if (written["weekdays"].truthy()) timetable.weekdays = written["weekdays"].as_strings();
  if (written["count"].truthy()) timetable.count = written["count"].as_integer();
  if (written["until"].truthy()) timetable.until = time("until");

  ScheduleRecord schedule{.ownership = ownership,
                          .workflow = text("workflow"),
                          .parameters = map("workflow_parameters"),
                          .arguments = map("execution_arguments"),
                          .timetable = checked(timetable),
                          .stop_on_fail = written["stop_after_fail"].truthy(),
                          .enabled = written["default_enabled"] != Value{false}};
  if (written["slip"].truthy()) {
    schedule.slip = std::clamp<std::int64_t>(written["slip"].as_integer(), 0, INT32_MAX);
  }
  if (!plan.workflows.contains(schedule.workflow)) {
    throw invalid(fmt::format("there is no workflow '{}'", schedule.workflow));
  }
  schedule.next = first_occurrence(schedule, ownership.created_at);
  return schedule;
}

}  // namespace

std::vector<ScheduleRecord> declared_schedules(const Plan& plan, const Ownership& ownership) {
  const Value& declared = plan.deployment_settings.get("default_schedules");
  std::vector<ScheduleRecord> schedules;
  if (!declared.truthy()) return schedules;
  for (const auto& [id, written] : declared.as_map()) {
    try {
      check_id("its name", id);
      schedules.push_back(read_declared(written, plan, ownership));
      schedules.back().id = id;
    } catch (const Error& error) {
      throw Error{error.kind(), fmt::format("default schedule '{}': {}", id, error.what()),
                  "deployment_creation_error"};
    }
  }
  return schedules;
}

StartRequest ScheduleService::request_of(const ScheduleRecord& schedule) const {
  const Map& arguments = schedule.arguments;
  const bool force = arguments.get("force").truthy();
  StartRequest request{
      .deployment_id = schedule.deployment_id,
      .workflow = schedule.workflow,
      .parameters = schedule.parameters,
      .allow_custom_parameters = arguments.get("allow_custom_parameters").truthy(),
      .dry_run = arguments.get("dry_run").truthy() || arguments.get("is_dry_run").truthy(),
      .ignore_availability = force,
      .run = {.settings = executions_.default_settings(),
              .when_busy = force ? WhenBusy::run_alongside : WhenBusy::queue,
              .ignore_dependents = force}};
  if (const Value& wait = arguments.get("wait_after_fail"); wait.is_number()) {
    request.run.settings.wait_after_fail = from_seconds(wait.as_number());
  }
  return request;
}

void ScheduleService::check(const Caller& caller, ScheduleRecord& schedule) const {
  // What depends on the deployment's state is judged at each run.
  StartRequest request = request_of(schedule);
  request.ignore_availability = request.run.ignore_dependents = true;
  request.run.when_busy = WhenBusy::queue;
  schedule.deployment = executions_.prepare(caller, request).execution.deployment.value();
  schedule.timetable = checked(schedule.timetable);
}

ScheduleRecord ScheduleService::add(const Caller& caller, ScheduleRecord schedule) {
  check_id("schedule id", schedule.id);
  check(caller, schedule);
  schedule.ownership = caller.ownership();
  schedule.next = first_occurrence(schedule, schedule.ownership.created_at);
  store_.schedules.add(schedule);
  schedule = get(caller, schedule.deployment_id, schedule.id);
  dispatcher_.attend_to_schedules();
  return schedule;
}

ScheduleRecord ScheduleService::edit(const Caller& caller, const std::string& deployment,
                                     const std::string& id,
                                     const std::function<void(ScheduleRecord&)>& change) {
  while (true) {
    const ScheduleRecord before = get(caller, deployment, id);
    ScheduleRecord schedule = before;
    change(schedule);
    if (schedule.workflow != before.workflow || schedule.parameters != before.parameters ||
        schedule.arguments != before.arguments) {
      // It runs with its creator's rights, which others must not borrow for something else.
      schedule.ownership.created_by = caller.user;
      check(caller, schedule);
    }
    schedule.timetable = checked(schedule.timetable);
    if (schedule.timetable != before.timetable || !before.enabled) {
      schedule.next = next_occurrence(schedule.timetable, current_time());
    }
    if (!store_.schedules.save(schedule)) continue;
    dispatcher_.attend_to_schedules();
    return schedule;
  }
}

ScheduleRecord ScheduleService::get(const Caller& caller, const std::string& deployment,
                                    const std::string& id) const {
  const Key key = store_.deployments.get(caller.reach(), deployment).key;
  const ListQuery query{.filters = {{"id", {id}}, {"deployment_id", {deployment}}}};
  for (ScheduleRecord& schedule : store_.schedules.list(caller.reach(), query).items) {
    if (schedule.deployment == key) return std::move(schedule);
  }
  throw not_found("schedule", id);
}

std::optional<Time> ScheduleService::run_due(Time now) {
  constexpr std::int64_t batch = 50;
  for (ScheduleRecord& schedule : store_.schedules.due(now, batch)) run(std::move(schedule), now);
  return store_.schedules.next_due();
}

Submission ScheduleService::prepare_run(const ScheduleRecord& schedule, Time due, Time now) const {
  // Of the occurrences that passed while nobody ran them, at most one is made up for.
  const Time oldest = now - lateness_allowed(schedule);
  // One that an update has just brought may have been due while that update waited.
  const bool is_new = schedule.ownership.created_at >= oldest;
  const std::optional<Time> timely =
      next_occurrence(schedule.timetable, is_new ? due : std::max(due, oldest));
  if (!timely || *timely > now) throw invalid("it was later than 'slip' allows");
  if (schedule.latest_status == ExecutionStatus::queued) {
    throw invalid(fmt::format("execution {} is still queued", schedule.latest_execution));
  }
  const Ownership& owner = schedule.ownership;
  const Caller caller = Caller::acting_as(store_.accounts, owner.created_by, owner.tenant);
  if (caller.role < Role::operations) {
    throw invalid(fmt::format("user '{}' may no longer run workflows", caller.user));
  }
  Submission submission = executions_.prepare(caller, request_of(schedule));
  submission.execution.id = random_uuid();
  submission.execution.scheduled_for = timely;
  return submission;
}

void ScheduleService::run(ScheduleRecord schedule, Time now) {
  const Time due = std::exchange(schedule.next, std::nullopt).value();
  schedule.error.clear();
  try {
    schedule.next = next_occurrence(schedule.timetable, now + 1ms);
    Submission submission = prepare_run(schedule, due, now);
    const AuditScope audit{
        {.at = now,
         .user = schedule.ownership.created_by,
         .tenant = schedule.ownership.tenant,
         .resource = "executions",
         .subject = submission.execution.id,
         .operation = "create",
         .request = fmt::format("schedule '{}' ({})", schedule.id, schedule.workflow)}};
    if (store_.schedules.save(schedule, &submission)) dispatcher_.attend(submission.execution.key);
  } catch (const Error& error) {
    // A full disk or a missing library may yet be mended, and the alarm tries again.
    if (error.kind() == Error::Kind::unavailable && !contains(error.code(), "maintenance")) throw;
    schedule.error = fmt::format("nothing was started for {}: {}", format_time(due), error.what());
    if (!store_.schedules.save(schedule)) return;
    log(LogLevel::warning, fmt::format("schedule '{}' of deployment '{}': {}", schedule.id,
                                       schedule.deployment_id, schedule.error));
  }
}

}  // namespace tutti
