-- Blueprints, and the plugins that users have uploaded for them.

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
  outline   BLOB NOT NULL,  -- The plan without its nodes.
  nodes     BLOB NOT NULL,  -- One on each line.
  archive   BLOB NOT NULL
) STRICT;

CREATE TABLE blueprint_icons (
  blueprint INTEGER PRIMARY KEY REFERENCES blueprints ON DELETE CASCADE,
  image     BLOB NOT NULL
) STRICT;

CREATE TABLE blueprint_imports (
  importer INTEGER NOT NULL REFERENCES blueprints ON DELETE CASCADE,
  imported TEXT NOT NULL,
  PRIMARY KEY (importer, imported)
) STRICT;

-- A row's `labels` column is what is shown. These find the rows that have a label.
CREATE TABLE blueprint_labels (
  name  TEXT NOT NULL,
  value TEXT NOT NULL,
  item  INTEGER NOT NULL REFERENCES blueprints ON DELETE CASCADE,
  PRIMARY KEY (name, value, item)
) STRICT, WITHOUT ROWID;
CREATE INDEX blueprint_labels_by_item ON blueprint_labels (item, name, value);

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
