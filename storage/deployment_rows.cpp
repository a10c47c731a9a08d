#include "storage/deployment_rows.hpp"

#include <set>

#include <fmt/format.h>

#include "storage/rows.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;

std::vector<Label> labels_of_deployment(Transaction& db, Key deployment) {
  std::optional<std::vector<Label>> labels;
  db.for_each("SELECT labels FROM deployments WHERE key = ?", {deployment},
              [&](Row& row) { labels = read_labels(row); });
  return found(std::move(labels), "deployment");
}

/// Sets `status` to the worst of its own and its children's, and says whether that changed it.
bool take_worst_status(Transaction& db, Key deployment) {
  // Unlike max(), these stop at the first child that decides it.
  return db.execute(
             "WITH children (status) AS NOT MATERIALIZED (SELECT c.status FROM deployment_children "
             "JOIN deployments c ON c.key = child WHERE parent = ?), "
             "worst (status) AS (SELECT CASE WHEN own_status = 'requires_attention' OR EXISTS "
             "(SELECT 1 FROM children WHERE status = 'requires_attention') "
             "THEN 'requires_attention' WHEN own_status = 'in_progress' OR EXISTS "
             "(SELECT 1 FROM children WHERE status = 'in_progress') THEN 'in_progress' "
             "ELSE 'good' END FROM deployments WHERE key = ?) "
             "UPDATE deployments SET status = worst.status FROM worst "
             "WHERE key = ? AND deployments.status <> worst.status",
             {deployment, deployment, deployment}) > 0;
}

/// The youngest first, so that each is looked at once, after all of its children.
void pass_status_up(Transaction& db, std::set<Key> stale) {
  while (!stale.empty()) {
    const Key deployment = stale.extract(std::prev(stale.end())).value();
    if (!take_worst_status(db, deployment)) continue;
    for (const Key parent : parents_of(db, deployment)) stale.insert(parent);
  }
}

}  // namespace

Error missing_parent(const std::string& id) {
  return {Error::Kind::not_found, not_found("parent deployment", id).what(),
          "deployment_parent_not_found_error"};
}

std::optional<Key> find_parent(Transaction& db, Key child, const std::string& id, bool is_new) {
  const std::optional<Key> parent = db.integer(
      "SELECT p.key FROM deployments c JOIN deployments p ON p.tenant = c.tenant "
      "WHERE c.key = ? AND p.id = ?",
      {child, id});
  if (parent && *parent < child) return parent;
  if (!is_new) return std::nullopt;
  if (!parent) throw missing_parent(id);
  // That order is what keeps a family free of cycles.
  throw invalid(fmt::format("'{}' cannot be the parent of '{}': a parent must be the older", id,
                            db.text("SELECT id FROM deployments WHERE key = ?", {child}).value()));
}

void write_labels(Transaction& db, Key deployment, const std::vector<Label>& labels) {
  const std::vector<Label> before = labels_of_deployment(db, deployment);
  db.execute("UPDATE deployments SET labels = ? WHERE key = ?",
             {labels_column(labels), deployment});
  index_labels(db, "deployment", deployment, labels);

  const std::vector<Key> former_parents = parents_of(db, deployment);
  std::set<Key> stale{former_parents.begin(), former_parents.end()};
  db.execute("DELETE FROM deployment_children WHERE child = ?", {deployment});
  db.execute("DELETE FROM deployment_uses WHERE consumer = ? AND reason = ?",
             {deployment, parent_reason});
  for (const Label& label : labels) {
    if (label.key != parent_label) continue;
    db.execute("INSERT INTO deployment_uses (consumer, reason, provider) VALUES (?, ?, ?)",
               {deployment, parent_reason, label.value});
    const bool is_new = !without({label}, before).empty();
    if (const std::optional<Key> parent = find_parent(db, deployment, label.value, is_new)) {
      db.execute("INSERT INTO deployment_children VALUES (?, ?)", {parent, deployment});
      stale.insert(*parent);
    }
  }
  pass_status_up(db, std::move(stale));
}

void relabel(Transaction& db, Key deployment, const std::vector<Label>& added,
             const std::vector<Label>& removed) {
  if (added.empty() && removed.empty()) return;
  std::vector<Label> labels = without(labels_of_deployment(db, deployment), removed);
  for (Label& label : without(added, labels)) labels.push_back(std::move(label));
  write_labels(db, deployment, labels);
}

void insert_use(Transaction& db, Key consumer, const Use& use) {
  db.execute(
      "INSERT INTO deployment_uses (consumer, reason, provider) VALUES (?, ?, ?) "
      "ON CONFLICT DO NOTHING",
      {consumer, use.reason, use.provider});
}

std::vector<Key> parents_of(Transaction& db, Key deployment) {
  return db.integers("SELECT parent FROM deployment_children WHERE child = ?", {deployment});
}

void refresh_status(Transaction& db, Key deployment) {
  db.execute(
      "UPDATE deployments SET latest_status = CASE WHEN e.ended_at IS NULL THEN 'in_progress' "
      "WHEN e.status = 'terminated' THEN 'completed' ELSE e.status END, "
      "own_status = CASE WHEN e.ended_at IS NULL THEN 'in_progress' WHEN e.status = 'failed' "
      "OR installation_status = 'inactive' THEN 'requires_attention' ELSE 'good' END "
      "FROM executions e WHERE deployments.key = ? AND e.key = latest_execution",
      {deployment});
  pass_status_up(db, {deployment});
}

}  // namespace tutti
