#include "storage/execution_groups.hpp"

#include <fmt/format.h>

#include "storage/execution_queue.hpp"
#include "storage/execution_rows.hpp"
#include "storage/rows.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;

const std::string status_column =
    "(SELECT CASE WHEN count(*) = 0 THEN NULL "
    "WHEN count(*) = count(*) FILTER (WHERE status = 'pending') THEN 'pending' "
    "WHEN count(*) = count(*) FILTER (WHERE status IN ('pending', 'queued')) THEN 'queued' "
    "WHEN count(*) > count(*) FILTER (WHERE status IN ('terminated', 'failed', 'cancelled')) "
    "THEN 'started' WHEN count(*) FILTER (WHERE status = 'failed') > 0 THEN 'failed' "
    "ELSE 'terminated' END FROM executions WHERE execution_group = x.key)";

const std::string columns =
    "x.key, x.id, x.tenant, x.created_by, x.visibility, x.created_at, x.deployment_group, "
    "x.workflow, x.concurrency, x.alongside, x.success_group, x.failure_group, g.id, s.id, f.id, " +
    status_column;

const sql::Listing listing{
    .columns = columns,
    .from =
        "execution_groups x JOIN deployment_groups g ON g.key = x.deployment_group "
        "LEFT JOIN deployment_groups s ON s.key = x.success_group "
        "LEFT JOIN deployment_groups f ON f.key = x.failure_group",
    .searched = "execution_groups x JOIN deployment_groups g ON g.key = x.deployment_group",
    .key = "x.key",
    .owned = "x",
    .fields = {{"id", "x.id"},
               {"deployment_group_id", "g.id"},
               {"workflow_id", "x.workflow"},
               {"concurrency", "x.concurrency", sql::Field::Type::integer},
               {"status", status_column}},
    .order = "x.id"};

ExecutionGroupRecord read_group(Row& row) {
  return {.key = row.integer(),
          .id = row.text(),
          .ownership = read_ownership(row),
          .deployment_group = row.integer(),
          .workflow = row.text(),
          .concurrency = row.integer(),
          .alongside = row.boolean(),
          .success_group = row.optional_integer(),
          .failure_group = row.optional_integer(),
          .deployment_group_id = row.text(),
          .success_group_id = row.text(),
          .failure_group_id = row.text(),
          .status = row.text()};
}

std::vector<Key> executions_of(Transaction& db, Key group, std::string_view condition) {
  return db.integers(
      fmt::format("SELECT key FROM executions WHERE execution_group = ? AND {} ORDER BY key",
                  condition),
      {group});
}

}  // namespace

std::vector<Key> ExecutionGroups::add(const ExecutionGroupRecord& group,
                                      std::vector<Submission> members) {
  const Ownership& owner = group.ownership;
  return database_.write([&](Transaction& db) {
    const Key key = found(
        db.integer("INSERT INTO execution_groups (id, tenant, created_by, visibility, created_at, "
                   "workflow, concurrency, alongside, deployment_group) SELECT ?, ?, ?, ?, ?, ?, "
                   "?, ?, key FROM deployment_groups WHERE key = ? RETURNING key",
                   {group.id, owner.tenant, owner.created_by, owner.visibility, owner.created_at,
                    group.workflow, group.concurrency, group.alongside, group.deployment_group}),
        "deployment group");
    for (Submission& member : members) {
      member.execution.group = key;
      submit_execution(db, cipher_, member);
    }
    return fill_group(db, key);
  });
}

std::vector<Key> ExecutionGroups::save(const ExecutionGroupRecord& group) {
  return database_.write([&](Transaction& db) {
    db.execute(
        "UPDATE execution_groups SET concurrency = ?, "
        "success_group = (SELECT key FROM deployment_groups WHERE key = ?), "
        "failure_group = (SELECT key FROM deployment_groups WHERE key = ?) WHERE key = ?",
        {group.concurrency, group.success_group, group.failure_group, group.key});
    for (const Key ended : executions_of(db, group.key, "ended_at IS NOT NULL")) {
      collect_by_outcome(db, ended);
    }
    return fill_group(db, group.key);
  });
}

std::vector<Key> ExecutionGroups::cancel(Key group, CancelMode mode, Time now) {
  return database_.write([&](Transaction& db) {
    return cancel_executions(db, cipher_,
                             executions_of(db, group, "(ended_at IS NULL OR owner IS NOT NULL)"),
                             mode, now);
  });
}

std::vector<Key> ExecutionGroups::resume(Key group, bool force) {
  return database_.write([&](Transaction& db) {
    for (const Key key : executions_of(db, group, "status IN ('failed', 'cancelled')")) {
      reopen_execution(db, find_execution(db, cipher_, key).value(), ExecutionStatus::queued,
                       force);
    }
    return fill_group(db, group);
  });
}

ExecutionGroupRecord ExecutionGroups::get(const Reach& reach, const std::string& id) const {
  return database_.read([&](Transaction& db) {
    return found(listing.find(db, reach, "x.id = ?", {id}, read_group), "execution group", id);
  });
}

Page<ExecutionGroupRecord> ExecutionGroups::list(const Reach& reach, const ListQuery& query) const {
  return listing.page(database_, reach, query, read_group);
}

Strings ExecutionGroups::execution_ids(const Reach& reach, Key group) const {
  Strings ids;
  database_.read([&](Transaction& db) {
    db.for_each(
        "SELECT d.tenant, d.created_by, d.visibility, d.created_at, e.id FROM executions e "
        "JOIN deployments d ON d.key = e.deployment WHERE e.execution_group = ? ORDER BY e.key",
        {group}, [&](Row& row) {
          if (reach.admits(read_ownership(row))) ids.push_back(row.text());
        });
  });
  return ids;
}

}  // namespace tutti
