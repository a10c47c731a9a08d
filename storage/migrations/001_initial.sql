-- Times are milliseconds since 1970. A BLOB is JSON under the Cipher, but for a blueprint's archive.
-- AUTOINCREMENT keeps a key from being used again, so a late write can never reach a newer row.

CREATE TABLE key_check (sealed BLOB NOT NULL) STRICT;

CREATE TABLE tenants (name TEXT PRIMARY KEY) STRICT;
INSERT INTO tenants VALUES ('default_tenant');

CREATE TABLE users (
  name          TEXT PRIMARY KEY,
  password_hash TEXT NOT NULL,
  role          TEXT NOT NULL,
  created_at    INTEGER NOT NULL
) STRICT;

CREATE TABLE tokens (
  id          TEXT PRIMARY KEY,
  username    TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
  secret_hash TEXT NOT NULL,
  description TEXT NOT NULL,
  created_at  INTEGER NOT NULL,
  expires_at  INTEGER
) STRICT;

CREATE TABLE secrets (
  tenant     TEXT NOT NULL REFERENCES tenants,
  name       TEXT NOT NULL,
  created_by TEXT NOT NULL,
  visibility TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  hidden     INTEGER NOT NULL,
  value      BLOB NOT NULL,
  PRIMARY KEY (name, tenant)
) STRICT;

CREATE TABLE blueprints (
  key              INTEGER PRIMARY KEY AUTOINCREMENT,
  tenant           TEXT NOT NULL REFERENCES tenants,
  id               TEXT NOT NULL,
  created_by       TEXT NOT NULL,
  visibility       TEXT NOT NULL,
  created_at       INTEGER NOT NULL,
  updated_at       INTEGER NOT NULL,
  main_file        TEXT NOT NULL,
  description      TEXT NOT NULL,
  archive_type     TEXT NOT NULL,
  digest           TEXT NOT NULL,
  upload_execution TEXT NOT NULL,
  labels           TEXT NOT NULL,
  UNIQUE (id, tenant)
) STRICT;

-- Large values have tables of their own, so that lists and updates do not wade through them.
CREATE TABLE blueprint_contents (
  blueprint INTEGER PRIMARY KEY REFERENCES blueprints ON DELETE CASCADE,
  plan      BLOB NOT NULL,
  archive   BLOB NOT NULL
) STRICT;

CREATE TABLE blueprint_imports (
  importer INTEGER NOT NULL REFERENCES blueprints ON DELETE CASCADE,
  imported TEXT NOT NULL,
  PRIMARY KEY (importer, imported)
) STRICT;

CREATE TABLE deployments (
  key                 INTEGER PRIMARY KEY AUTOINCREMENT,
  tenant              TEXT NOT NULL REFERENCES tenants,
  id                  TEXT NOT NULL,
  created_by          TEXT NOT NULL,
  visibility          TEXT NOT NULL,
  created_at          INTEGER NOT NULL,
  updated_at          INTEGER NOT NULL,
  blueprint           INTEGER NOT NULL REFERENCES blueprints,
  display_name        TEXT NOT NULL,
  description         TEXT NOT NULL,
  labels              TEXT NOT NULL,
  create_execution    TEXT NOT NULL,
  latest_execution    INTEGER,
  installation_status TEXT NOT NULL,
  UNIQUE (id, tenant)
) STRICT;
CREATE INDEX deployments_by_blueprint ON deployments (blueprint);

CREATE TABLE deployment_outlines (
  deployment INTEGER PRIMARY KEY REFERENCES deployments ON DELETE CASCADE,
  plan       BLOB NOT NULL
) STRICT;

CREATE TABLE deployment_uses (
  consumer INTEGER NOT NULL REFERENCES deployments ON DELETE CASCADE,
  reason   TEXT NOT NULL,
  provider TEXT NOT NULL,
  PRIMARY KEY (consumer, reason, provider)
) STRICT;
CREATE INDEX deployment_uses_by_provider ON deployment_uses (provider);

CREATE TABLE nodes (
  key        INTEGER PRIMARY KEY,
  deployment INTEGER NOT NULL REFERENCES deployments ON DELETE CASCADE,
  name       TEXT NOT NULL,
  type       TEXT NOT NULL,
  host       TEXT,
  definition BLOB NOT NULL,
  UNIQUE (deployment, name)
) STRICT;

CREATE TABLE instances (
  key                INTEGER PRIMARY KEY,
  deployment         INTEGER NOT NULL REFERENCES deployments ON DELETE CASCADE,
  id                 TEXT NOT NULL,
  node               TEXT NOT NULL,
  number             INTEGER NOT NULL,
  host               TEXT,
  state              TEXT NOT NULL,
  version            INTEGER NOT NULL,
  links              TEXT NOT NULL,  -- [[relationship, target id, type, target node], ...]
  scaling_groups     TEXT NOT NULL,  -- [[name, id], ...]
  system_properties  BLOB NOT NULL,
  runtime_properties BLOB NOT NULL,
  UNIQUE (id, deployment)
) STRICT;
CREATE INDEX instances_by_node ON instances (deployment, node);

CREATE TABLE executions (
  key                     INTEGER PRIMARY KEY AUTOINCREMENT,
  tenant                  TEXT NOT NULL REFERENCES tenants,
  id                      TEXT NOT NULL UNIQUE,
  created_by              TEXT NOT NULL,
  visibility              TEXT NOT NULL,
  created_at              INTEGER NOT NULL,
  deployment              INTEGER REFERENCES deployments ON DELETE CASCADE,
  blueprint_id            TEXT NOT NULL,
  parent                  INTEGER,
  workflow                TEXT NOT NULL,
  workflow_task           TEXT NOT NULL,
  allow_custom_parameters INTEGER NOT NULL,
  dry_run                 INTEGER NOT NULL,
  settings                TEXT NOT NULL,
  status                  TEXT NOT NULL,
  error                   TEXT NOT NULL DEFAULT '',
  resumed_at              INTEGER,
  resume_forced           INTEGER NOT NULL DEFAULT 0,
  started_at              INTEGER,
  ended_at                INTEGER,
  total_operations        INTEGER NOT NULL DEFAULT 0,
  finished_operations     INTEGER NOT NULL DEFAULT 0,
  owner                   TEXT,
  epoch                   INTEGER NOT NULL DEFAULT 0,
  parameters              BLOB NOT NULL
) STRICT;
CREATE INDEX executions_by_deployment ON executions (deployment);
CREATE INDEX executions_by_parent ON executions (parent) WHERE parent IS NOT NULL;
CREATE INDEX executions_unfinished ON executions (key) WHERE ended_at IS NULL OR owner IS NOT NULL;

-- Stage 0 has no graph: it holds the workflow's first memo.
CREATE TABLE stages (
  execution       INTEGER NOT NULL REFERENCES executions ON DELETE CASCADE,
  number          INTEGER NOT NULL,
  name            TEXT NOT NULL,
  handles_failure INTEGER NOT NULL,
  memo            BLOB NOT NULL,
  graph           BLOB,
  PRIMARY KEY (execution, number)
) STRICT;

-- A task gets its row when it first makes progress.
CREATE TABLE tasks (
  execution     INTEGER NOT NULL REFERENCES executions ON DELETE CASCADE,
  stage         INTEGER NOT NULL,
  task          INTEGER NOT NULL,
  node          TEXT NOT NULL,
  instance      TEXT NOT NULL,
  operation     TEXT NOT NULL,
  source        TEXT NOT NULL,
  target        TEXT NOT NULL,
  state         TEXT NOT NULL,
  retry_number  INTEGER NOT NULL,
  max_retries   INTEGER NOT NULL,
  started_at    INTEGER,
  ended_at      INTEGER,
  due_at        INTEGER,
  pending_since INTEGER,
  message       TEXT NOT NULL,
  result        BLOB,
  PRIMARY KEY (execution, stage, task)
) STRICT, WITHOUT ROWID;

CREATE TABLE events (
  key       INTEGER PRIMARY KEY AUTOINCREMENT,
  execution INTEGER NOT NULL REFERENCES executions ON DELETE CASCADE,
  sequence  INTEGER NOT NULL,
  at        INTEGER NOT NULL,
  type      TEXT,  -- of an event
  level     TEXT,  -- of a log line
  message   TEXT NOT NULL,
  node      TEXT NOT NULL,
  instance  TEXT NOT NULL,
  operation TEXT NOT NULL,
  source    TEXT NOT NULL,
  target    TEXT NOT NULL,
  UNIQUE (execution, sequence)
) STRICT;
