"""Many small deployments installed at once through REST, under status polls."""

import asyncio
import json
import random
import re
import time
from contextlib import closing
from urllib.parse import urlsplit

from bench import usage
from bench.graphs import WORK, write_graph
from bench.report import duration, megabytes, paragraph, table, targets
from bench.sandbox import bearer, sandbox
from bench.timing import percentile
from support.daemon import Daemon

NODES = 5
POLLS_A_SECOND = 100
POLLS_AT_ONCE = 100  # With the others, under the daemon's limit of 512 connections.


class Client:
    """Any number of requests at once, without threads: it shares the cores with the daemon."""

    def __init__(self, url, authorization):
        self._address = urlsplit(url)
        self._headers = (f"Host: {self._address.netloc}\r\nAuthorization: {authorization}\r\n"
                         "Content-Type: application/json\r\n")
        self._idle = []

    async def call(self, method, path, body=None):
        reader, writer = self._idle.pop() if self._idle else await asyncio.open_connection(
            self._address.hostname, self._address.port)
        text = json.dumps(body) if body else ""
        writer.write(f"{method} /api/v3.1{path} HTTP/1.1\r\n{self._headers}"
                     f"Content-Length: {len(text)}\r\n\r\n{text}".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
        assert head.startswith(b"HTTP/1.1 2"), head + reply
        self._idle.append((reader, writer))
        return json.loads(reply)

    def close(self):
        for _, writer in self._idle:
            writer.close()


async def install_all(client, names, connections, created):
    """No install is waited for until all have been asked for."""
    waiting, executions = iter(names), []

    async def submit():
        for name in waiting:
            await client.call("PUT", f"/deployments/{name}?_include=id", {"blueprint_id": "five"})
            created.append(name)
            body = {"deployment_id": name, "workflow_id": "install"}
            executions.append((await client.call("POST", "/executions?_include=id", body))["id"])

    await asyncio.gather(*(submit() for _ in range(connections)))
    for execution in executions:
        path = f"/executions/{execution}?_wait=60&_include=status,error,ended_at"
        while not (state := await client.call("GET", path))["ended_at"]:
            pass
        assert state["status"] == "terminated", state


async def load(url, authorization, deployments, connections):
    """The seconds that it all took, and those of each poll."""
    created, polls = ["first"], []
    room = asyncio.Semaphore(POLLS_AT_ONCE)

    async def poll():
        began = time.perf_counter()
        async with room:
            await client.call("GET", f"/deployments/{random.choice(created)}/status")
        return time.perf_counter() - began

    async def keep_polling():
        # A poll does not wait for the one before, so a stall counts for all that it holds up.
        while True:
            polls.append(asyncio.create_task(poll()))
            await asyncio.sleep(1 / POLLS_A_SECOND)

    with closing(Client(url, authorization)) as client:
        poller = asyncio.create_task(keep_polling())
        began = time.perf_counter()
        await install_all(client, (f"d{n}" for n in range(deployments)), connections, created)
        seconds = time.perf_counter() - began
        poller.cancel()
        return seconds, await asyncio.gather(*polls)


def measure(work, deployments, connections):
    """A row of the table, and the verdicts."""
    with sandbox() as tutti:
        daemon = Daemon(tutti).start()
        daemon.upload("five", write_graph(tutti.folder / "five", NODES, "chain", WORK[work]))
        daemon.put("/deployments/first", {"blueprint_id": "five"})  # For the first poll.
        pid, token = daemon.process.pid, bearer(daemon)
        its_cpu, own_cpu = usage.cpu_seconds(pid), time.process_time()
        seconds, polls = asyncio.run(load(daemon.url, token, deployments, connections))
        its_cpu, own_cpu = usage.cpu_seconds(pid) - its_cpu, time.process_time() - own_cpu
        peak = usage.peak_memory(pid)
        time.sleep(10)
        at_rest = usage.memory(pid)
        started = daemon.get("/node-instances", state="started", _size=1)["metadata"]["pagination"]
        assert started["total"] == deployments * NODES, started
    p50, p99 = percentile(polls, 50), percentile(polls, 99)
    row = [work, duration(seconds), f"{len(polls):,}", *map(duration, (p50, p99, its_cpu)),
           megabytes(peak), megabytes(at_rest), duration(own_cpu)]
    allowed = deployments * 20 / 1000
    return row, [
        (f"{work}: all installed within {allowed:g} s", duration(seconds), seconds <= allowed),
        (f"{work}: polls' p99 under 50 ms", duration(p99), p99 < 0.05),
    ]


def run(deployments=1000, connections=1000, work=("script", "none")):
    rows, verdicts = zip(*(measure(kind, deployments, connections) for kind in work))
    paragraph(f"{deployments:,} chains of {NODES} nodes, sent over {connections} connections, "
              f"and up to {POLLS_A_SECOND} status polls a second.")
    table(["Work", "All installed", "Polls", "p50", "p99", "Daemon's CPU", "Its peak memory",
           "10 s later", "Client's CPU"], rows)
    targets(verdict for pair in verdicts for verdict in pair)
