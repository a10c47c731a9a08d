#!/usr/bin/env python3
"""Times pages of 100 rows over 10,000 deployments and a million events: lists.py [TUTTI]

One deployment is installed for real, and its rows are then copied.
"""

import base64
import http.client
import json
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

DEPLOYMENTS = 10_000
EVENTS_EACH = 100
ROOT = Path(__file__).parents[2]
BLUEPRINT = """\
tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
inputs: {port: {default: 80}}
node_templates:
  db: {type: cloudify.nodes.Root}
  app:
    type: cloudify.nodes.Root
    relationships: [{type: cloudify.relationships.depends_on, target: db}]
  web: {type: cloudify.nodes.WebServer, properties: {port: {get_input: port}}}
outputs: {port: {value: {get_property: [web, port]}}}
"""
TABLE = "_include=id,display_name,blueprint_id,deployment_status,latest_execution_status,labels"
RULES = [
    {"type": "label", "key": "env", "operator": "any_of", "values": ["env-1"]},
    {"type": "label", "key": "team", "operator": "is_not", "values": ["team-1"]},
]
PAGES = [
    "/deployments?_sort=created_at",
    f"/deployments?{TABLE}",
    f"/deployments?{TABLE}&_offset=9900",
    f"/deployments?{TABLE}&_sort=-deployment_status",
    f"/deployments?{TABLE}&_search=77&_search_name=77",
    f"/deployments?{TABLE}&_sort=label:team",
    f"/searches/deployments?{TABLE}&_sort=-deployment_status",
    "/labels/deployments?",
    "/summary/deployments?_target_field=deployment_status",
    "/executions?_sort=-created_at",
    "/executions?status=failed",
    "/nodes?_include=id,type,deployment_id",
    "/node-instances?",
    "/events?_sort=-timestamp",
    "/events?_sort=-timestamp&level=error",
    "/events?deployment_id=copy-5000",
    "/events?execution_id=install-5000&type=cloudify_event&type=cloudify_log",
    "/events?_sort=-timestamp&level=info",
]


def seed(file):
    """Copies the store's one deployment, which has had two executions. Every 50th has failed."""
    with closing(sqlite3.connect(file)) as db, db:

        def copy(table, where="1", **changed):
            names = [row[1] for row in db.execute(f"PRAGMA table_info({table})")]
            names = [name for name in names if name != "key" or name in changed]
            values = ", ".join(changed.get(name, name) for name in names)
            source = f"(SELECT * FROM {table} WHERE {where} LIMIT 1000000)"
            db.execute(
                f"INSERT INTO {table} ({', '.join(names)}) "
                f"SELECT {values} FROM copies, {source} ORDER BY n"
            )

        db.execute("CREATE TEMP TABLE copies (n INTEGER PRIMARY KEY)")
        db.executemany("INSERT INTO copies VALUES (?)", [[n] for n in range(2, DEPLOYMENTS + 1)])
        labels = {"env": "'env-' || (n % 3)", "team": "'team-' || (n % 40)"}
        shown = ", ".join(
            f"json_object('key', '{k}', 'value', {v}, 'at', 0, 'by', 'admin')"
            for k, v in labels.items()
        )
        copy(
            "deployments",
            key="n",
            id="'copy-' || n",
            display_name="'Copy ' || n",
            created_at="created_at + n",
            labels=f"json_array({shown})",
            latest_execution="2 * n + 1",
            latest_status="iif(n % 50, latest_status, 'failed')",
            own_status="iif(n % 50, status, 'requires_attention')",
            status="iif(n % 50, status, 'requires_attention')",
        )
        for name, value in labels.items():
            db.execute(f"INSERT INTO deployment_labels SELECT '{name}', {value}, n FROM copies")
        for table in ("deployment_outlines", "deployment_briefs", "nodes"):
            copy(table, deployment="n")
        copy("instances", deployment="n", id="node || '_' || lower(hex(randomblob(3)))")
        copy(
            "executions",
            "deployment = 1",
            key="2 * n + (workflow = 'install')",
            id="workflow || '-' || n",
            deployment="n",
            status="iif(n % 50 OR workflow <> 'install', status, 'failed')",
            event_count="0",
            log_count="0",
        )
        db.execute("CREATE TEMP TABLE lines (line INTEGER PRIMARY KEY)")
        db.executemany("INSERT INTO lines VALUES (?)", [[n + 1] for n in range(EVENTS_EACH)])
        db.execute(
            "INSERT INTO events (execution, sequence, at, type, level, message, node, instance, "
            "operation, source, target) SELECT 2 * n + 1, line, 1700000000000 + n * 1000 + line, "
            "iif(line % 2, 'task_started', NULL), "
            "iif(line % 2, NULL, iif(n % 50 OR line < 98, 'info', 'error')), "
            "'Line ' || line || ' of what the operation had to say', 'app', 'app_k3x9a1', "
            "'cloudify.interfaces.lifecycle.create', '', '' FROM copies CROSS JOIN lines"
        )


@contextmanager
def serving(program, data):
    """Gives a function that asks for a page, and returns the reply's body."""
    command = [program, "serve", "--data-dir", data, "--listen", "127.0.0.1:0"]
    env = os.environ | {"TUTTI_ADMIN_PASSWORD": "bench"}
    headers = {
        "Authorization": "Basic " + base64.b64encode(b"admin:bench").decode(),
        "Content-Type": "application/json",
    }
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as daemon:
        try:
            connection = http.client.HTTPConnection(daemon.stdout.readline().split("//")[1].strip())

            def ask(page):
                body = json.dumps({"filter_rules": RULES}) if "searches" in page else None
                connection.request(
                    "POST" if body else "GET", f"/api/v3.1{page}&_size=100", body, headers
                )
                reply = connection.getresponse()
                text = reply.read()
                assert reply.status == 200, text
                return text

            yield ask
        finally:
            daemon.terminate()


def measure(program, data):
    with serving(program, data) as ask:
        print("| Page | Total | Median |\n| --- | ---: | ---: |")
        for page in PAGES:
            total = json.loads(ask(page))["metadata"]["pagination"]["total"]
            times = []
            for _ in range(15):
                start = time.perf_counter()
                ask(page)
                times.append(time.perf_counter() - start)
            name = page.replace(TABLE, "_include=...").rstrip("?")
            print(f"| `{name}` | {total:,} | {statistics.median(times) * 1000:.1f} ms |")


def fill(program, folder):
    """Returns the data folder."""
    main_file = folder / "shop/blueprint.yaml"
    main_file.parent.mkdir()
    main_file.write_text(BLUEPRINT)
    data = folder / "data"
    subprocess.run(
        [program, "install", main_file, "-d", "shop", "--data-dir", data],
        check=True,
        capture_output=True,
    )
    seed(data / "tutti.db")
    return data


if __name__ == "__main__":
    tutti = sys.argv[1] if len(sys.argv) > 1 else ROOT / "build/bin/tutti"
    with tempfile.TemporaryDirectory() as scratch:
        measure(tutti, fill(tutti, Path(scratch)))
