"""A store with many deployments: `shop` is installed for real, and its rows are then copied."""

import sqlite3
from contextlib import closing

DEPLOYMENTS = 10_000
EVENTS_EACH = 100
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


def seed(file, deployments):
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
        db.executemany("INSERT INTO copies VALUES (?)", [[n] for n in range(2, deployments + 1)])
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
        db.execute(
            "UPDATE executions SET (event_count, log_count, info_count) = "
            "(SELECT count(type), count(level), count(*) FILTER (WHERE level = 'info') "
            "FROM events WHERE execution = executions.key) WHERE deployment > 1"
        )


def fill(tutti, deployments):
    """The copies are called copy-2, copy-3 and so on, and their executions install-2 and so on."""
    main_file = tutti.folder / "shop/blueprint.yaml"
    main_file.parent.mkdir()
    main_file.write_text(BLUEPRINT)
    tutti("install", main_file, "-d", "shop")
    seed(tutti.data / "tutti.db", deployments)


def describe(deployments):
    return f"{deployments:,} deployments and about {deployments * EVENTS_EACH:,} events"
