-- What it takes to run many deployments: filters, groups and schedules.

CREATE TABLE filters (
  key        INTEGER PRIMARY KEY AUTOINCREMENT,
  tenant     TEXT NOT NULL REFERENCES tenants,
  id         TEXT NOT NULL,
  created_by TEXT NOT NULL,
  visibility TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  resource   TEXT NOT NULL,  -- blueprints or deployments
  rules      TEXT NOT NULL,
  UNIQUE (resource, id, tenant)
) STRICT;

CREATE TABLE deployment_groups (
  key              INTEGER PRIMARY KEY AUTOINCREMENT,
  tenant           TEXT NOT NULL REFERENCES tenants,
  id               TEXT NOT NULL,
  created_by       TEXT NOT NULL,
  visibility       TEXT NOT NULL,
  created_at       INTEGER NOT NULL,
  description      TEXT NOT NULL,
  blueprint        INTEGER REFERENCES blueprints ON DELETE SET NULL,
  labels           TEXT NOT NULL,
  creation_counter INTEGER NOT NULL DEFAULT 0,
  default_inputs   BLOB NOT NULL,
  UNIQUE (id, tenant)
) STRICT;

CREATE TABLE group_members (
  deployment_group INTEGER NOT NULL REFERENCES deployment_groups ON DELETE CASCADE,
  deployment       INTEGER NOT NULL REFERENCES deployments ON DELETE CASCADE,
  PRIMARY KEY (deployment_group, deployment)
) STRICT, WITHOUT ROWID;
CREATE INDEX group_members_by_deployment ON group_members (deployment);

CREATE TABLE execution_groups (
  key              INTEGER PRIMARY KEY AUTOINCREMENT,
  tenant           TEXT NOT NULL REFERENCES tenants,
  id               TEXT NOT NULL UNIQUE,
  created_by       TEXT NOT NULL,
  visibility       TEXT NOT NULL,
  created_at       INTEGER NOT NULL,
  deployment_group INTEGER NOT NULL REFERENCES deployment_groups ON DELETE CASCADE,
  workflow         TEXT NOT NULL,
  concurrency      INTEGER NOT NULL,
  alongside        INTEGER NOT NULL,  -- its executions do not wait for their deployments
  success_group    INTEGER REFERENCES deployment_groups ON DELETE SET NULL,
  failure_group    INTEGER REFERENCES deployment_groups ON DELETE SET NULL
) STRICT;
CREATE INDEX execution_groups_by_group ON execution_groups (deployment_group);

-- A schedule has its deployment's tenant and visibility.
CREATE TABLE schedules (
  key           INTEGER PRIMARY KEY AUTOINCREMENT,
  id            TEXT NOT NULL,
  created_by    TEXT NOT NULL,
  created_at    INTEGER NOT NULL,
  deployment    INTEGER NOT NULL REFERENCES deployments ON DELETE CASCADE,
  workflow      TEXT NOT NULL,
  arguments     TEXT NOT NULL,
  rrule         TEXT NOT NULL,
  recurrence    TEXT NOT NULL,
  weekdays      TEXT NOT NULL,
  run_count     INTEGER,
  since         INTEGER NOT NULL,
  until         INTEGER,
  last_at       INTEGER,
  slip          INTEGER NOT NULL,
  stop_on_fail  INTEGER NOT NULL,
  enabled       INTEGER NOT NULL,
  next_at       INTEGER,
  error         TEXT NOT NULL DEFAULT '',
  version       INTEGER NOT NULL DEFAULT 0,
  parameters    BLOB NOT NULL,
  UNIQUE (deployment, id)
) STRICT;
CREATE INDEX schedules_due ON schedules (next_at) WHERE enabled = 1;
