"""How time and memory grow with the size of a graph or a scaling group."""

from functools import partial
from itertools import pairwise

from bench.contenders import AT_ONCE, run_tutti
from bench.graphs import SHAPES, WORK, write_graph, write_scaling_group
from bench.report import duration, factor, megabytes, paragraph, progress, table, targets
from bench.sandbox import sandbox
from bench.timing import median_cost

WORKFLOWS = ("install", "uninstall")
LANGUAGES = {"Cloudify": "cloudify", "TOSCA": "tosca"}
ALLOWED = 1.2  # Times the growth in size.


def graph(shape, language, folder, size, command):
    return write_graph(folder, size, shape, command, language), size


def scaling_group(folder, size, command):
    return write_scaling_group(folder, size // 2, command), size // 2 * 2


# Each gives a main file and the number of its instances.
SUBJECTS = {
    f"{name}, {shape}": partial(graph, shape, language)
    for name, language in LANGUAGES.items() for shape in SHAPES
} | {"Scaling group": scaling_group}


def measure(write, sizes, command, runs):
    """For each workflow, its median cost at each size. The sizes take turns."""
    with sandbox() as box:
        written = [write(box.folder / str(size), size, command) for size in sizes]
        rounds = [[run_tutti(*each, WORKFLOWS) for each in written] for _ in range(runs)]
    return {
        workflow: [median_cost(costs[workflow] for costs in of_size) for of_size in zip(*rounds)]
        for workflow in WORKFLOWS
    }


def print_growth(title, sizes, series, spell):
    """Returns the verdict on the steepest step."""
    rows, steps = [], []
    for name, values in series.items():
        rows.append([name, spell(values[0])])
        for (small, before), (large, after) in pairwise(zip(sizes, values)):
            rows[-1] += [spell(after), factor(after / before)]
            steps.append((after / before / (large / small), f"{name}, to {large:,}"))
    later = (cell for size in sizes[1:] for cell in (f"{size:,}", "Growth"))
    table([title, f"{sizes[0]:,}", *later], rows)
    if steps:
        steepest, where = max(steps)
        return [(f"{title}: at most {10 * ALLOWED:.0f}× for 10× the size",
                 f"{factor(10 * steepest)} ({where})", steepest <= ALLOWED)]
    return []


def run(runs=3, sizes=(1000, 10_000, 100_000), work=("none",)):
    for kind in work:
        times, peaks = {}, {}
        for subject, write in SUBJECTS.items():
            progress(subject)
            for workflow, costs in measure(write, sizes, WORK[kind], runs).items():
                times[f"{subject}, {workflow}"] = [cost.seconds for cost in costs]
                peaks[f"{subject}, {workflow}"] = [cost.peak + cost.left_peak for cost in costs]
        paragraph(f"Work: {kind}; {AT_ONCE} at once, whole processes, medians of {runs}.")
        verdicts = print_growth("Time", sizes, times, duration)
        verdicts += print_growth("Peak memory", sizes, peaks, megabytes)
        targets(verdicts)
