"""1, 2 and 3 managers on one PostgreSQL, what an operation writes there, and a failover."""

import time

from bench.graphs import write_graph
from bench.report import duration, factor, table
from bench.sandbox import sandbox
from support.cluster import Cluster
from support.postgres import Postgres
from support.waiting import wait_for

CONCURRENCY = 8
COUNTERS = """
    SELECT (SELECT sum(number) FROM last_commits), pg_current_wal_lsn() - '0/0',
      pg_database_size(current_database())
"""


def deploy(cluster, manager, count, nodes, command):
    manager.upload("work", write_graph(cluster.tutti.folder / "work", nodes, "wide", command))
    for number in range(count):
        manager.put(f"/deployments/d{number}", {"blueprint_id": "work"})


def install_all(cluster, managers, count):
    began = time.monotonic()
    for number in range(count):
        managers[number % len(managers)].execute(f"d{number}", "install")
    while cluster.query("SELECT count(*) FROM executions WHERE ended_at IS NULL")[0][0]:
        time.sleep(0.05)
    seconds = time.monotonic() - began
    failed = cluster.query("SELECT id, status FROM executions WHERE status <> 'terminated'")
    assert not failed, failed
    return seconds


def throughput(cluster, size):
    """Operations a second."""
    count, nodes = 48, 4
    managers = cluster.start("abc"[:size], "--concurrency", CONCURRENCY)
    deploy(cluster, managers[0], count, nodes, "sleep 1")
    return count * nodes / install_all(cluster, managers, count)


def cost(cluster, count):
    """Of five-node deployments whose scripts do nothing, so that they wait for the store."""
    nodes = 5
    managers = cluster.start("abc")
    empty = cluster.query(COUNTERS)[0]
    deploy(cluster, managers[0], count, nodes, ":")
    before = cluster.query(COUNTERS)[0]
    seconds = install_all(cluster, managers, count)
    after = cluster.query(COUNTERS)[0]
    commits, log = (float(after[at] - before[at]) / (count * nodes) for at in (0, 1))
    return [
        [f"{count:,} five-node installs with empty scripts, 3 managers",
         f"{count * nodes / seconds:.0f} operations a second"],
        ["Each of those operations", f"{commits:.2f} commits, {log / 1000:.1f} kB of WAL"],
        ["Stored for one such deployment", f"{(after[2] - empty[2]) / count / 1000:.0f} kB"],
    ]


def failover(cluster):
    managers = {manager.name: manager for manager in cluster.start("ab")}
    deploy(cluster, managers["a"], 1, 1, "sleep 600")
    execution = managers["a"].execute("d0", "install")
    first = wait_for(lambda: cluster.manager_of(execution))
    time.sleep(5)
    managers[first].kill()
    began = time.monotonic()
    wait_for(lambda: cluster.manager_of(execution) not in (first, None))
    return time.monotonic() - began


def run(deployments=300):
    def on_new_cluster(measure, *arguments):
        with sandbox() as tutti:
            return measure(Cluster(tutti, postgres), *arguments)

    with Postgres() as postgres:
        rates = {size: on_new_cluster(throughput, size) for size in (1, 2, 3)}
        rows = [
            [f"Operations of 1 s, {CONCURRENCY} at a time on each manager; {size} of them",
             f"{rate:.1f} a second ({factor(rate / rates[1])})"]
            for size, rate in rates.items()
        ]
        rows += on_new_cluster(cost, deployments)
        rows.append(["From a manager's death until another has its execution",
                     duration(on_new_cluster(failover))])
    table(["Case", "Result"], rows)
