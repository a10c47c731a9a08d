#include "storage/feed.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "storage/execution_rows.hpp"
#include "storage/rows.hpp"

namespace tutti {
namespace {

using sql::Row;
using sql::Transaction;

// For one piece.
constexpr Key most_events_searched = 5000;
constexpr std::size_t most_events_given = 200;
constexpr Key most_changes = 1000;

FeedCursor end_of(Transaction& db) {
  return {db.integer("SELECT max(key) FROM events").value_or(0),
          db.integer("SELECT max(key) FROM changes").value_or(0)};
}

/// Gathers one piece of news, within one snapshot.
class Reporter {
 public:
  Reporter(Transaction& db, FeedCursor cursor, const Interest& interest)
      : db_{db}, interest_{interest}, end_{end_of(db)}, news_{.cursor = cursor} {}

  News report() && {
    if (!interest_.execution_id.empty()) find_execution();
    FeedCursor& cursor = news_.cursor;
    const Key oldest = db_.integer("SELECT min(key) FROM changes").value_or(1);
    // A cursor that is ahead comes from before a backup was restored.
    if (cursor.change > end_.change) cursor.event = std::min(cursor.event, end_.event);
    news_.has_gap = cursor.change < oldest - 1 || cursor.change > end_.change;
    if (news_.has_gap) cursor.change = end_.change;

    if (cursor.event < end_.event) add_events();
    if (cursor.event >= end_.event && cursor.change < end_.change) add_changes();
    news_.has_more = cursor.event < end_.event || cursor.change < end_.change;
    return std::move(news_);
  }

 private:
  void find_execution() {
    const std::string& id = interest_.execution_id;
    static_cast<void>(found(find_progress(db_, interest_.reach, id), "execution", id));
    db_.for_each("SELECT key, deployment FROM executions WHERE id = ?", {id}, [&](Row& row) {
      execution_ = row.integer();
      deployment_ = row.integer();
    });
  }

  void add_events() {
    Key& cursor = news_.cursor.event;
    if (!interest_.events && !interest_.logs) cursor = end_.event;
    if (execution_ && end_.event - cursor > most_events_searched) {
      cursor =
          db_.integer("SELECT min(key + 0) - 1 FROM events WHERE execution = ? AND key + 0 > ?",
                      {execution_, cursor})
              .value_or(end_.event);
    }
    const Key last = std::min(end_.event, cursor + most_events_searched);

    // Written so that the range of keys is the only index that can be used.
    const Reach::Condition within_reach = interest_.reach.condition("e", execution_owner);
    const std::string query = fmt::format(
        "SELECT {} FROM events v LEFT JOIN executions e ON e.key = v.execution "
        "LEFT JOIN deployments d ON d.key = e.deployment WHERE v.key > ? AND v.key <= ? "
        "AND ? IN (0, v.execution) AND ? IN ('', d.id) "
        "AND CASE WHEN v.type IS NULL THEN ? ELSE ? END = 1 AND CASE WHEN {} THEN 1 END = 1 "
        "ORDER BY v.key LIMIT {}",
        event_columns, within_reach.text, most_events_given);
    std::vector<sql::Argument> arguments{
        cursor,          last, execution_.value_or(0), interest_.deployment_id, interest_.logs,
        interest_.events};
    arguments.insert(arguments.end(), within_reach.arguments.begin(), within_reach.arguments.end());
    db_.run(query, arguments, [&](Row& row) { news_.events.push_back(read_event(row)); });
    cursor = news_.events.size() == most_events_given ? news_.events.back().key : last;
  }

  void add_changes() {
    const Key first = news_.cursor.change + 1;
    news_.cursor.change = std::min(end_.change, news_.cursor.change + most_changes);
    db_.for_each(
        "SELECT c.kind, c.deployment, c.id, coalesce(d.id, c.id), coalesce(d.tenant, c.tenant), "
        "coalesce(d.created_by, c.created_by), coalesce(d.visibility, c.visibility), 0 "
        "FROM changes c LEFT JOIN deployments d ON d.key = c.deployment "
        "WHERE c.key BETWEEN ? AND ? AND (d.key IS NOT NULL OR c.kind = 'deletion') ORDER BY c.key",
        {first, news_.cursor.change}, [&](Row& row) {
          add({row.text(), row.integer(), row.text(), row.text(), read_ownership(row)});
        });
  }

  struct Change {
    std::string kind;
    Key deployment = 0;
    std::string id;
    std::string deployment_id;
    Ownership ownership;  ///< The deployment's.
  };

  void add(const Change& change) {
    if (!interest_.reach.admits(change.ownership)) return;
    if (deployment_ && deployment_ != change.deployment) return;
    if (!interest_.deployment_id.empty() && interest_.deployment_id != change.deployment_id) return;
    if (change.kind == "deletion") {
      if (interest_.deployments) news_.deletions.push_back({change.id, change.ownership.tenant});
      return;
    }
    if (change.kind == "instance" && interest_.instances) add_instance(change);
    if (change.kind == "execution" && interest_.executions) add_execution(change);
    if (interest_.deployments && is_new(change.deployment, "")) {
      if (auto status = find_status(db_, change.deployment)) {
        news_.deployments.push_back(std::move(*status));
      }
    }
  }

  void add_instance(const Change& change) {
    if (!is_new(change.deployment, change.id)) return;
    News::Instance instance{change.id, change.deployment_id};
    db_.for_each("SELECT node, state, version FROM instances WHERE id = ? AND deployment = ?",
                 {change.id, change.deployment}, [&](Row& row) {
                   instance.node = row.text();
                   instance.state = row.text();
                   instance.version = row.integer();
                 });
    news_.instances.push_back(std::move(instance));
  }

  void add_execution(const Change& change) {
    if ((execution_ && change.id != interest_.execution_id) || !is_new(0, change.id)) return;
    if (auto progress = find_progress(db_, interest_.reach, change.id)) {
      news_.executions.push_back({change.deployment_id, std::move(*progress)});
    }
  }

  bool is_new(Key deployment, const std::string& id) {
    return told_.emplace(deployment, id).second;
  }

  Transaction& db_;
  const Interest& interest_;
  const FeedCursor end_;
  std::optional<Key> execution_;
  std::optional<Key> deployment_;  ///< That execution's.
  std::set<std::pair<Key, std::string>> told_;
  News news_;
};

}  // namespace

FeedCursor Feed::end() const {
  return database_.read(end_of);
}

News Feed::after(FeedCursor cursor, const Interest& interest) const {
  return database_.read([&](Transaction& db) { return Reporter{db, cursor, interest}.report(); });
}

void Feed::listen(std::function<void()> listener) {
  database_.listen(std::move(listener));
}

}  // namespace tutti
