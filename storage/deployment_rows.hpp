#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/deployments.hpp"
#include "storage/sql/database.hpp"

// What is kept beside a deployment so that lists can use an index: its labels, its children, what
// it uses and its status.

namespace tutti {

/// If no older deployment has that id, a new parent is an Error, and one that it had is nothing.
std::optional<Key> find_parent(sql::Transaction& db, Key child, const std::string& id, bool is_new);

/// Also makes it the child of those that its labels name. Throws Error for a new parent that does
/// not exist, or is not the older.
void write_labels(sql::Transaction& db, Key deployment, const std::vector<Label>& labels);
void relabel(sql::Transaction& db, Key deployment, const std::vector<Label>& added,
             const std::vector<Label>& removed);

void insert_use(sql::Transaction& db, Key consumer, const Use& use);

[[nodiscard]] std::vector<Key> parents_of(sql::Transaction& db, Key deployment);

/// Call when its latest execution, its installation status or its children have changed.
void refresh_status(sql::Transaction& db, Key deployment);

}  // namespace tutti
