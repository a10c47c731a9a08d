"""Every released schema has a store in stores/, with what the API said of it. All must open whole.

After adding a migration, run this file once with NEW_STORE=1, and commit the two new files.
"""

import contextlib
import gzip
import json
import os
import sqlite3
from pathlib import Path

import pytest

from support.program import ROOT

pytestmark = pytest.mark.sqlite_only

STORES = Path(__file__).parent / "stores"
MIGRATIONS = sorted((ROOT / "storage/migrations").iterdir())
LISTS = """blueprints deployments nodes node-instances executions events secrets users tenants
    tokens sites deployment-groups execution-schedules filters/deployments webhooks audit""".split()
CHANGING = {"last_login_at", "first_login_at", "last_used"}

BLUEPRINT = """
    node_templates:
      first: {type: cloudify.nodes.Root}
      gate:
        type: cloudify.nodes.Root
        relationships: [{type: cloudify.relationships.depends_on, target: first}]
        interfaces:
          cloudify.interfaces.lifecycle:
            create: {implementation: gate.sh, inputs: {word: {get_secret: word}}}
    outputs:
      letters: {value: {get_attribute: [gate, letters]}}
"""
GATE = """
    #!/bin/bash
    [[ -n $GATE_IS_OPEN || $(ctx deployment id) == done ]] || exit 1
    ctx instance runtime_properties letters "@${#word}"
"""


def contents(api):
    return {name: api.call("GET", f"/{name}")["items"] for name in LISTS}


@pytest.mark.skipif("NEW_STORE" not in os.environ, reason="only for a new schema")
def test_record_the_present_schema(tutti, serve, blueprint, tmp_path):
    name = STORES / f"schema-{len(MIGRATIONS)}"
    assert not name.with_suffix(".json.gz").exists(), "a released schema's store is never replaced"
    daemon = serve("--manager-name", "manager")
    tutti.env |= daemon.client_env
    main = blueprint(BLUEPRINT, {"gate.sh": GATE})
    tutti("secrets", "set", "word", "sesame")
    tutti("tenants", "create", "sales")
    tutti("users", "create", "ann", stdin="ann's password")
    tutti("users", "grant", "ann", "viewer")
    tutti("tokens", "create", "--user", "ann")
    tutti("install", main, "-d", "done")
    tutti("install", main, "-d", "failed", "--task-retries", 0, status=1)
    rule = {"key": "team", "values": ["a"], "operator": "any_of", "type": "label"}
    schedule = {"workflow_id": "heal", "since": "2999-01-01T00:00:00.000Z", "count": 1}
    daemon.call("PUT", "/sites/north", {"location": "60.1,24.9"})
    daemon.call("PATCH", "/deployments/done", {"labels": [{"team": "a"}]})
    daemon.call("PUT", "/filters/deployments/team-a", {"filter_rules": [rule]})
    daemon.call("PUT", "/deployment-groups/all", {"deployment_ids": ["done", "failed"]})
    daemon.call("PUT", "/execution-schedules/later", schedule, deployment_id="done")
    daemon.call("PUT", "/webhooks/hook", {"url": "https://hooks.invalid/"})
    said = contents(daemon)
    tutti("backup", "copy", "--with-key")
    STORES.mkdir(exist_ok=True)
    name.with_suffix(".db.gz").write_bytes(gzip.compress((tmp_path / "copy").read_bytes(), mtime=0))
    name.with_suffix(".json.gz").write_bytes(gzip.compress(json.dumps(said).encode(), mtime=0))


def test_the_present_schema_has_a_store():
    assert (STORES / f"schema-{len(MIGRATIONS)}.db.gz").exists(), __doc__


@pytest.mark.parametrize("name", sorted(file.name[:-6] for file in STORES.glob("*.db.gz")))
def test_a_released_store_opens_whole(tutti, serve, tmp_path, name):
    (tmp_path / "copy").write_bytes(gzip.decompress((STORES / f"{name}.db.gz").read_bytes()))
    said = json.loads(gzip.decompress((STORES / f"{name}.json.gz").read_bytes()))
    tutti("restore", "copy")
    daemon = serve(env={"GATE_IS_OPEN": "yes"})
    found = contents(daemon)
    for kind, items in said.items():
        assert len(found[kind]) == len(items) > 0, kind
        for then, now in zip(items, found[kind]):  # A later build may add fields.
            kept = then.keys() - CHANGING
            assert {key: now[key] for key in kept} == {key: then[key] for key in kept}, kind

    tutti.env |= daemon.client_env
    tutti("status", env={"TUTTI_USERNAME": "ann", "TUTTI_PASSWORD": "ann's password"})
    tutti("resume", "-d", "failed")
    assert tutti.json("outputs", "-d", "failed") == {"letters": len("sesame")}
    tutti("uninstall", "-d", "failed")


def test_the_copy_that_precedes_a_migration_can_be_restored(tutti):
    tutti("secrets", "set", "word", "sesame")
    copy = tutti.data / "schema-1.db"
    with contextlib.closing(sqlite3.connect(tutti.data / "tutti.db")) as database:
        database.execute("VACUUM INTO ?", [str(copy)])
    tutti("restore", copy, "--key", tutti.data / "secret.key", "--data-dir", "old")
    assert "word" in tutti("secrets", "list", "--data-dir", "old").stdout
