-- What others are told of. Triggers write it, so it is part of whichever transaction makes a change.

-- The latest changes, in order. A row only says where to look, but for a deleted deployment's.
CREATE TABLE changes (
  key        INTEGER PRIMARY KEY,
  kind       TEXT NOT NULL,  -- deployment, execution, instance or deletion
  deployment INTEGER NOT NULL,
  id         TEXT NOT NULL,
  tenant     TEXT,
  created_by TEXT,
  visibility TEXT
) STRICT;

CREATE TRIGGER forget_old_changes AFTER INSERT ON changes WHEN NEW.key % 1000 = 0 BEGIN
  DELETE FROM changes WHERE key <= NEW.key - 100000;
END;

CREATE TRIGGER note_new_deployment AFTER INSERT ON deployments BEGIN
  INSERT INTO changes (kind, deployment, id) VALUES ('deployment', NEW.key, NEW.id);
END;
CREATE TRIGGER note_deployment AFTER UPDATE ON deployments BEGIN
  INSERT INTO changes (kind, deployment, id) VALUES ('deployment', NEW.key, NEW.id);
END;
CREATE TRIGGER note_deleted_deployment AFTER DELETE ON deployments BEGIN
  INSERT INTO changes (kind, deployment, id, tenant, created_by, visibility)
  VALUES ('deletion', OLD.key, OLD.id, OLD.tenant, OLD.created_by, OLD.visibility);
END;

CREATE TRIGGER note_new_execution AFTER INSERT ON executions WHEN NEW.deployment IS NOT NULL BEGIN
  INSERT INTO changes (kind, deployment, id) VALUES ('execution', NEW.deployment, NEW.id);
END;
CREATE TRIGGER note_execution AFTER UPDATE OF status, total_operations, finished_operations
ON executions WHEN NEW.deployment IS NOT NULL
  AND (NEW.status, NEW.total_operations, NEW.finished_operations)
   <> (OLD.status, OLD.total_operations, OLD.finished_operations) BEGIN
  INSERT INTO changes (kind, deployment, id) VALUES ('execution', NEW.deployment, NEW.id);
END;

-- Instances that come and go with their deployment are no news of their own.
CREATE TRIGGER note_new_instance AFTER INSERT ON instances BEGIN
  INSERT INTO changes (kind, deployment, id) SELECT 'instance', key, NEW.id FROM deployments
  WHERE key = NEW.deployment AND latest_execution IS NOT NULL;
END;
CREATE TRIGGER note_instance AFTER UPDATE ON instances BEGIN
  INSERT INTO changes (kind, deployment, id) VALUES ('instance', NEW.deployment, NEW.id);
END;
CREATE TRIGGER note_deleted_instance AFTER DELETE ON instances BEGIN
  INSERT INTO changes (kind, deployment, id) SELECT 'instance', key, OLD.id FROM deployments
  WHERE key = OLD.deployment;
END;

CREATE TABLE webhooks (
  key           INTEGER PRIMARY KEY AUTOINCREMENT,
  tenant        TEXT NOT NULL REFERENCES tenants,
  id            TEXT NOT NULL,
  created_by    TEXT NOT NULL,
  visibility    TEXT NOT NULL,
  created_at    INTEGER NOT NULL,
  deployment_id TEXT NOT NULL,  -- These three are empty for any.
  workflow      TEXT NOT NULL,
  statuses      TEXT NOT NULL,  -- separated by spaces
  definition    BLOB NOT NULL,  -- {url, secret}
  UNIQUE (tenant, id)
) STRICT;

CREATE TABLE deliveries (
  key        INTEGER PRIMARY KEY AUTOINCREMENT,
  webhook    INTEGER NOT NULL REFERENCES webhooks ON DELETE CASCADE,
  created_at INTEGER NOT NULL,
  execution  TEXT NOT NULL,  -- as it was at its end, for it may be resumed or deleted
  state      TEXT NOT NULL DEFAULT 'pending',
  attempts   INTEGER NOT NULL DEFAULT 0,
  due_at     INTEGER,
  error      TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX deliveries_by_webhook ON deliveries (webhook);
CREATE INDEX deliveries_due ON deliveries (webhook, due_at) WHERE due_at IS NOT NULL;

CREATE TRIGGER queue_deliveries AFTER UPDATE OF ended_at ON executions
WHEN OLD.ended_at IS NULL AND NEW.ended_at IS NOT NULL BEGIN
  INSERT INTO deliveries (webhook, created_at, due_at, execution)
  SELECT w.key, NEW.ended_at, NEW.ended_at, json_object(
    'id', NEW.id, 'deployment_id', d.id, 'workflow_id', NEW.workflow, 'status', NEW.status,
    'error', NEW.error, 'started_at', NEW.started_at, 'ended_at', NEW.ended_at,
    'total_operations', NEW.total_operations, 'finished_operations', NEW.finished_operations,
    'is_dry_run', json(CASE NEW.dry_run WHEN 1 THEN 'true' ELSE 'false' END),
    'blueprint_id', NEW.blueprint_id,
    'tenant_name', NEW.tenant, 'created_by', NEW.created_by)
  FROM webhooks w JOIN deployments d ON d.key = NEW.deployment
  WHERE w.tenant = NEW.tenant AND w.deployment_id IN ('', d.id)
    AND (w.workflow = NEW.workflow
         OR (w.workflow = '' AND NEW.workflow <> 'create_deployment_environment'))
    AND (w.statuses = '' OR w.statuses LIKE '%' || NEW.status || '%');
END;
