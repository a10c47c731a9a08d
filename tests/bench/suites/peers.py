"""Tutti beside OpenTofu, and beside what the machine needs for the bare work."""

import math
import statistics
import subprocess
import sys
from collections import defaultdict

from bench import graphs
from bench.contenders import AT_ONCE, find_tofu, run_tofu, run_tutti, tofu_version
from bench.floors import fsync_floor, spawn_floor
from bench.report import duration, factor, megabytes, paragraph, progress, table, targets
from bench.sandbox import sandbox
from bench.timing import median_cost
from bench.trace import check_trace

WORKFLOWS = {"none": ["install"], "script": ["install", "uninstall"], "sleep": ["install"]}
TIMES_FASTER = {("none", "install"): 50, ("script", "install"): 8, ("script", "uninstall"): 15}
MOST_MEMORY = 50e6


class Contender:
    def __init__(self, name, language, deploy):
        self.name = name
        self._language = language
        self._deploy = deploy
        self._costs = defaultdict(list)
        self.main_files = {}

    def generate(self, generator, folder, nodes, work):
        folder = folder / self._language / work
        options = ["--nodes", str(nodes), "--shape", "layered", "--work", work]
        subprocess.run([sys.executable, generator, *options, "--format", self._language, folder],
                       check=True)
        self.main_files[work] = folder / graphs.MAIN_FILES[self._language]

    def check(self, nodes):
        """An untimed run, which also fills the page cache."""
        main_file = self.main_files["script"]
        trace = main_file.parent.with_name("trace")
        trace.touch()
        self._deploy(main_file, nodes, WORKFLOWS["script"], env={"TOPOLOGY_TRACE": str(trace)})
        check_trace(trace.read_text(), main_file.with_name("edges.tsv").read_text(), nodes)

    def measure(self, nodes, work):
        for workflow, cost in self._deploy(self.main_files[work], nodes, WORKFLOWS[work]).items():
            self._costs[work, workflow].append(cost)

    def medians(self):
        return {case: median_cost(costs) for case, costs in self._costs.items()}


def figures(ours, theirs, limits):
    for case, cost in ours.items():
        peer, limit = theirs.get(case), limits.get(case[0])
        yield [
            ", ".join(case),
            duration(cost.seconds),
            megabytes(cost.peak) + (f" + {megabytes(cost.left_peak)}" if cost.left_peak else ""),
            *([duration(peer.seconds), megabytes(peer.peak), factor(peer.seconds / cost.seconds)]
              if peer else [""] * 3),
            *([duration(limit), factor(cost.seconds / limit)] if limit else [""] * 2),
        ]


def verdicts(ours, theirs, limits):
    for case, wanted in TIMES_FASTER.items():
        if case in theirs:
            ratio = theirs[case].seconds / ours[case].seconds
            yield f"{', '.join(case)}: {wanted}× OpenTofu's speed", factor(ratio), ratio >= wanted
    if sleep := ours.get(("sleep", "install")):
        excess = sleep.seconds / limits["sleep"] - 1
        yield "sleep, install: within 3% of the limit", f"{excess:.1%}", excess <= 0.03
    peak = max(cost.peak + cost.left_peak for cost in ours.values())
    yield "Peak memory, with the runner: under 50 MB", megabytes(peak), peak < MOST_MEMORY


def run(runs=5, nodes=1000, work=tuple(WORKFLOWS), generator=graphs.__file__):
    tutti, tofu = Contender("Tutti", "cloudify", run_tutti), Contender("OpenTofu", "tofu", run_tofu)
    contenders = [tutti, tofu] if find_tofu() else [tutti]
    if not find_tofu():
        paragraph("OpenTofu is skipped: put `tofu` on PATH or name it in TOFU. "
                  "conda-forge has it, as `opentofu`.")
    spawns, fsyncs = [], []
    with sandbox() as box:
        for contender in contenders:
            progress(f"checking the order of {contender.name}'s scripts")
            for kind in {"script", *work}:
                contender.generate(generator, box.folder, nodes, kind)
            contender.check(nodes)
        script = tutti.main_files["script"].parent / "scripts/create.sh"
        for number in range(runs):
            progress(f"round {number + 1} of {runs}")
            spawns.append(spawn_floor(script, nodes, AT_ONCE))
            fsyncs.append(fsync_floor(nodes))
            for kind in work:
                for contender in contenders:
                    contender.measure(nodes, kind)

    limits = {"script": statistics.median(spawns), "sleep": math.ceil(nodes / AT_ONCE) * graphs.NAP}
    results = tutti.medians(), tofu.medians(), limits
    paragraph(f"{nodes:,} nodes in layers, {AT_ONCE} operations at once, whole processes, "
              f"medians of {runs}{f', beside {tofu_version()}' if find_tofu() else ''}.\n"
              "In an untimed run, every script ran once and in order.")
    table(["Work", "Tutti", "Memory + runner's", "OpenTofu", "Memory", "Tutti is faster", "Limit",
           "Tutti / limit"], figures(*results))
    table(["Floor", "Time"], [
        [f"{nodes:,} bare spawns of the script, {AT_ONCE} at once", duration(limits["script"])],
        [f"{nodes:,} fsyncs, one after another", duration(statistics.median(fsyncs))],
    ])
    targets(verdicts(*results))
