-- Who may do what, and the record of what they did.
--
-- In all these files, times are milliseconds since 1970, and a BLOB is JSON under the Cipher unless it
-- is a file that a user gave. AUTOINCREMENT keeps a key from being used again, so a late write can
-- never reach a newer row.

CREATE TABLE key_check (sealed BLOB NOT NULL) STRICT;

CREATE TABLE tenants (name TEXT PRIMARY KEY) STRICT;
INSERT INTO tenants VALUES ('default_tenant');

CREATE TABLE users (
  name                 TEXT PRIMARY KEY,
  password_hash        TEXT NOT NULL,
  role                 TEXT NOT NULL,
  created_at           INTEGER NOT NULL,
  active               INTEGER NOT NULL DEFAULT 1,
  show_getting_started INTEGER NOT NULL DEFAULT 1,
  first_login_at       INTEGER,
  last_login_at        INTEGER
) STRICT;

CREATE TABLE memberships (
  username TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
  tenant   TEXT NOT NULL REFERENCES tenants,
  role     TEXT NOT NULL,
  PRIMARY KEY (username, tenant)
) STRICT;

CREATE TABLE tokens (
  id          TEXT PRIMARY KEY,
  username    TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
  secret_hash TEXT NOT NULL,
  description TEXT NOT NULL,
  created_at  INTEGER NOT NULL,
  expires_at  INTEGER,
  last_used   INTEGER
) STRICT;

CREATE TABLE sessions (
  secret_hash TEXT PRIMARY KEY,
  username    TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
  expires_at  INTEGER NOT NULL
) STRICT;

-- With a schema, the value may be any JSON: `structured` says that it is not a string.
CREATE TABLE secrets (
  tenant       TEXT NOT NULL REFERENCES tenants,
  name         TEXT NOT NULL,
  created_by   TEXT NOT NULL,
  visibility   TEXT NOT NULL,
  created_at   INTEGER NOT NULL,
  updated_at   INTEGER NOT NULL,
  hidden       INTEGER NOT NULL,
  value        BLOB NOT NULL,
  structured   INTEGER NOT NULL DEFAULT 0,
  value_schema BLOB,
  PRIMARY KEY (name, tenant)
) STRICT;

-- It has one row while maintenance mode is on.
CREATE TABLE maintenance (
  only_row     INTEGER PRIMARY KEY CHECK (only_row = 1),
  requested_by TEXT NOT NULL,
  requested_at INTEGER NOT NULL
) STRICT;

-- Names are plain text, since an entry outlives the user and the tenant that it speaks of.
CREATE TABLE audit (
  key          INTEGER PRIMARY KEY AUTOINCREMENT,
  at           INTEGER NOT NULL,
  username     TEXT NOT NULL,
  tenant       TEXT NOT NULL,
  resource     TEXT NOT NULL,
  subject      TEXT NOT NULL,
  operation    TEXT NOT NULL,
  request      TEXT NOT NULL,
  address      TEXT NOT NULL,
  execution_id TEXT NOT NULL,
  failed       INTEGER NOT NULL
) STRICT;
CREATE INDEX audit_by_time ON audit (at);
