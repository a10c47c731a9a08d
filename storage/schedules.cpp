#include "storage/schedules.hpp"

#include <fmt/format.h>

#include "core/json.hpp"
#include "storage/cipher.hpp"
#include "storage/execution_queue.hpp"
#include "storage/fleet_rows.hpp"
#include "storage/rows.hpp"
#include "storage/sql/listing.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;
using Type = sql::Field::Type;

const sql::Listing listing{
    .columns =
        "s.key, s.id, d.tenant, s.created_by, d.visibility, s.created_at, d.key, d.id, s.workflow, "
        "s.parameters, s.arguments, s.rrule, s.recurrence, s.weekdays, s.run_count, s.since, "
        "s.until, s.last_at, s.slip, s.stop_on_fail, s.enabled, s.next_at, s.error, s.version, "
        "e.id, e.status",
    .from =
        "schedules s JOIN deployments d ON d.key = s.deployment LEFT JOIN executions e "
        "ON e.key = (SELECT max(key) FROM executions WHERE schedule = s.key)",
    .searched = "schedules s JOIN deployments d ON d.key = s.deployment",
    .key = "s.key",
    .owned = "d",
    .fields = {{"id", "s.id"},
               {"deployment_id", "d.id"},
               {"workflow_id", "s.workflow"},
               {"created_by", "s.created_by"},
               {"created_at", "s.created_at", Type::time},
               {"since", "s.since", Type::time},
               {"until", "s.until", Type::time},
               {"next_occurrence", "s.next_at", Type::time},
               {"slip", "s.slip", Type::integer},
               {"stop_on_fail", "s.stop_on_fail", Type::boolean},
               {"enabled", "s.enabled", Type::boolean},
               {"recurrence", "CASE WHEN s.last_at = s.since THEN 'single' ELSE 'recurring' END"}},
    .order = "s.id, d.id"};

ScheduleRecord read_schedule(Row& row, const Cipher& cipher) {
  ScheduleRecord schedule{
      .key = row.integer(),
      .id = row.text(),
      .ownership = read_ownership(row),
      .deployment = row.integer(),
      .deployment_id = row.text(),
      .workflow = row.text(),
      .parameters = cipher.open_value(row.bytes()).as_map(),
      .arguments = parse_json(row.bytes()).as_map(),
      .timetable = {row.text(), row.text(), parse_json(row.bytes()).as_strings(),
                    row.optional_integer(), row.time(), row.optional_time(), row.optional_time()},
      .slip = row.integer(),
      .stop_on_fail = row.boolean(),
      .enabled = row.boolean(),
      .next = row.optional_time(),
      .error = row.text(),
      .version = row.integer(),
      .latest_execution = row.text()};
  if (!row.skip_null()) schedule.latest_status = execution_status_from(row.bytes());
  return schedule;
}

}  // namespace

void insert_schedule(Transaction& db, const Cipher& cipher, Key deployment,
                     const ScheduleRecord& schedule) {
  found(db.integer("SELECT key FROM deployments WHERE key = ?", {deployment}), "deployment");
  const Timetable& when = schedule.timetable;
  const std::int64_t added = db.execute(
      "INSERT INTO schedules (id, created_by, created_at, deployment, workflow, parameters, "
      "arguments, rrule, recurrence, weekdays, run_count, since, until, last_at, slip, "
      "stop_on_fail, enabled, next_at) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
      {schedule.id, schedule.ownership.created_by, schedule.ownership.created_at, deployment,
       schedule.workflow, sql::Blob{cipher.seal_value(schedule.parameters)},
       to_json(schedule.arguments), when.rrule, when.recurrence, to_json(when.weekdays), when.count,
       when.since, when.until, when.last, schedule.slip, schedule.stop_on_fail, schedule.enabled,
       schedule.next});
  if (added == 0) throw conflict(fmt::format("schedule '{}' already exists", schedule.id));
}

void Schedules::add(const ScheduleRecord& schedule) {
  database_.write(
      [&](Transaction& db) { insert_schedule(db, cipher_, schedule.deployment, schedule); });
}

Page<ScheduleRecord> Schedules::list(const Reach& reach, const ListQuery& query) const {
  return listing.page(database_, reach, query,
                      [&](Row& row) { return read_schedule(row, cipher_); });
}

Tallies Schedules::summary(const Reach& reach, const ListQuery& query,
                           const Strings& fields) const {
  return listing.tally(database_, reach, query, fields);
}

bool Schedules::save(const ScheduleRecord& schedule, Submission* run) {
  const Timetable& when = schedule.timetable;
  return database_.write([&](Transaction& db) {
    const std::int64_t saved = db.execute(
        "UPDATE schedules SET created_by = ?, workflow = ?, parameters = ?, arguments = ?, "
        "rrule = ?, recurrence = ?, weekdays = ?, run_count = ?, since = ?, until = ?, "
        "last_at = ?, slip = ?, stop_on_fail = ?, enabled = ?, next_at = ?, error = ?, "
        "version = version + 1 WHERE key = ? AND version = ?",
        {schedule.ownership.created_by, schedule.workflow,
         sql::Blob{cipher_.seal_value(schedule.parameters)}, to_json(schedule.arguments),
         when.rrule, when.recurrence, to_json(when.weekdays), when.count, when.since, when.until,
         when.last, schedule.slip, schedule.stop_on_fail, schedule.enabled, schedule.next,
         schedule.error, schedule.key, schedule.version});
    if (saved == 0) return false;
    if (run != nullptr) {
      run->execution.schedule = schedule.key;
      run->execution.key = submit_execution(db, cipher_, *run);
    }
    return true;
  });
}

void Schedules::remove(Key schedule) {
  database_.write(
      [&](Transaction& db) { db.execute("DELETE FROM schedules WHERE key = ?", {schedule}); });
}

std::vector<ScheduleRecord> Schedules::due(Time now, std::int64_t most) const {
  std::vector<ScheduleRecord> schedules;
  database_.read([&](Transaction& db) {
    db.for_each(listing.select("s.enabled = 1 AND s.next_at <= ? ORDER BY s.next_at LIMIT ?"),
                {now, most}, [&](Row& row) { schedules.push_back(read_schedule(row, cipher_)); });
  });
  return schedules;
}

std::optional<Time> Schedules::next_due() const {
  std::optional<Time> next;
  database_.read([&](Transaction& db) {
    db.for_each("SELECT min(next_at) FROM schedules WHERE enabled = 1", {},
                [&](Row& row) { next = row.optional_time(); });
  });
  return next;
}

}  // namespace tutti
