"""What the machine itself needs for the work, with no orchestrator."""

import os
import tempfile
import time

from bench.sandbox import sandbox
from bench.timing import c_program, cost_of

PAGE = b"x" * 4096


def spawn_floor(script, count, at_once):
    with sandbox() as tutti:
        return cost_of(tutti, c_program("spawn"), count, at_once, script).seconds


def fsync_floor(count):
    """Seconds to write and flush pages one by one, over old ones as a write-ahead log does."""
    with tempfile.TemporaryFile(buffering=0) as file:
        for _ in range(count):
            file.write(PAGE)
        os.fsync(file.fileno())
        file.seek(0)
        began = time.perf_counter()
        for _ in range(count):
            file.write(PAGE)
            os.fdatasync(file.fileno())
        return time.perf_counter() - began
