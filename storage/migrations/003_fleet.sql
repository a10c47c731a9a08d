-- What it takes to run many deployments: indexes for lists, sites, filters, groups, schedules and
-- uploaded plugins.

-- A row's `labels` column is what is shown. These find the rows that have a label.
CREATE TABLE blueprint_labels (
  name  TEXT NOT NULL,
  value TEXT NOT NULL,
  item  INTEGER NOT NULL REFERENCES blueprints ON DELETE CASCADE,
  PRIMARY KEY (name, value, item)
) STRICT, WITHOUT ROWID;
CREATE INDEX blueprint_labels_by_item ON blueprint_labels (item, name, value);
-- only sqlite
INSERT INTO blueprint_labels
  SELECT l.value ->> 'key', l.value ->> 'value', b.key FROM blueprints b, json_each(b.labels) l;
-- both

CREATE TABLE deployment_labels (
  name  TEXT NOT NULL,
  value TEXT NOT NULL,
  item  INTEGER NOT NULL REFERENCES deployments ON DELETE CASCADE,
  PRIMARY KEY (name, value, item)
) STRICT, WITHOUT ROWID;
CREATE INDEX deployment_labels_by_item ON deployment_labels (item, name, value);
-- only sqlite
INSERT INTO deployment_labels
  SELECT l.value ->> 'key', l.value ->> 'value', d.key FROM deployments d, json_each(d.labels) l;
-- both

CREATE TABLE blueprint_icons (
  blueprint INTEGER PRIMARY KEY REFERENCES blueprints ON DELETE CASCADE,
  image     BLOB NOT NULL
) STRICT;

CREATE TABLE sites (
  key        INTEGER PRIMARY KEY AUTOINCREMENT,
  tenant     TEXT NOT NULL REFERENCES tenants,
  id         TEXT NOT NULL,
  created_by TEXT NOT NULL,
  visibility TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  location   TEXT NOT NULL,
  UNIQUE (id, tenant)
) STRICT;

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

-- The part of the plan that a list shows, and that is quick to read. Older deployments have none.
CREATE TABLE deployment_briefs (
  deployment INTEGER PRIMARY KEY REFERENCES deployments ON DELETE CASCADE,
  plan       BLOB NOT NULL
) STRICT;

-- `own_status` follows from the latest execution and the instances. `status` is the worst of that
-- and the children's `status`; the alphabet has them from best to worst.
ALTER TABLE deployments ADD COLUMN site INTEGER REFERENCES sites ON DELETE SET NULL;
ALTER TABLE deployments ADD COLUMN latest_status TEXT NOT NULL DEFAULT 'completed';
ALTER TABLE deployments ADD COLUMN own_status TEXT NOT NULL DEFAULT 'requires_attention';
ALTER TABLE deployments ADD COLUMN status TEXT NOT NULL DEFAULT 'requires_attention';

-- A child is younger than its parent, so there is no cycle.
CREATE TABLE deployment_children (
  parent INTEGER NOT NULL REFERENCES deployments ON DELETE CASCADE,
  child  INTEGER NOT NULL REFERENCES deployments ON DELETE CASCADE,
  PRIMARY KEY (parent, child)
) STRICT, WITHOUT ROWID;
CREATE INDEX deployment_parents ON deployment_children (child);
INSERT INTO deployment_children
  SELECT p.key, c.key FROM deployment_uses u JOIN deployments c ON c.key = u.consumer
  JOIN deployments p ON p.id = u.provider AND p.tenant = c.tenant AND p.key < c.key
  WHERE u.reason = 'label';

UPDATE deployments SET latest_status = (
  SELECT CASE WHEN ended_at IS NULL THEN 'in_progress' WHEN status = 'terminated' THEN 'completed'
    ELSE status END FROM executions WHERE key = latest_execution);
UPDATE deployments SET own_status = CASE WHEN latest_status = 'in_progress' THEN 'in_progress'
  WHEN latest_status = 'failed' OR installation_status = 'inactive' THEN 'requires_attention'
  ELSE 'good' END;
UPDATE deployments SET status = (
  WITH RECURSIVE family (member) AS (SELECT deployments.key UNION
    SELECT child FROM deployment_children JOIN family ON parent = member)
  SELECT max(d.own_status) FROM family JOIN deployments d ON d.key = member);

CREATE INDEX deployments_by_status ON deployments (status, latest_status, id);
CREATE INDEX deployments_by_age ON deployments (created_at, id);
CREATE INDEX deployments_by_name ON deployments (display_name, id);
CREATE INDEX deployments_by_site ON deployments (site) WHERE site IS NOT NULL;
CREATE INDEX nodes_by_name ON nodes (name, deployment);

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

ALTER TABLE executions
  ADD COLUMN execution_group INTEGER REFERENCES execution_groups ON DELETE SET NULL;
ALTER TABLE executions ADD COLUMN schedule INTEGER REFERENCES schedules ON DELETE SET NULL;
ALTER TABLE executions ADD COLUMN scheduled_for INTEGER;
CREATE INDEX executions_by_group ON executions (execution_group, status)
  WHERE execution_group IS NOT NULL;
CREATE INDEX executions_by_status ON executions (status, id, tenant, visibility, created_by);
-- With only that one, a deployment's queue might be looked for among all that are queued.
CREATE INDEX executions_in_line ON executions (deployment, status);
CREATE INDEX executions_by_schedule ON executions (schedule) WHERE schedule IS NOT NULL;

-- So that the total of a list of events is a sum over executions.
ALTER TABLE executions ADD COLUMN event_count INTEGER NOT NULL DEFAULT 0;
ALTER TABLE executions ADD COLUMN log_count INTEGER NOT NULL DEFAULT 0;
UPDATE executions SET (event_count, log_count) =
  (SELECT count(type), count(*) - count(type) FROM events WHERE execution = executions.key);
CREATE TRIGGER count_event AFTER INSERT ON events BEGIN
  UPDATE executions SET event_count = event_count + CAST(NEW.type IS NOT NULL AS INT),
    log_count = log_count + CAST(NEW.type IS NULL AS INT) WHERE key = NEW.execution;
END;
CREATE TRIGGER uncount_event AFTER DELETE ON events BEGIN
  UPDATE executions SET event_count = event_count - CAST(OLD.type IS NOT NULL AS INT),
    log_count = log_count - CAST(OLD.type IS NULL AS INT) WHERE key = OLD.execution;
END;
CREATE INDEX events_amiss ON events (key, execution, level, type)
  WHERE level IN ('warning', 'error') OR type IN ('task_failed', 'workflow_failed');

CREATE TABLE plugins (
  key        INTEGER PRIMARY KEY AUTOINCREMENT,
  tenant     TEXT NOT NULL REFERENCES tenants,
  id         TEXT NOT NULL UNIQUE,
  created_by TEXT NOT NULL,
  visibility TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  name       TEXT NOT NULL,
  version    TEXT NOT NULL,
  title      TEXT NOT NULL,
  details    TEXT NOT NULL,
  tasks      TEXT NOT NULL,
  UNIQUE (name, version, tenant)
) STRICT;

-- Its YAML files and, under the empty name, the upload itself.
CREATE TABLE plugin_files (
  plugin  INTEGER NOT NULL REFERENCES plugins ON DELETE CASCADE,
  name    TEXT NOT NULL,
  content BLOB NOT NULL,
  PRIMARY KEY (plugin, name)
) STRICT;

CREATE TABLE blueprint_plugins (
  blueprint INTEGER NOT NULL REFERENCES blueprints ON DELETE CASCADE,
  plugin    INTEGER NOT NULL REFERENCES plugins ON DELETE CASCADE,
  PRIMARY KEY (plugin, blueprint)
) STRICT, WITHOUT ROWID;
CREATE INDEX blueprint_plugins_by_blueprint ON blueprint_plugins (blueprint);
