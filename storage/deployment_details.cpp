// What a list shows of deployments beyond their own rows.

#include <algorithm>

#include "storage/deployments.hpp"
#include "storage/rows.hpp"
#include "storage/topology_rows.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;

Strings groups_of(Transaction& db, const Reach& reach, Key deployment) {
  Strings ids;
  db.for_each(
      "SELECT tenant, created_by, visibility, created_at, id FROM group_members "
      "JOIN deployment_groups ON key = deployment_group WHERE deployment = ?",
      {deployment}, [&](Row& row) {
        if (reach.admits(read_ownership(row))) ids.push_back(row.text());
      });
  std::ranges::sort(ids);
  return ids;
}

void count_descendants(Transaction& db, Key deployment, bool at_any_depth,
                       DeploymentDetails& details) {
  if (!db.integer("SELECT 1 FROM deployment_children WHERE parent = ? LIMIT 1", {deployment})) {
    return;
  }
  db.for_each(
      "WITH RECURSIVE family (member) AS (SELECT child FROM deployment_children WHERE parent = ? "
      "UNION SELECT child FROM deployment_children JOIN family ON parent = member WHERE ? = 1) "
      "SELECT key IN (SELECT item FROM deployment_labels WHERE name = 'csys-obj-type' "
      "AND value = 'environment'), count(*), max(status) "
      "FROM family JOIN deployments ON key = member GROUP BY 1",
      {deployment, at_any_depth}, [&](Row& row) {
        auto& kind = row.boolean() ? details.environments : details.services;
        kind = {row.integer(), row.text()};
      });
}

}  // namespace

std::vector<DeploymentDetails> Deployments::details(const Reach& reach,
                                                    const std::vector<Key>& deployments,
                                                    DeploymentDetails::Wanted wanted) const {
  std::vector<DeploymentDetails> all;
  all.reserve(deployments.size());
  database_.read([&](Transaction& db) {
    for (const Key key : deployments) {
      DeploymentDetails& details = all.emplace_back();
      const TopologyRows topology{db, cipher_, key};
      if (wanted.plan) details.plan = topology.brief();
      if (wanted.checked) details.checked = topology.checked_instances();
      if (wanted.groups) details.groups = groups_of(db, reach, key);
      if (wanted.family) count_descendants(db, key, wanted.at_any_depth, details);
    }
  });
  return all;
}

}  // namespace tutti
