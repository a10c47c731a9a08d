-- Executions, the journal of their progress, and their events.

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
  execution_group         INTEGER REFERENCES execution_groups ON DELETE SET NULL,
  schedule                INTEGER REFERENCES schedules ON DELETE SET NULL,
  scheduled_for           INTEGER,
  overtaken_by            TEXT,  -- The workflow that changed the deployment after this one stopped.
  -- So that the total of a list of events is a sum over executions.
  event_count             INTEGER NOT NULL DEFAULT 0,
  log_count               INTEGER NOT NULL DEFAULT 0,
  info_count              INTEGER NOT NULL DEFAULT 0,
  -- The manager under whose lease it is; always null in SQLite. That manager's scheduler makes
  -- itself the `owner` when it takes the execution up.
  manager                 TEXT,
  owner                   TEXT,
  epoch                   INTEGER NOT NULL DEFAULT 0,
  parameters              BLOB NOT NULL
) STRICT;
CREATE INDEX executions_by_deployment ON executions (deployment);
CREATE INDEX executions_by_parent ON executions (parent) WHERE parent IS NOT NULL;
CREATE INDEX executions_unfinished ON executions (key) WHERE ended_at IS NULL OR owner IS NOT NULL;
CREATE INDEX executions_by_group ON executions (execution_group, status)
  WHERE execution_group IS NOT NULL;
CREATE INDEX executions_by_status ON executions (status, id, tenant, visibility, created_by);
-- With only that one, a deployment's queue might be looked for among all that are queued.
CREATE INDEX executions_in_line ON executions (deployment, status);
CREATE INDEX executions_by_schedule ON executions (schedule) WHERE schedule IS NOT NULL;

-- An update that has yet to move its deployment to the new plan, and what comes with that plan.
CREATE TABLE updates (
  execution     INTEGER PRIMARY KEY REFERENCES executions ON DELETE CASCADE,
  old_blueprint INTEGER REFERENCES blueprints ON DELETE SET NULL,
  new_blueprint INTEGER REFERENCES blueprints ON DELETE SET NULL,
  reshapes      INTEGER NOT NULL,
  labels        TEXT NOT NULL,
  declared      BLOB NOT NULL  -- {providers, dropped_schedules, schedules}
) STRICT;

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
CREATE INDEX events_amiss ON events (key, execution, level, type)
  WHERE level IN ('warning', 'error') OR type IN ('task_failed', 'workflow_failed');

-- Whoever adds events counts them, all at once.
CREATE TRIGGER uncount_event AFTER DELETE ON events BEGIN
  UPDATE executions SET event_count = event_count - CAST(OLD.type IS NOT NULL AS INT),
    log_count = log_count - CAST(OLD.type IS NULL AS INT),
    info_count = info_count - CAST(coalesce(OLD.level, '') = 'info' AS INT)
  WHERE key = OLD.execution;
END;
