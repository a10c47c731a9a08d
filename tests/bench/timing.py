"""Times whole commands, and parts of this program."""

import functools
import math
import statistics
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from support.program import ROOT


class Cost(NamedTuple):
    """Memory is in bytes. `left_peak` is of what the command detached, which is Tutti's runner."""

    seconds: float
    peak: int
    left_peak: int


@functools.cache
def c_program(name):
    """Compiles NAME.c of this folder."""
    program = ROOT / "build/bench" / name
    program.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cc", "-O2", "-o", program, Path(__file__).with_name(f"{name}.c")], check=True)
    return program


def cost_of(tutti, *command, **options):
    """Runs any command in a sandbox. It returns once all that the command started has ended."""
    report = tutti.folder / "cost"
    tutti.spawn([c_program("stopwatch"), report, *command], **options).wait(0, timeout=None)
    seconds, *peaks = report.read_text().split()
    return Cost(float(seconds), *(int(peak) * 1024 for peak in peaks))


def median_cost(costs):
    return Cost(*map(statistics.median, zip(*costs)))


def seconds_of(action, *arguments):
    began = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - began


def percentile(values, percent):
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]
