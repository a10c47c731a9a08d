#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/cipher.hpp"
#include "storage/executions.hpp"
#include "storage/history.hpp"
#include "storage/sql/listing.hpp"

// The steps on executions and their events that several transactions share.

namespace tutti {

// The `within` of fields, for a listing that has `executions` as e.
inline constexpr std::string_view of_deployment =
    "e.deployment IN (SELECT key FROM deployments d WHERE {})";
inline constexpr std::string_view in_execution_group =
    "e.execution_group IN (SELECT key FROM execution_groups g WHERE {})";

/// The `owner` of such a listing: an execution is private to whoever owns its deployment now.
inline constexpr std::string_view execution_owner =
    "coalesce((SELECT created_by FROM deployments WHERE key = e.deployment), e.created_by)";

[[nodiscard]] const sql::Listing& execution_listing();
[[nodiscard]] ExecutionRecord read_execution(sql::Row& row, const Cipher& cipher);
[[nodiscard]] std::optional<ExecutionRecord> find_execution(sql::Transaction& db,
                                                            const Cipher& cipher, Key execution);

[[nodiscard]] std::string settings_column(const ExecutionSettings& settings);

Key insert_execution(sql::Transaction& db, const Cipher& cipher, const ExecutionRecord& execution);

/// For work that Cloudify does in a workflow and we do in the request itself.
Key insert_finished_execution(sql::Transaction& db, const Cipher& cipher,
                              const ExecutionRecord& execution);

/// Both also store the event that tells of it.
void start_execution(sql::Transaction& db, Key execution, Time at);
void end_execution(sql::Transaction& db, Key execution, ExecutionStatus status,
                   const std::string& error, Time at);

void append_events(sql::Transaction& db, Key execution, const std::vector<Event>& events);

/// Makes it the one whose status its deployment shows.
void make_latest(sql::Transaction& db, Key execution);

/// "execution ... ('install') is started", for the deployment's oldest that has not ended; or
/// empty.
[[nodiscard]] std::string execution_in_the_way(sql::Transaction& db, Key deployment);

/// Adds the deployment of one that has ended to the group that collects such outcomes, if any.
void collect_by_outcome(sql::Transaction& db, Key execution);

/// Notes it on the failed and cancelled executions of its deployment, if it has changed a state
/// since they stopped. Its end does so, because the events that show this may then be deleted.
void mark_overtaken(sql::Transaction& db, Key execution);

}  // namespace tutti
