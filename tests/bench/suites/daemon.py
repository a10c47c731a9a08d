"""How soon a daemon with a full store is ready, and what it uses while idle."""

import statistics
import subprocess
import time
from contextlib import closing, contextmanager

from bench import big_store, usage
from bench.connection import Connection
from bench.report import duration, megabytes, paragraph, table, targets
from bench.sandbox import bearer, sandbox
from support.daemon import Daemon

PAGES = ("/deployments", "/executions", "/node-instances", "/events")
NO_CPU = 0.001  # Of one core.


@contextmanager
def answering(tutti, token):
    """Starts a daemon, and gives its pid and URL once it has answered a request from the store.

    It reads the address from a pipe, since `Daemon` looks for it only now and then.
    """
    command = [tutti.binary, "serve", "--listen", "127.0.0.1:0", "--log-level", "warning"]
    with subprocess.Popen(command, env=tutti.env, stdout=subprocess.PIPE, text=True) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("Listening on "), "the daemon did not start"
            url = line.split()[-1]
            with closing(Connection(url, token)) as connection:
                connection.ask("/deployments/shop/status")
            yield process.pid, url
        finally:
            process.terminate()


def time_to_answer(tutti, token):
    began = time.perf_counter()
    with answering(tutti, token):
        return time.perf_counter() - began


def idle(pid, seconds):
    """The memory after an idle stretch, and the share of a core that was used in it."""
    time.sleep(1)  # What the last request set off is not idling.
    before = usage.cpu_seconds(pid)
    time.sleep(seconds)
    return usage.memory(pid), (usage.cpu_seconds(pid) - before) / seconds


def run(runs=11, deployments=big_store.DEPLOYMENTS, seconds=10):
    with sandbox() as tutti:
        big_store.fill(tutti, deployments)
        first = Daemon(tutti).start()
        token, password = bearer(first), first.headers["Authorization"]
        first.stop()
        ready = statistics.median(time_to_answer(tutti, token) for _ in range(runs))
        with answering(tutti, token) as (pid, url):
            states = {"After its start": idle(pid, seconds)}
            with closing(Connection(url, password)) as connection:
                for page in PAGES:
                    connection.ask(page + "?_size=100")
            states["After a password and a page of four lists"] = idle(pid, seconds)

    paragraph(f"The store has {big_store.describe(deployments)}.")
    table([f"Idle for {seconds} s", "Memory", "CPU, of one core"],
          ([name, megabytes(size), f"{cpu:.3%}"] for name, (size, cpu) in states.items()))
    size, cpu = map(max, zip(*states.values()))
    targets([
        (f"From its start to an answer, median of {runs}: 100 ms", duration(ready), ready <= 0.1),
        ("Idle memory: under 25 MB", megabytes(size), size < 25e6),
        (f"Idle CPU: none (under {NO_CPU:.1%})", f"{cpu:.3%}", cpu < NO_CPU),
    ])
