"""What a running process uses, from /proc."""

import ctypes
import os
import re
import time
from pathlib import Path


def _status(pid, field):
    return re.search(rf"^{field}:\s*(\S+)", Path(f"/proc/{pid}/status").read_text(), re.M)[1]


def name(pid):
    return _status(pid, "Name")


def memory(pid):
    return int(_status(pid, "VmRSS")) * 1024


def peak_memory(pid):
    return int(_status(pid, "VmHWM")) * 1024


def threads(pid):
    return int(_status(pid, "Threads"))


def descriptors(pid):
    return len(os.listdir(f"/proc/{pid}/fd"))


def cpu_seconds(pid):
    """From the process's own clock, since /proc counts only hundredths."""
    clock = ctypes.c_int()
    if error := ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise OSError(error, os.strerror(error))
    return time.clock_gettime(clock.value)
