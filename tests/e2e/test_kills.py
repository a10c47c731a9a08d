"""SIGKILL at random moments of installs and uninstalls. KILLS=1000 runs a long campaign."""

import contextlib
import os
import random
import shutil
import sqlite3
import time

KILLS = int(os.environ.get("KILLS", 20))
LAYERS, WIDTH = 4, 4
STEPS = {"install": ["create", "start"], "uninstall": ["stop", "delete"]}
NEEDS = {
    f"n{layer}{place}": [f"n{layer - 1}{(place + i) % WIDTH}" for i in range(2 if layer else 0)]
    for layer in range(LAYERS)
    for place in range(WIDTH)
}

TYPES = """\
node_types:
  Part:
    derived_from: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        {create: step.sh, start: step.sh, stop: step.sh, delete: step.sh}
node_templates:
"""

STEP = """
    #!/bin/bash
    set -e
    cd "$MARKS"
    operation=$(ctx operation name)
    node=$(ctx node id)
    step="$node ${operation##*.}"
    exec 9> "$step.lock"
    flock -n 9 || echo "overlap $step" >> trace
    echo "begin $step" >> trace
    mark=m$$x$RANDOM
    ctx instance runtime_properties "marks.$mark" yes
    echo "wrote $node $mark" >> trace
    sleep "0.0$((RANDOM % 4))"
    if [[ $(ctx -j operation retry_number) == 0 && $node == n?1 ]]; then exit 1; fi
    echo "end $step" >> trace
"""


def nodes_text():
    text = ""
    for node, needs in NEEDS.items():
        links = (f"{{type: cloudify.relationships.depends_on, target: {n}}}" for n in needs)
        text += f"  {node}: {{type: Part, relationships: [{', '.join(links)}]}}\n"
    return text


def inspect(data, scratch, execution):
    """The execution's status and finished steps, from a copy: the daemon must recover alone."""
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    for file in data.glob("tutti.db*"):
        shutil.copy(file, scratch)
    with contextlib.closing(sqlite3.connect(scratch / "tutti.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        query = "SELECT key, status FROM executions WHERE id = ?"
        key, status = database.execute(query, [execution]).fetchone()
        query = "SELECT node, operation FROM tasks WHERE execution = ? AND state = 'succeeded'"
        rows = database.execute(query, [key])
        return status, {f"{node} {name.rpartition('.')[2]}" for node, name in rows if name}


def check_order(workflow, lines):
    """A step's every attempt begins after the last attempt at what it waits for has ended."""
    first, second = STEPS[workflow]
    pairs = [(f"{node} {first}", f"{node} {second}") for node in NEEDS]
    for node, needs in NEEDS.items():
        for needed in needs:
            early, late = (needed, node) if workflow == "install" else (node, needed)
            pairs.append((f"{early} {second}", f"{late} {first}"))
    last = {line: number for number, line in enumerate(lines)}
    for early, late in pairs:
        assert last[f"end {early}"] < lines.index(f"begin {late}"), f"{late} overtook {early}"


def check_nothing_lost(daemon, workflow, execution, lines):
    assert not [line for line in lines if line.startswith("overlap")]
    instances = {item["node_id"]: item for item in daemon.items("/node-instances")}
    final = "started" if workflow == "install" else "deleted"
    assert {item["state"] for item in instances.values()} == {final}
    for _, node, mark in (line.split() for line in lines if line.startswith("wrote")):
        assert mark in instances[node]["runtime_properties"]["marks"]
    successes = daemon.items("/events", execution_id=execution, event_type="task_succeeded")
    assert len(successes) == 2 * len(NEEDS)


def test_nothing_is_lost_to_random_kills(serve, tutti, blueprint, tmp_path):
    chance = random.Random(KILLS)
    main = blueprint(TYPES + nodes_text(), {"step.sh": STEP})
    trace = tmp_path / "trace"
    daemon = serve("--task-retry-interval", 0.05, env={"MARKS": str(tmp_path)})
    daemon.upload("graph", main)
    kills = interruptions = 0

    while kills < KILLS:
        daemon.put("/deployments/graph", {"blueprint_id": "graph"}, expect=201)
        for workflow in STEPS:
            trace.write_text("")
            execution = daemon.execute("graph", workflow)["id"]
            finished_by_line = {}
            while kills < KILLS:
                time.sleep(chance.uniform(0, 0.25))
                daemon.kill()
                status, finished = inspect(tutti.data, tmp_path / "copy", execution)
                finished_by_line[len(trace.read_text().splitlines())] = finished
                daemon.start()
                if status not in ("pending", "started"):
                    break  # That kill met no work, and does not count.
                kills += 1
            daemon.finished(execution)

            lines = trace.read_text().splitlines()
            for number, finished in finished_by_line.items():
                assert not {f"begin {step}" for step in finished} & set(lines[number:])
            check_order(workflow, lines)
            check_nothing_lost(daemon, workflow, execution, lines)
            interruptions += len(daemon.items("/events", execution_id=execution,
                                              message="Task interrupted%"))
        daemon.delete("/deployments/graph", expect=204)

    print(f"{kills} kills interrupted {interruptions} attempts")
    assert interruptions > 0
