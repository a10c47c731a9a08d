-- Several managers on one PostgreSQL.

-- only postgresql
CREATE INDEX executions_by_manager ON executions (manager) WHERE manager IS NOT NULL;

CREATE TABLE managers (
  id          TEXT PRIMARY KEY,
  name        TEXT NOT NULL,
  version     TEXT NOT NULL,
  started_at  timestamptz NOT NULL,
  seen_at     timestamptz NOT NULL,
  lease_until timestamptz NOT NULL,
  leaving     boolean NOT NULL
);

CREATE TABLE locks (name TEXT PRIMARY KEY, manager TEXT NOT NULL);

-- So that a client whose connection broke during a commit can find out whether it happened.
CREATE TABLE last_commits (
  client TEXT PRIMARY KEY,
  number INTEGER NOT NULL,
  at     timestamptz NOT NULL
);

CREATE TRIGGER announce_execution AFTER INSERT OR UPDATE OF status ON executions BEGIN
  NOTIFY tutti_work;
END;
CREATE TRIGGER announce_schedule AFTER INSERT OR UPDATE ON schedules BEGIN
  NOTIFY tutti_work;
END;
