"""Time `tutti install` and `tutti uninstall` of a large graph with one script a node each way."""

import argparse
import tempfile
from pathlib import Path

from validate import HERE, TABLE_HEAD, milliseconds, print_row, write_graph


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tutti", type=Path, default=HERE.parents[1] / "build/bin/tutti")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--nodes", type=int, default=1_000)
    options = parser.parse_args()

    times = {"install": [], "uninstall": []}
    with tempfile.TemporaryDirectory() as source, tempfile.TemporaryDirectory() as data:
        main_file = write_graph(Path(source), options.nodes)
        target = ["-d", "graph", "--data-dir", data]
        for _ in range(options.runs):
            times["install"].append(milliseconds([options.tutti, "install", main_file, *target]))
            times["uninstall"].append(milliseconds([options.tutti, "uninstall", *target]))

    print(TABLE_HEAD)
    for name, all_runs in times.items():
        print_row(f"{name}, {options.nodes:,} nodes", all_runs)


if __name__ == "__main__":
    main()
