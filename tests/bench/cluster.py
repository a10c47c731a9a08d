"""Measures 1, 2 and 3 managers on one PostgreSQL, what an operation writes, and a failover.

Run it from the top folder: PYTHONPATH=tests/e2e /usr/bin/python3 tests/bench/cluster.py
"""

import tempfile
import time
from contextlib import closing
from pathlib import Path

from support.cluster import Cluster
from support.postgres import Postgres
from support.program import Tutti
from support.waiting import wait_for

CONCURRENCY = 8
HEADER = "tosca_definitions_version: cloudify_dsl_1_5\nimports: [cloudify/types/types.yaml]\n"
NODE = """  n{number}:
    type: cloudify.nodes.Root
    interfaces: {{cloudify.interfaces.lifecycle: {{create: work.sh}}}}
"""
COUNTERS = """
    SELECT (SELECT sum(number) FROM last_commits), pg_current_wal_lsn() - '0/0',
      pg_database_size(current_database())
"""


def deploy(manager, folder, count, nodes, script):
    folder.mkdir()
    text = "".join(NODE.format(number=number) for number in range(nodes))
    (folder / "blueprint.yaml").write_text(f"{HEADER}node_templates:\n{text}")
    (folder / "work.sh").write_text(f"#!/bin/sh\n{script}\n")
    manager.upload("work", folder / "blueprint.yaml")
    for number in range(count):
        manager.put(f"/deployments/d{number}", {"blueprint_id": "work"})


def install_all(cluster, managers, count):
    began = time.monotonic()
    for number in range(count):
        managers[number % len(managers)].execute(f"d{number}", "install")
    unfinished = "SELECT count(*) FROM executions WHERE status <> 'terminated'"
    while cluster.query(unfinished)[0][0]:
        time.sleep(0.05)
    return time.monotonic() - began


def throughput(cluster, folder, size):
    managers = cluster.start("abc"[:size], "--concurrency", CONCURRENCY)
    deploy(managers[0], folder, 48, 4, "sleep 1")
    return 48 * 4 / install_all(cluster, managers, 48)


def cost(cluster, folder):
    """Of five-node deployments whose scripts do nothing, so that they wait for the store."""
    count, nodes = 300, 5
    managers = cluster.start("abc")
    empty = cluster.query(COUNTERS)[0]
    deploy(managers[0], folder, count, nodes, "")
    before = cluster.query(COUNTERS)[0]
    seconds = install_all(cluster, managers, count)
    after = cluster.query(COUNTERS)[0]
    commits, log = (float(after[at] - before[at]) / (count * nodes) for at in (0, 1))
    print(f"flat out: {count * nodes / seconds:.0f} operations a second, each with {commits:.2f} "
          f"commits and {log / 1000:.1f} kB of WAL; "
          f"{(after[2] - empty[2]) / count / 1000:.0f} kB stored for an installed deployment")


def failover(cluster, folder):
    managers = {manager.name: manager for manager in cluster.start("ab")}
    deploy(managers["a"], folder, 1, 1, "sleep 600")
    execution = managers["a"].execute("d0", "install")
    first = wait_for(lambda: cluster.manager_of(execution))
    time.sleep(5)
    managers[first].kill()
    began = time.monotonic()
    wait_for(lambda: cluster.manager_of(execution) not in (first, None))
    print(f"failover with the default lease: {time.monotonic() - began:.1f} s")


def run(postgres, measure, *arguments):
    with tempfile.TemporaryDirectory() as name, closing(Tutti(Path(name), Path(name))) as tutti:
        return measure(Cluster(tutti, postgres), Path(name) / "blueprint", *arguments)


def main():
    with Postgres() as postgres:
        rates = [run(postgres, throughput, size) for size in (1, 2, 3)]
        for size, rate in enumerate(rates, 1):
            print(f"{size} managers: {rate:.1f} operations a second ({rate / rates[0]:.2f} x)")
        run(postgres, cost)
        run(postgres, failover)


if __name__ == "__main__":
    main()
