#pragma once

#include "storage/cipher.hpp"
#include "storage/executions.hpp"
#include "storage/schedules.hpp"
#include "storage/sql/database.hpp"

// An update has a row of its own from its submission until the deployment has moved to its plan.

namespace tutti {

/// Throws Error if the update was worked out from a plan that has changed, or that another update
/// is about to change: it would quietly undo that change.
void insert_update(sql::Transaction& db, const Cipher& cipher, Key execution, Key deployment,
                   const UpdateIntent& update);

/// Throws Error if the execution is an update that cannot go on, for want of its blueprint.
void require_update_target(sql::Transaction& db, const ExecutionRecord& execution);

/// Gives the deployment the update's labels and schedules, and notes which stopped executions the
/// new plan has outdated. Says whether a schedule was added.
bool adopt_update(sql::Transaction& db, const Cipher& cipher, Key execution, Key deployment);

}  // namespace tutti
