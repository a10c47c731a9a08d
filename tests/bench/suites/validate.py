"""`tutti validate`, start-up included, on an OpenStack blueprint and on large graphs."""

import statistics
from pathlib import Path

from bench.graphs import WORK, write_graph
from bench.report import duration, table
from bench.sandbox import sandbox
from bench.timing import cost_of

OPENSTACK = Path(__file__).parents[1] / "openstack.yaml"


def measure(tutti, arguments, runs):
    # The first run only fills the page cache.
    _, *times = (cost_of(tutti, tutti.binary, *arguments).seconds for _ in range(1 + runs))
    return map(duration, (statistics.median(times), min(times), max(times)))


def run(runs=11, sizes=(1000, 10_000)):
    with sandbox() as tutti:
        files = {"An OpenStack blueprint": OPENSTACK}
        for size in sizes:
            folder = tutti.folder / str(size)
            files[f"{size:,} nodes in layers"] = write_graph(folder, size, command=WORK["script"])
        cases = {"Start-up alone": ["--version"]}
        cases |= {name: ["validate", "--offline", file] for name, file in files.items()}
        rows = [[name, *measure(tutti, arguments, runs)] for name, arguments in cases.items()]
    table(["Case", f"Median of {runs}", "Least", "Most"], rows)
