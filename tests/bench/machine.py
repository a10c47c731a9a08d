"""Says what the figures were measured on."""

import os
import platform
import re
import subprocess
from pathlib import Path

from bench.floors import fsync_floor
from bench.report import duration
from support.program import BINARY


def describe(scratch):
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    version = subprocess.check_output([BINARY, "--version"], text=True).strip()
    file_system = subprocess.check_output(["stat", "-fc", "%T", scratch], text=True).strip()
    return (
        f"{version} on {len(os.sched_getaffinity(0))} cores "
        f"({model[1] if model else platform.machine()}), {memory / 2**30:.0f} GiB of memory and "
        f"{platform.freedesktop_os_release()['PRETTY_NAME']}.\n"
        f"The stores are on {file_system}, where an fsync takes "
        f"{duration(fsync_floor(100) / 100)}."
    )
