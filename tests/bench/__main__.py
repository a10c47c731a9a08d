"""Measures Tutti, and prints Markdown tables. The suites:"""

import argparse
import inspect
import tempfile
from pathlib import Path

from bench import graphs, machine
from bench.suites import chain, cluster, daemon, fleet, growth, lists, peers, polls, soak, validate
from support.program import BINARY

SUITES = {
    suite.__name__.rpartition(".")[2]: suite
    for suite in (peers, growth, chain, daemon, fleet, soak, validate, polls, lists, cluster)
}
ENVIRONMENT = """\
TUTTI names the program to measure, and TOFU names OpenTofu if it is not on PATH.
A missed target is reported, and is no failure."""


def count(text):
    if int(text) < 1:
        raise ValueError
    return int(text)


def counts(text):
    return sorted({count(word) for word in text.split(",")})


def existing_path(text):
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"there is no {text}")
    return Path(text).resolve()


def parameters(suite):
    """A suite takes the options that its `run` names, and gives them its own defaults."""
    return inspect.signature(suite.run).parameters


def make_parser():
    summaries = (f"  {name:9} {suite.__doc__.splitlines()[0]}" for name, suite in SUITES.items())
    parser = argparse.ArgumentParser(
        prog="./dev bench", description="\n".join([__doc__, *summaries]), epilog=ENVIRONMENT,
        formatter_class=argparse.RawDescriptionHelpFormatter)

    def option(name, meaning, **how):
        takers = ", ".join(key for key, suite in SUITES.items() if name in parameters(suite))
        parser.add_argument(f"--{name}", help=f"{meaning} ({takers})", **how)

    parser.add_argument("suites", nargs="*", default=["peers"], metavar="SUITE",
                        help="peers by default")
    parser.add_argument("--scratch", type=existing_path, default="/var/tmp", metavar="DIR",
                        help="where the stores go; /var/tmp by default, as /tmp may be in memory")
    option("runs", "of each case, for a median", type=count, metavar="N")
    option("nodes", "in the graph", type=count, metavar="N")
    option("sizes", "nodes in each graph", type=counts, metavar="N,N")
    option("deployments", "in the store", type=count, metavar="N")
    option("connections", "to the daemon", type=count, metavar="N")
    option("seconds", "of each timed stretch", type=count, metavar="N")
    option("work", "what a node does; repeatable", action="append", choices=graphs.WORK)
    option("generator", "a Python script to use in place of graphs.py, with its command line",
           type=existing_path, metavar="FILE")
    return parser


def main():
    parser = make_parser()
    options = parser.parse_intermixed_args()
    for name in options.suites:
        if name not in SUITES:
            parser.error(f"there is no suite '{name}'; choose from {', '.join(SUITES)}")
    if not BINARY.is_file():
        parser.error(f"there is no {BINARY}: run ./dev build, or set TUTTI")
    tempfile.tempdir = str(options.scratch)

    print(machine.describe(options.scratch), flush=True)
    given = {name: value for name, value in vars(options).items() if value is not None}
    for name in options.suites:
        suite = SUITES[name]
        print(f"\n## {name}", flush=True)
        suite.run(**{key: given[key] for key in parameters(suite) if key in given})


if __name__ == "__main__":
    main()
