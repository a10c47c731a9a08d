"""The fsyncs that each operation of a chain costs."""

import re
import shutil

from bench.graphs import WORK, write_graph
from bench.report import paragraph, table, targets
from bench.sandbox import sandbox

FLUSHES = ("fsync", "fdatasync", "sync_file_range", "syncfs", "sync", "msync")


def count_flushes(nodes):
    """For each workflow, over all threads and processes."""
    counts = {}
    with sandbox() as tutti:
        main_file = write_graph(tutti.folder / "chain", nodes, "chain", WORK["script"])
        log = tutti.folder / "calls"
        strace = ["strace", "-f", "--seccomp-bpf", "-o", log, "-e", f"trace={','.join(FLUSHES)}"]
        for command in (["install", main_file], ["uninstall"]):
            tutti.spawn([*strace, tutti.binary, *command, "-d", "chain"]).wait(0, timeout=None)
            counts[command[0]] = len(re.findall(r"^\d+ +\w+\(", log.read_text(), re.M))
    return counts


def run(nodes=1000):
    if not shutil.which("strace"):
        paragraph("Skipped: it counts with `strace`, which is not on PATH.")
        return
    # One node shows what a command costs anyway: making the store, the upload, closing.
    alone, chained = count_flushes(1), count_flushes(1 + nodes)
    each = {workflow: (chained[workflow] - alone[workflow]) / nodes for workflow in alone}
    paragraph("Calls that flush to disk, in a whole command. Each node has one script each way.")
    table(["Workflow", "One node", f"With {nodes:,} more in a chain"],
          ([workflow, alone[workflow], f"{chained[workflow]:,}"] for workflow in alone))
    targets((f"{workflow}: at most one fsync for each operation", f"{count:.3f}", count <= 1)
            for workflow, count in each.items())
