"""The fsyncs that each operation of a chain costs."""

import re
import shutil
from collections import Counter

from bench.graphs import WORK, write_graph
from bench.report import paragraph, table, targets
from bench.sandbox import sandbox

CALLS = "pwrite64,fsync,fdatasync,sync_file_range,syncfs,sync,msync"
CALL = re.compile(r'^\d+ +(\w+)\((?:\d+<(.*?)>)?(?:, ""\.*, \d+, (\d+))?', re.M)
PURPOSES = ("Commits", "Checkpoints", "Other files")


def purposes(calls):
    """Of each flush in strace's output. A commit's is of the log, after pages were added to it.

    A checkpoint flushes the log once more, then the database, and then the log's new header.
    """
    has_pages = False
    for call, file, offset in CALL.findall(calls):
        is_log = file.endswith(".db-wal")
        if call == "pwrite64":
            has_pages |= is_log and offset != "0"
        elif is_log and has_pages:
            has_pages = False
            yield "Commits"
        else:
            yield "Checkpoints" if is_log or file.endswith(".db") else "Other files"


def count_flushes(nodes):
    """For each workflow and purpose, over all threads and processes."""
    counts = {}
    with sandbox() as tutti:
        main_file = write_graph(tutti.folder / "chain", nodes, "chain", WORK["script"])
        calls = tutti.folder / "calls"
        strace = ["strace", "-f", "--seccomp-bpf", "-y", "-s0", "-o", calls, "-e", CALLS]
        for command in (["install", main_file], ["uninstall"]):
            tutti.spawn([*strace, tutti.binary, *command, "-d", "chain"]).wait(0, timeout=None)
            counts[command[0]] = Counter(purposes(calls.read_text()))
            assert counts[command[0]]["Commits"] >= nodes, "an operation was not flushed"
    return counts


def run(nodes=1000):
    if not shutil.which("strace"):
        paragraph("Skipped: it counts with `strace`, which is not on PATH.")
        return
    # One node shows what a command costs anyway: making the store, the upload, closing.
    alone, chained = count_flushes(1), count_flushes(1 + nodes)
    rows, verdicts = [], []
    for workflow in alone:
        each = {key: (chained[workflow][key] - alone[workflow][key]) / nodes for key in PURPOSES}
        total = (chained[workflow].total() - alone[workflow].total()) / nodes
        rows.append([workflow, alone[workflow].total(), *(f"{part:.3f}" for part in each.values())])
        verdicts.append([f"{workflow}: at most one fsync an operation", f"{total:.3f}", total <= 1])
    paragraph(f"Flushes to disk: of a whole command with one node, then for each of {nodes:,} more "
              "in a chain.\nA node has one script each way.")
    table(["Workflow", "One node", *PURPOSES], rows)
    targets(verdicts)
