-- Who may do what, and the record of what they did.

ALTER TABLE users ADD COLUMN active INTEGER NOT NULL DEFAULT 1;
ALTER TABLE users ADD COLUMN show_getting_started INTEGER NOT NULL DEFAULT 1;
ALTER TABLE users ADD COLUMN first_login_at INTEGER;
ALTER TABLE users ADD COLUMN last_login_at INTEGER;

ALTER TABLE tokens ADD COLUMN last_used INTEGER;

-- With a schema, the value may be any JSON: `structured` says that it is not a string.
ALTER TABLE secrets ADD COLUMN structured INTEGER NOT NULL DEFAULT 0;
ALTER TABLE secrets ADD COLUMN value_schema BLOB;

CREATE TABLE memberships (
  username TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
  tenant   TEXT NOT NULL REFERENCES tenants,
  role     TEXT NOT NULL,
  PRIMARY KEY (username, tenant)
) STRICT;

CREATE TABLE sessions (
  secret_hash TEXT PRIMARY KEY,
  username    TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
  expires_at  INTEGER NOT NULL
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
