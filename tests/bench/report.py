"""Prints Markdown. Progress goes to standard error, so that the output can be kept as it is."""

import sys


def paragraph(text):
    print(f"\n{text}", flush=True)


def table(head, rows):
    """The first column names a row, and the others hold its figures."""
    print()
    for row in (head, ["---"] + ["---:"] * (len(head) - 1), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def targets(rows):
    """A row is a target, what was measured, and whether that meets it."""
    judged = ([target, figure, "yes" if is_met else "**no**"] for target, figure, is_met in rows)
    table(["Target", "Measured", "Met"], judged)


def progress(text):
    print(f"... {text}", file=sys.stderr, flush=True)


def _rounded(number):
    return f"{number:,.{0 if number >= 100 else 1 if number >= 10 else 2}f}"


def duration(seconds):
    return f"{_rounded(seconds)} s" if seconds >= 1 else f"{_rounded(seconds * 1000)} ms"


def megabytes(size):
    return f"{_rounded(size / 1e6)} MB"


def factor(ratio):
    return f"{_rounded(ratio)}×"
