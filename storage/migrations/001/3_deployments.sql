-- Deployments, with their nodes and instances.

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

-- `own_status` follows from the latest execution and the instances. `status` is the worst of that
-- and the children's `status`; the alphabet has them from best to worst.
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
  site                INTEGER REFERENCES sites ON DELETE SET NULL,
  latest_status       TEXT NOT NULL DEFAULT 'completed',
  own_status          TEXT NOT NULL DEFAULT 'requires_attention',
  status              TEXT NOT NULL DEFAULT 'requires_attention',
  UNIQUE (id, tenant)
) STRICT;
CREATE INDEX deployments_by_blueprint ON deployments (blueprint);
CREATE INDEX deployments_by_status ON deployments (status, latest_status, id);
CREATE INDEX deployments_by_age ON deployments (created_at, id);
CREATE INDEX deployments_by_name ON deployments (display_name, id);
CREATE INDEX deployments_by_site ON deployments (site) WHERE site IS NOT NULL;

-- The plan without its nodes. It is written again whenever they are.
CREATE TABLE deployment_outlines (
  deployment INTEGER PRIMARY KEY REFERENCES deployments ON DELETE CASCADE,
  plan       BLOB NOT NULL
) STRICT;

-- The part of the plan that a list shows, and that is quick to read.
CREATE TABLE deployment_briefs (
  deployment INTEGER PRIMARY KEY REFERENCES deployments ON DELETE CASCADE,
  plan       BLOB NOT NULL
) STRICT;

CREATE TABLE deployment_labels (
  name  TEXT NOT NULL,
  value TEXT NOT NULL,
  item  INTEGER NOT NULL REFERENCES deployments ON DELETE CASCADE,
  PRIMARY KEY (name, value, item)
) STRICT, WITHOUT ROWID;
CREATE INDEX deployment_labels_by_item ON deployment_labels (item, name, value);

CREATE TABLE deployment_uses (
  consumer INTEGER NOT NULL REFERENCES deployments ON DELETE CASCADE,
  reason   TEXT NOT NULL,
  provider TEXT NOT NULL,
  PRIMARY KEY (consumer, reason, provider)
) STRICT;
CREATE INDEX deployment_uses_by_provider ON deployment_uses (provider);

-- A child is younger than its parent, so there is no cycle.
CREATE TABLE deployment_children (
  parent INTEGER NOT NULL REFERENCES deployments ON DELETE CASCADE,
  child  INTEGER NOT NULL REFERENCES deployments ON DELETE CASCADE,
  PRIMARY KEY (parent, child)
) STRICT, WITHOUT ROWID;
CREATE INDEX deployment_parents ON deployment_children (child);

CREATE TABLE nodes (
  key        INTEGER PRIMARY KEY,
  deployment INTEGER NOT NULL REFERENCES deployments ON DELETE CASCADE,
  name       TEXT NOT NULL,
  type       TEXT NOT NULL,
  host       TEXT,
  definition BLOB NOT NULL,
  UNIQUE (deployment, name)
) STRICT;
CREATE INDEX nodes_by_name ON nodes (name, deployment);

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
