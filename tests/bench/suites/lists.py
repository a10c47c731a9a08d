"""Pages of 100 rows from a full store, with nothing else going on."""

import json
import statistics
from contextlib import closing

from bench import big_store
from bench.connection import Connection
from bench.report import duration, paragraph, table
from bench.sandbox import sandbox
from bench.timing import seconds_of
from support.daemon import Daemon

TABLE = "_include=id,display_name,blueprint_id,deployment_status,latest_execution_status,labels"
RULES = [
    {"type": "label", "key": "env", "operator": "any_of", "values": ["env-1"]},
    {"type": "label", "key": "team", "operator": "is_not", "values": ["team-1"]},
]
PAGES = [
    "/deployments?_sort=created_at",
    f"/deployments?{TABLE}",
    f"/deployments?{TABLE}&_offset={{last_page}}",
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
    "/events?deployment_id=copy-{middle}",
    "/events?execution_id=install-{middle}&type=cloudify_event&type=cloudify_log",
    "/events?_sort=-timestamp&level=info",
]


def measure(connection, page, runs):
    request = f"{page}&_size=100", {"filter_rules": RULES} if "searches" in page else None
    total = json.loads(connection.ask(*request))["metadata"]["pagination"]["total"]
    median = statistics.median(seconds_of(connection.ask, *request) for _ in range(runs))
    name = page.replace(TABLE, "_include=...").rstrip("?")
    return [f"`{name}`", f"{total:,}", duration(median)]


def run(runs=15, deployments=big_store.DEPLOYMENTS):
    places = {"middle": deployments // 2, "last_page": max(deployments - 100, 0)}
    with sandbox() as tutti:
        big_store.fill(tutti, deployments)
        daemon = Daemon(tutti).start()
        paragraph(f"The store has {big_store.describe(deployments)}.")
        with closing(Connection(daemon.url, daemon.headers["Authorization"])) as connection:
            rows = [measure(connection, page.format(**places), runs) for page in PAGES]
    table(["Page", "Total", f"Median of {runs}"], rows)
