"""Status polls, pages and the stream, on a full store during an install."""

import shutil
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial

from bench import big_store, usage
from bench.connection import Connection
from bench.graphs import write_graph
from bench.report import duration, paragraph, table
from bench.sandbox import bearer, sandbox
from bench.timing import seconds_of
from support.daemon import Daemon
from support.streams import Stream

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
    "/events?deployment_id=copy-{middle}",
]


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


def poll(tutti, daemon, deployments, wrk_options, authorization):
    """wrk asks for the status of random deployments."""
    script = tutti.folder / "poll.lua"
    script.write_text(POLL)
    command = ["wrk", *wrk_options, "-s", script, "-H", f"Authorization: {authorization}"]
    before = usage.cpu_seconds(daemon.process.pid)
    output = tutti.spawn([*command, daemon.url, "--", deployments]).wait(0, timeout=None).stdout
    cpu = usage.cpu_seconds(daemon.process.pid) - before
    count, microseconds, median, p99, failures = map(float, output.splitlines()[-1].split())
    assert failures == 0, output
    times = median / 1e6, p99 / 1e6, cpu / count
    return [f"{count / microseconds * 1e6:,.0f}", *map(duration, times)]


def spread(times):
    return duration(statistics.median(times)), duration(max(times))


def read_pages(daemon, deployments, runs):
    with closing(Connection(daemon.url, daemon.headers["Authorization"])) as connection:
        for page in (page.format(middle=deployments // 2) + "&_size=100" for page in PAGES):
            assert len(daemon.get(page)["items"]) == 100, f"{page} is not full"
            yield [f"`{page}`", *spread([seconds_of(connection.ask, page) for _ in range(runs)])]


def watch_changes(daemon, runs):
    def rename(name):
        daemon.patch("/deployments/shop", {"display_name": name})
        stream.until("deployment", display_name=name)

    times = []
    with closing(Stream(daemon, deployment_id="shop")) as stream:
        for number in range(runs):
            time.sleep(0.03)
            times.append(seconds_of(rename, f"name {number}"))
    return ["From sending a change to seeing it on `/stream`", *spread(times)]


def run(runs=30, nodes=1000, deployments=big_store.DEPLOYMENTS, connections=32, seconds=10):
    if not shutil.which("wrk"):
        paragraph("Skipped: the load comes from `wrk`, which is not on PATH.")
        return
    with sandbox() as tutti:
        big_store.fill(tutti, deployments)
        daemon = Daemon(tutti).start()
        for name, command in (("steady", "sleep 1"), ("frantic", ":")):
            daemon.deploy(name, write_graph(tutti.folder / name, nodes, command=command))
        daemon.run("frantic", "install")
        daemon.run("frantic", "uninstall")
        token, password = bearer(daemon), daemon.headers["Authorization"]
        wrk_options = ["-t1", f"-c{connections}", f"-d{seconds}s"]
        load = partial(poll, tutti, daemon, deployments, wrk_options)
        with installing(daemon, "frantic"):
            polls = [["Token; empty scripts, as fast as they start", *load(token)]]
        with installing(daemon, "steady"):
            polls.append(["Token; scripts of 1 s", *load(token)])
            polls.append(["Password; scripts of 1 s", *load(password)])
            others = [*read_pages(daemon, deployments, runs), watch_changes(daemon, runs)]
        daemon.stop()

    paragraph(f"The store has {big_store.describe(deployments)}, and an install of {nodes:,} nodes "
              "runs throughout.")
    table([f"Status polls over {connections} connections", "A second", "Median", "p99",
           "Daemon's CPU for each"], polls)
    table(["One client, with scripts of 1 s", f"Median of {runs}", "Most"], others)
