"""Whether anything grows over a long loop of a deployment's whole life."""

import os
import sqlite3
import statistics
import time
from contextlib import closing
from pathlib import Path

from bench import usage
from bench.graphs import write_scaling_group
from bench.report import megabytes, paragraph, progress, table
from bench.sandbox import sandbox
from support.daemon import Daemon

SAMPLES = 50
# Of the samples. The first tenth is left for caches to fill.
PERIODS = {"Early": slice(5, 10), "Middle": slice(25, 30), "Late": slice(45, 50)}
FLAT = 1.1  # The most that late may be of early.
A_MINUTE = f"{1 / (24 * 60):.6f}"  # In days.


def live_once(daemon, folder, number):
    """Names and content are new each time, so that whatever is kept by either piles up."""
    name = f"d{number}"
    command = f"ctx instance runtime-properties round {number} && echo created"
    daemon.deploy(name, write_scaling_group(folder, 2, command))
    daemon.run(name, "install")
    for delta in (2, -1):
        daemon.run(name, "scale", parameters={"scalable_entity_name": "pair", "delta": delta})
    daemon.run(name, "uninstall")
    daemon.delete(f"/deployments/{name}")
    daemon.delete(f"/blueprints/{name}")


def sample_process(name, pid):
    return {
        (f"{name}'s memory", megabytes): usage.memory(pid),
        (f"{name}'s descriptors", round): usage.descriptors(pid),
        (f"{name}'s threads", round): usage.threads(pid),
    }


def sample_store(file):
    with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as db:
        size = db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        figures = {("The store", megabytes): size.fetchone()[0]}
        for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
            rows = db.execute(f'SELECT count(*) FROM "{name}"').fetchone()[0]
            figures[f"Rows of `{name}`", round] = rows
    figures["Its write-ahead log", megabytes] = Path(f"{file}-wal").stat().st_size
    return figures


def count_files(folder):
    return sum(len(folders) + len(files) for _, folders, files in os.walk(folder))


def sample(tutti, daemon, temporary):
    """Figures by their name and the function that spells them."""
    time.sleep(0.2)  # The runner removes empty folders a moment late.
    living = tutti.family.living()
    (runner,) = (pid for pid in living if usage.name(pid) == "tutti-runner")
    return {
        **sample_process("Daemon", daemon.process.pid),
        **sample_process("Runner", runner),
        ("Processes", round): len(living),
        ("Files in the data folder", round): count_files(tutti.data),
        ("Files in TMPDIR", round): count_files(temporary),
        **sample_store(tutti.data / "tutti.db"),
    }


def rows_of(samples):
    for name, spell in samples[0]:
        early, middle, late = (
            statistics.median(figures[name, spell] for figures in samples[period])
            for period in PERIODS.values()
        )
        is_flat = late <= early * FLAT
        if not (is_flat and name.startswith("Rows")):  # Tables only explain a store that grows.
            yield [name, spell(early), spell(middle), spell(late), "yes" if is_flat else "**no**"]


def run(seconds=900):
    samples, rounds = [], 0
    with sandbox() as tutti:
        temporary = tutti.folder / "tmp"
        temporary.mkdir()
        daemon = Daemon(tutti, "--keep-audit", A_MINUTE, env={"TMPDIR": str(temporary)}).start()
        progress(f"looping for {seconds} s")
        began = time.monotonic()
        while len(samples) < SAMPLES:
            rounds += 1
            live_once(daemon, tutti.folder / "blueprint", rounds)
            if time.monotonic() - began >= seconds * (len(samples) + 1) / SAMPLES:
                samples.append(sample(tutti, daemon, temporary))
        elapsed = time.monotonic() - began
        daemon.stop()
    paragraph(f"{rounds:,} rounds of upload, create, install, scale out and in, uninstall and "
              f"delete in {elapsed:.0f} s.\n"
              "The daemon has a `keep-audit` of a minute; by default the audit log only grows.\n"
              f"Flat means that late is at most {FLAT - 1:.0%} above early.")
    table(["Between rounds", *PERIODS, "Flat"], rows_of(samples))
