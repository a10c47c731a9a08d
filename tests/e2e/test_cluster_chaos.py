"""Three managers run many installs while one is killed, one is frozen, and PostgreSQL crashes.

INSTALLS says how many; SEED repeats a run's order of troubles.
"""

import os
import random
import time
from collections import Counter
from contextlib import suppress

from support.cluster import Cluster
from support.postgres import Postgres
from support.waiting import wait_for

INSTALLS = int(os.environ.get("INSTALLS", 24))
SEED = int(os.environ.get("SEED", random.randrange(1 << 32)))

BLUEPRINT = """
    inputs: {log: {}}
    node_types:
      Part:
        derived_from: cloudify.nodes.Root
        interfaces:
          cloudify.interfaces.lifecycle:
            create: &step {implementation: step.sh, inputs: {log: {default: {get_input: log}}}}
            start: *step
    node_templates:
      db: {type: Part}
      app:
        type: Part
        relationships: [{type: cloudify.relationships.depends_on, target: db}]
"""

# It leaves in the store the moment of its own start, which tells one attempt from another.
STEP = """
    operation=$(ctx operation name)
    began=$(date +%s%3N)
    echo "$(ctx instance id) $operation $began" >> "$log"
    sleep 0.5
    ctx instance runtime-properties "${operation##*.}" "$began"
"""

# PostgreSQL's own record of who wrote each operation's row, and who held the execution then.
WITNESS = """
    CREATE SCHEMA witness;
    CREATE TABLE witness.writes (execution bigint, writer text, holder text, old text, new text);
    CREATE FUNCTION witness.note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
      INSERT INTO witness.writes SELECT key, current_setting('application_name'), manager,
        OLD.state, NEW.state FROM executions WHERE key = NEW.execution;
      RETURN NULL;
    END $$;
    CREATE TRIGGER witness AFTER INSERT OR UPDATE ON tasks
      FOR EACH ROW EXECUTE FUNCTION witness.note();
"""


class Troubles:
    """Each strikes a manager that is at work, and returns once it has had its effect."""

    def __init__(self, cluster, managers, chance):
        self._cluster = cluster
        self._managers = managers
        self._chance = chance

    def _held_by(self, manager):
        return self._cluster.query(
            "SELECT count(*) FROM executions e JOIN managers m ON m.id = e.manager "
            "WHERE m.name = %s AND e.ended_at IS NULL", manager.name)[0][0]

    def _busy_manager(self):
        return self._chance.choice(wait_for(lambda: list(filter(self._held_by, self._managers))))

    def kill(self):
        victim = self._busy_manager()
        victim.kill()
        wait_for(lambda: not self._held_by(victim), "the others to take over")
        victim.start()

    def freeze(self):
        victim = self._busy_manager()
        victim.freeze()
        wait_for(lambda: not self._held_by(victim), "the others to take over")
        victim.thaw()

    def crash_postgresql(self):
        self._busy_manager()
        self._cluster.postgres.crash()
        time.sleep(self._chance.uniform(0, 4))
        self._cluster.postgres.start()


def start_install(manager, deployment):
    with suppress(OSError):
        return manager.request(
            "POST", "/executions", {"deployment_id": deployment, "workflow_id": "install"}
        ).status == 201
    return False


def test_every_install_finishes_and_nothing_stale_is_stored(tutti, blueprint, tmp_path):
    print(f"SEED={SEED}")
    chance = random.Random(SEED)
    log = tmp_path / "attempts"
    with Postgres() as postgres:
        cluster = Cluster(tutti, postgres)
        managers = cluster.start("abc", "--lease", 3, "--concurrency", 4, "--task-retries", 100)
        cluster.query(WITNESS)
        managers[0].upload("parts", blueprint(BLUEPRINT, {"step.sh": STEP}))
        names = [f"d{number}" for number in range(INSTALLS)]
        for name in names:
            body = {"blueprint_id": "parts", "inputs": {"log": str(log)}}
            chance.choice(managers).put(f"/deployments/{name}", body)

        troubles = Troubles(cluster, managers, chance)
        waves = [troubles.kill, troubles.freeze, troubles.crash_postgresql] * max(INSTALLS // 60, 1)
        chance.shuffle(waves)
        for wave, trouble in enumerate(waves):
            for name in names[wave::len(waves)]:
                wait_for(lambda: start_install(chance.choice(managers), name))
            time.sleep(chance.uniform(0, 0.8))
            trouble()

        installs = managers[0].items("/executions", workflow_id="install")
        assert len(installs) == INSTALLS
        for execution in installs:
            managers[0].finished(execution)
        check_attempts(managers[0], installs, log)
        writes = cluster.query("SELECT execution, writer, holder, old, new FROM witness.writes")

    assert [write for write in writes if write[1] != write[2]] == []
    assert [write for write in writes if write[3] == "succeeded"] == []
    writers = Counter(execution for execution, _ in {write[:2] for write in writes})
    print(f"{sum(count > 1 for count in writers.values())} executions changed hands")
    assert max(writers.values()) > 1


def check_attempts(manager, installs, log):
    attempts = {}
    for line in log.read_text().splitlines():
        instance, operation, began = line.split()
        attempts.setdefault((instance, operation.rpartition(".")[2]), []).append(began)
    print(f"{len(attempts)} operations took {sum(map(len, attempts.values()))} attempts")
    # What the store has is from the last attempt: none came after the one that counted.
    stored = {
        (instance["id"], operation): began
        for instance in manager.items("/node-instances")
        for operation, began in instance["runtime_properties"].items()
    }
    assert stored == {operation: max(times) for operation, times in attempts.items()}
    assert len(stored) == 4 * INSTALLS
    for execution in installs:
        events = manager.items("/events", execution_id=execution["id"])
        assert [event["sequence"] for event in events] == list(range(1, len(events) + 1))
        assert [event["event_type"] for event in events].count("task_succeeded") == 4
