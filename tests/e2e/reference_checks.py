"""Deployments of reference data, whose folder REFERENCE names. .ci/run asks for this file."""

import os
import sys
from pathlib import Path

import pytest

REFERENCE = Path(os.environ["REFERENCE"]).resolve()
BLUEPRINTS = REFERENCE / "corpus/cloudify/blueprints"


def main_file(name):
    rows = (line.split("\t") for line in (BLUEPRINTS / "manifest.tsv").read_text().splitlines())
    return BLUEPRINTS / next(row[1] for row in rows if row[0] == name)


@pytest.mark.parametrize(
    "name", ["dsl15-inputs-outputs", "dsl15-relationship", "dsl14-nodecellar-local"]
)
def test_a_public_blueprint_goes_up_and_down_in_order(serve, name):
    daemon = serve("--offline", "--task-retries", 0)
    daemon.deploy("d", main_file(name))
    instances = daemon.items("/node-instances")
    links = [(i["id"], link["target_id"]) for i in instances for link in i["relationships"]]

    for workflow, state in (("install", "started"), ("uninstall", "deleted")):
        execution = daemon.run("d", workflow)
        assert {item["state"] for item in daemon.items("/node-instances")} == {state}
        moments = {instance["id"]: [] for instance in instances}
        for event in daemon.items("/events", execution_id=execution["id"]):
            # A relationship's operations belong to its source's sequence.
            if owner := event["source_id"] or event["node_instance_id"]:
                moments[owner].append(event["sequence"])
        for source, target in links:
            early, late = (target, source) if workflow == "install" else (source, target)
            assert max(moments[early]) < min(moments[late])


def test_a_thousand_nodes_go_up_and_down_in_order(tutti, tmp_path):
    graph, trace = tmp_path / "graph", tmp_path / "trace"
    make = [sys.executable, REFERENCE / "tools/make_topology.py", "--format", "cloudify"]
    tutti.spawn([*make, "--nodes", 1000, "--work", "script", graph]).wait(0)
    tutti.env["TOPOLOGY_TRACE"] = str(trace)
    tutti("install", graph, "-d", "graph")
    tutti("uninstall", "-d", "graph")

    lines = trace.read_text().splitlines()
    place = {line: number for number, line in enumerate(lines)}
    assert len(lines) == len(place) == 2000
    for node, needed in map(str.split, (graph / "edges.tsv").read_text().splitlines()):
        assert place[f"create {needed}"] < place[f"create {node}"]
        assert place[f"delete {node}"] < place[f"delete {needed}"]
