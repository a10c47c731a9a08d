#include "storage/update_rows.hpp"

#include <fmt/format.h>

#include "storage/deployment_rows.hpp"
#include "storage/deployments.hpp"
#include "storage/fleet_rows.hpp"
#include "storage/rows.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;

Value encode_time(std::optional<Time> time) {
  return time ? Value{time->time_since_epoch().count()} : Value{};
}

std::optional<Time> decode_time(const Value& stored) {
  if (stored.is_null()) return std::nullopt;
  return Time{Duration{stored.as_integer()}};
}

Value encode_schedule(const ScheduleRecord& schedule) {
  const Timetable& when = schedule.timetable;
  return Map{{"id", schedule.id},
             {"created_by", schedule.ownership.created_by},
             {"workflow", schedule.workflow},
             {"parameters", schedule.parameters},
             {"arguments", schedule.arguments},
             {"rrule", when.rrule},
             {"recurrence", when.recurrence},
             {"weekdays", when.weekdays},
             {"count", when.count},
             {"since", encode_time(when.since)},
             {"until", encode_time(when.until)},
             {"last", encode_time(when.last)},
             {"slip", schedule.slip},
             {"stop_on_fail", schedule.stop_on_fail},
             {"enabled", schedule.enabled},
             {"next", encode_time(schedule.next)}};
}

ScheduleRecord decode_schedule(const Value& stored) {
  const Value& count = stored["count"];
  return {
      .id = stored["id"].as_string(),
      .ownership = {.created_by = stored["created_by"].as_string(), .created_at = current_time()},
      .workflow = stored["workflow"].as_string(),
      .parameters = stored["parameters"].as_map(),
      .arguments = stored["arguments"].as_map(),
      .timetable = {.rrule = stored["rrule"].as_string(),
                    .recurrence = stored["recurrence"].as_string(),
                    .weekdays = stored["weekdays"].as_strings(),
                    .count = count.is_null() ? std::nullopt : std::optional{count.as_integer()},
                    .since = decode_time(stored["since"]).value(),
                    .until = decode_time(stored["until"]),
                    .last = decode_time(stored["last"])},
      .slip = stored["slip"].as_integer(),
      .stop_on_fail = stored["stop_on_fail"].truthy(),
      .enabled = stored["enabled"].truthy(),
      .next = decode_time(stored["next"])};
}

void require_same_plan(Transaction& db, Key deployment, const UpdateIntent& update) {
  const std::string name =
      db.text("SELECT id FROM deployments WHERE key = ?", {deployment}).value();
  const std::optional<std::string> other = db.text(
      "SELECT e.id FROM executions e JOIN updates u ON u.execution = e.key "
      "WHERE e.deployment = ? AND e.ended_at IS NULL",
      {deployment});
  if (other) {
    throw invalid(fmt::format("deployment '{}' has an unfinished update, execution {}; wait for "
                              "it, or cancel it",
                              name, *other),
                  "existing_running_execution_error");
  }
  if (!db.integer("SELECT key FROM deployments WHERE key = ? AND updated_at = ?",
                  {deployment, update.based_on})) {
    throw conflict(
        fmt::format("deployment '{}' was changed while its update was planned; ask again", name));
  }
}

/// Until an update has succeeded, the deployment may need what either plan does.
void add_providers(Transaction& db, Key deployment, const Strings& providers) {
  for (const std::string& provider : providers) {
    insert_use(db, deployment, {provider, std::string{capability_reason}});
  }
}

void replace_schedules(Transaction& db, const Cipher& cipher, Key deployment, const Value& stored) {
  const auto drop = [&](const std::string& id) {
    db.execute("DELETE FROM schedules WHERE deployment = ? AND id = ?", {deployment, id});
  };
  for (const std::string& id : stored["dropped_schedules"].as_strings()) drop(id);
  for (const Value& added : stored["schedules"].as_list()) {
    const ScheduleRecord schedule = decode_schedule(added);
    drop(schedule.id);
    insert_schedule(db, cipher, deployment, schedule);
  }
}

}  // namespace

void insert_update(Transaction& db, const Cipher& cipher, Key execution, Key deployment,
                   const UpdateIntent& update) {
  require_same_plan(db, deployment, update);
  found(db.integer("SELECT key FROM blueprints WHERE key = ?", {update.blueprint}), "blueprint");
  for (const Label& label : update.labels) {
    if (label.key == parent_label) find_parent(db, deployment, label.value, true);
  }
  List added;
  for (const ScheduleRecord& schedule : update.schedules)
    added.push_back(encode_schedule(schedule));
  const Map declared{{"providers", update.providers},
                     {"dropped_schedules", update.dropped_schedules},
                     {"schedules", std::move(added)}};
  add_providers(db, deployment, update.providers);
  db.execute(
      "INSERT INTO updates (execution, old_blueprint, new_blueprint, reshapes, labels, declared) "
      "VALUES (?, (SELECT blueprint FROM deployments WHERE key = ?), ?, ?, ?, ?)",
      {execution, deployment, update.blueprint, update.reshapes, labels_column(update.labels),
       sql::Blob{cipher.seal_value(declared)}});
}

void require_update_target(Transaction& db, const ExecutionRecord& execution) {
  if (!db.integer("SELECT execution FROM updates WHERE execution = ? "
                  "AND (old_blueprint IS NULL OR new_blueprint IS NULL)",
                  {execution.key})) {
    return;
  }
  throw conflict(fmt::format(
      "cannot resume execution {}: a blueprint of that update has been deleted; start another",
      execution.id));
}

bool adopt_update(Transaction& db, const Cipher& cipher, Key execution, Key deployment) {
  bool reshapes = false;
  std::vector<Label> labels;
  Value declared;
  db.for_each("DELETE FROM updates WHERE execution = ? RETURNING reshapes, labels, declared",
              {execution}, [&](Row& row) {
                reshapes = row.boolean();
                labels = read_labels(row);
                declared = cipher.open_value(row.bytes());
              });
  if (declared.is_null()) return false;

  // A parent that was deleted meanwhile is no reason to stop halfway.
  std::erase_if(labels, [&](const Label& label) {
    return label.key == parent_label && !find_parent(db, deployment, label.value, false);
  });
  relabel(db, deployment, labels, {});
  replace_schedules(db, cipher, deployment, declared);
  add_providers(db, deployment, declared["providers"].as_strings());
  db.execute(
      "UPDATE executions SET overtaken_by = 'update' WHERE deployment = ? AND key <> ? "
      "AND status IN ('failed', 'cancelled') AND overtaken_by IS NULL "
      "AND (? = 1 OR key IN (SELECT execution FROM updates))",
      {deployment, execution, reshapes});
  return declared["schedules"].truthy();
}

}  // namespace tutti
