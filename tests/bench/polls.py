"""Load a daemon that holds 10,000 deployments and a million events, while an install runs.

wrk polls the status of random deployments over loopback. Then one client reads list pages, and
times how long a change takes to reach a stream.
"""

import argparse
import http.client
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from lists import DEPLOYMENTS, fill
from validate import HERE, write_graph

sys.path.insert(0, str(HERE.parent / "e2e"))

from support.daemon import Daemon  # noqa: E402
from support.program import Tutti  # noqa: E402
from support.streams import Stream  # noqa: E402

POLL = """
local requests = {}
function init(arguments)
  for number = 2, arguments[1] do
    requests[number - 1] = wrk.format("GET", "/api/v3.1/deployments/copy-" .. number .. "/status")
  end
end
function request() return requests[math.random(#requests)] end
function done(summary, latency)
  local failures = 0
  for _, count in pairs(summary.errors) do failures = failures + count end
  local median, p99 = latency:percentile(50), latency:percentile(99)
  print(summary.requests, summary.duration, median, p99, failures)
end
"""

PAGES = [
    "/deployments?_sort=created_at",
    "/executions?_sort=-created_at",
    "/node-instances?_sort=id",
    "/events?_sort=-timestamp",
    "/events?deployment_id=copy-5000",
]


def graph(folder, nodes, script):
    folder.mkdir()
    main_file = write_graph(folder, nodes)
    (folder / "work.sh").write_text(f"#!/bin/sh\n{script}\n")
    return main_file


@contextmanager
def installing(daemon, deployment):
    """Installs and uninstalls by turns, until the block ends."""
    over = threading.Event()

    def work():
        while True:
            for workflow in ("install", "uninstall"):
                path = "/executions/" + daemon.execute(deployment, workflow)["id"]
                while not (execution := daemon.get(path, _wait=0.5))["ended_at"]:
                    if over.is_set():
                        daemon.post(path, {"action": "kill"})
                        return daemon.finished(execution, None)
                assert execution["status"] == "terminated", execution["error"]

    with ThreadPoolExecutor(1) as pool:
        worker = pool.submit(work)
        try:
            yield
        finally:
            over.set()
        worker.result()


def cpu_seconds(daemon):
    fields = Path(f"/proc/{daemon.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def poll(daemon, case, authorization, options):
    before = cpu_seconds(daemon)
    with tempfile.NamedTemporaryFile("w") as script:
        print(POLL, file=script, flush=True)
        command = ["wrk", "-t1", f"-c{options.connections}", f"-d{options.seconds}s"]
        command += ["-s", script.name, "-H", f"Authorization: {authorization}", daemon.url]
        output = subprocess.check_output([*command, "--", str(DEPLOYMENTS)], text=True)
    count, microseconds, median, p99, failures = map(float, output.splitlines()[-1].split())
    assert failures == 0, output
    cpu = (cpu_seconds(daemon) - before) / count
    rate = count / microseconds * 1e6
    print(f"| {case} | {rate:,.0f} | {median / 1000:.1f} | {p99 / 1000:.1f} | {cpu * 1e6:.0f} |")


def print_times(case, action, runs, pause=0):
    times = []
    for run in range(runs):
        time.sleep(pause)
        began = time.perf_counter()
        action(run)
        times.append((time.perf_counter() - began) * 1000)
    print(f"| {case} | {statistics.median(times):.1f} | {max(times):.1f} |")


def read_pages(daemon):
    connection = http.client.HTTPConnection(urlsplit(daemon.url).netloc)

    def read(page):
        connection.request("GET", "/api/v3.1" + page, headers=daemon.headers)
        reply = connection.getresponse()
        body = reply.read()
        assert reply.status == 200, body

    for page in (page + "&_size=100" for page in PAGES):
        assert len(daemon.get(page)["items"]) == 100
        print_times(f"`GET {page}`", lambda _, page=page: read(page), 30)


def watch_changes(daemon):
    def rename(run):
        daemon.patch("/deployments/shop", {"display_name": f"name {run}"})
        stream.until("deployment", display_name=f"name {run}")

    with closing(Stream(daemon, deployment_id="shop")) as stream:
        print_times("From sending a change to seeing it on `/stream`", rename, 30, pause=0.03)


def measure(tutti, options):
    daemon = Daemon(tutti, "--data-dir", fill(tutti.binary, tutti.folder)).start()
    for name, script in (("steady", "sleep 1"), ("frantic", "")):
        daemon.deploy(name, graph(tutti.folder / name, 1000, script))
    daemon.run("frantic", "install")
    daemon.run("frantic", "uninstall")
    totals = (
        f"{daemon.get('/' + name, _size=1)['metadata']['pagination']['total']:,} {name}"
        for name in ("deployments", "events")
    )
    print(f"{', '.join(totals)}, {options.connections} connections, an install of 1,000 nodes\n")
    token = "Bearer " + daemon.post("/tokens", {})["value"]

    print("| status polls | a second | median, ms | p99, ms | daemon's CPU each, µs |")
    print("| --- | ---: | ---: | ---: | ---: |")
    with installing(daemon, "frantic"):
        poll(daemon, "token; empty scripts, as fast as they start", token, options)
    with installing(daemon, "steady"):
        poll(daemon, "token; 32 scripts of 1 s at a time", token, options)
        poll(daemon, "password; the same", daemon.headers["Authorization"], options)
        print("\n| one client, during that install | median, ms | most |\n| --- | ---: | ---: |")
        read_pages(daemon)
        watch_changes(daemon)
    daemon.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog="TUTTI names the program.")
    parser.add_argument("--connections", type=int, default=32)
    parser.add_argument("--seconds", type=int, default=10, help="for each run of wrk")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        with closing(Tutti(Path(folder), Path(folder))) as tutti:
            measure(tutti, options)


if __name__ == "__main__":
    main()
