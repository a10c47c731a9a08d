"""Time `tutti validate`, start-up included, on an OpenStack blueprint and on large graphs."""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
LAYER_WIDTH = 50
TABLE_HEAD = "| case | median, ms | least | most |\n| --- | ---: | ---: | ---: |"

HEADER = """\
tosca_definitions_version: cloudify_dsl_1_3
imports: [cloudify/types/types.yaml]
inputs:
  domain: {default: example.org}
node_types:
  Service:
    derived_from: cloudify.nodes.Root
    properties:
      address: {type: string}
    interfaces:
      cloudify.interfaces.lifecycle: {create: work.sh, delete: work.sh}
node_templates:
"""
NODE = """\
  n{0}:
    type: Service
    properties:
      address: {{concat: [n{0}., {{get_input: domain}}]}}
"""
LINK = """\
      - type: cloudify.relationships.depends_on
        target: n{0}
"""


def write_graph(folder, count):
    """Layers of nodes with two scripts and a function each. Each needs two of the layer before."""
    choice = random.Random(1)
    parts = [HEADER]
    for number in range(count):
        parts.append(NODE.format(number))
        if layer := number - number % LAYER_WIDTH:
            parts.append("    relationships:\n")
            parts += map(LINK.format, choice.sample(range(layer - LAYER_WIDTH, layer), 2))
    (folder / "work.sh").write_text("#!/bin/sh\n")
    main = folder / f"graph-{count}.yaml"
    main.write_text("".join(parts))
    return main


def milliseconds(command):
    began = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return (time.perf_counter() - began) * 1000


def print_row(title, times):
    print(f"| {title} | {statistics.median(times):.1f} | {min(times):.1f} | {max(times):.1f} |")


def report(title, command, runs):
    milliseconds(command)  # Fills the page cache.
    print_row(title, [milliseconds(command) for _ in range(runs)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tutti", type=Path, default=HERE.parents[1] / "build/bin/tutti")
    parser.add_argument("--runs", type=int, default=11)
    parser.add_argument("--nodes", type=int, nargs="*", default=[1_000, 10_000])
    options = parser.parse_args()
    tutti = options.tutti.resolve()

    print(TABLE_HEAD)
    report("start-up alone", [tutti, "--version"], options.runs)
    validate = [tutti, "validate", "--offline"]
    report("OpenStack blueprint", [*validate, HERE / "openstack.yaml"], options.runs)
    with tempfile.TemporaryDirectory() as name:
        for count in options.nodes:
            report(f"{count:,} nodes", [*validate, write_graph(Path(name), count)], options.runs)


if __name__ == "__main__":
    main()
