#include "storage/cluster.hpp"

#include "core/version.hpp"
#include "storage/postgres/listener.hpp"
#include "storage/postgres/pool.hpp"

namespace tutti {
namespace {

using postgres::Connection;

/// Each call is one statement, and so a transaction that a freeze cannot leave open.
std::vector<std::int64_t> run(postgres::Pool& pool, std::string_view statement,
                              sql::Arguments arguments) {
  std::vector<std::int64_t> numbers;
  pool.use("SELECT", [&](Connection& db) { numbers = db.integers(statement, arguments); });
  return numbers;
}

// An execution whose deployment still has operations of an earlier one running goes to the manager
// that runs those, which will not let the new overtake the old.
constexpr std::string_view adoption = R"sql(
  WITH me AS (SELECT ?::text AS id, ? = 1 AS takes_from_lapsed, ? = 1 AS beyond_share),
  holders AS (
    SELECT m.id, m.lease_until > now() AND NOT m.leaving AS shares FROM managers m, me
    WHERE m.lease_until > now() OR NOT me.takes_from_lapsed),
  work AS (
    SELECT key, deployment, manager, ended_at, manager IN (SELECT id FROM holders) IS TRUE AS held
    FROM executions WHERE (ended_at IS NULL OR owner IS NOT NULL) AND status <> 'queued'),
  share AS (
    SELECT CASE WHEN me.beyond_share THEN count(*) ELSE
      ceil(count(*) / greatest((SELECT count(*) FROM holders WHERE shares), 1)::float)::bigint
      - count(*) FILTER (WHERE manager = me.id) END AS room
    FROM work, me GROUP BY me.id, me.beyond_share),
  taken AS (
    SELECT e.key FROM executions e JOIN work w ON w.key = e.key, me
    WHERE NOT w.held AND e.manager IS NOT DISTINCT FROM w.manager
      AND me.id IN (SELECT id FROM holders WHERE shares)
      AND NOT EXISTS (SELECT FROM work earlier WHERE earlier.deployment = w.deployment
        AND earlier.ended_at IS NOT NULL AND earlier.held AND earlier.manager <> me.id)
    ORDER BY e.key LIMIT (SELECT greatest(max(room), 0) FROM share)
    FOR UPDATE OF e SKIP LOCKED),
  adopted AS (
    UPDATE executions SET manager = (SELECT id FROM me), epoch = epoch + 1,
      owner = CASE WHEN owner IS NOT NULL THEN '' END
    WHERE key IN (SELECT key FROM taken))
  SELECT key FROM work WHERE NOT held AND key NOT IN (SELECT key FROM taken) ORDER BY key LIMIT 1
)sql";

}  // namespace

Cluster::Cluster(const postgres::Address& address)
    : address_{std::make_unique<const postgres::Address>(address)},
      lease_pool_{std::make_unique<postgres::Pool>(address, 1)},
      pool_{std::make_unique<postgres::Pool>(address, 2)} {}

Cluster::~Cluster() = default;

const std::string& Cluster::id() const {
  return address_->client;
}

void Cluster::renew(const std::string& name, Duration lease, bool leaving) {
  run(*lease_pool_,
      "INSERT INTO managers VALUES (?, ?, ?, now(), now(), now() + ? * interval '1 ms', ? = 1) "
      "ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at, "
      "lease_until = excluded.lease_until, leaving = excluded.leaving",
      {id(), name, version(), lease.count(), leaving});
}

void Cluster::dismiss(const std::string& manager) {
  run(*lease_pool_,
      "WITH gone AS (DELETE FROM managers WHERE id = ?) SELECT pg_notify('tutti_work', '')",
      {manager});
}

void Cluster::clear_away(Duration silence) {
  run(*pool_,
      "WITH old AS (DELETE FROM managers m WHERE lease_until < now() - interval '1 day' "
      "  OR (lease_until < now() - interval '1 minute' AND EXISTS "
      "    (SELECT FROM managers WHERE name = m.name AND started_at > m.started_at))), "
      "older AS (DELETE FROM last_commits WHERE at < now() - interval '30 days') "
      "SELECT pg_terminate_backend(a.pid) FROM pg_stat_activity a "
      "JOIN managers m ON m.id = a.application_name WHERE a.xact_start IS NOT NULL "
      "AND m.seen_at < now() - ? * interval '1 ms' AND m.id <> ?",
      {silence.count(), id()});
}

std::optional<Key> Cluster::adopt(const Appetite& appetite) {
  const std::vector<Key> left =
      run(*pool_, adoption, {id(), appetite.takes_from_lapsed, appetite.beyond_share});
  return left.empty() ? std::nullopt : std::optional{left.front()};
}

std::vector<Key> Cluster::needing_attention() {
  return run(*pool_,
             "SELECT key FROM executions WHERE manager = ? AND (owner IS DISTINCT FROM manager "
             "OR status = 'pending' OR status LIKE '%cancelling') ORDER BY key",
             {id()});
}

std::jthread Cluster::watch(std::function<void()> changed) {
  return postgres::listen(*address_, "tutti_work", std::move(changed));
}

bool Cluster::try_lock(const std::string& name) {
  return !run(*pool_,
              "INSERT INTO locks VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET manager = "
              "excluded.manager WHERE locks.manager = excluded.manager OR NOT EXISTS "
              "(SELECT FROM managers WHERE id = locks.manager AND lease_until > now()) RETURNING 1",
              {name, id()})
              .empty();
}

void Cluster::unlock(const std::string& name) {
  run(*pool_, "DELETE FROM locks WHERE name = ? AND manager = ?", {name, id()});
}

std::vector<ManagerRecord> Cluster::managers() {
  std::vector<ManagerRecord> found;
  pool_->use("SELECT", [&](Connection& db) {
    db.for_each(
        "SELECT name, version, (extract(epoch FROM started_at) * 1000)::bigint, "
        "(extract(epoch FROM seen_at) * 1000)::bigint, CASE WHEN lease_until <= now() THEN 'lost' "
        "WHEN leaving THEN 'leaving' ELSE 'active' END, "
        "(SELECT count(*) FROM executions WHERE manager = m.id) FROM managers m "
        "ORDER BY name, started_at",
        {}, [&](sql::Row& row) {
          found.push_back(
              {row.text(), row.text(), row.time(), row.time(), row.text(), row.integer()});
        });
  });
  return found;
}

}  // namespace tutti
