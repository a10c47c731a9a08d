#pragma once

#include <optional>
#include <vector>

#include "storage/cipher.hpp"
#include "storage/executions.hpp"
#include "storage/sql/database.hpp"

// When executions may run: one at a time on a deployment, in the order of their keys, and no more
// at once than their group allows. Functions return those that the scheduler must attend to.

namespace tutti {

/// One that belongs to a group is queued, whatever it says.
Key submit_execution(sql::Transaction& db, const Cipher& cipher, const Submission& submission);

/// Takes one that failed or was cancelled back to `pending`, or to `queued`. Throws Error if it
/// cannot be resumed now.
void reopen_execution(sql::Transaction& db, const ExecutionRecord& execution,
                      ExecutionStatus status, bool force);

/// Whether a cancel would move it on.
[[nodiscard]] bool is_cancellable(sql::Transaction& db, const ExecutionRecord& execution,
                                  CancelMode mode);
/// Cancels these, where that applies, and their descendants.
std::vector<Key> cancel_executions(sql::Transaction& db, const Cipher& cipher,
                                   std::vector<Key> executions, CancelMode mode, Time now);

/// If the deployment has nothing active, starts its oldest queued execution, if that one may.
std::optional<Key> dequeue(sql::Transaction& db, Key deployment);
std::vector<Key> fill_group(sql::Transaction& db, Key group);
/// Both, for one that has ended.
std::vector<Key> dequeue_after(sql::Transaction& db, Key execution);

}  // namespace tutti
