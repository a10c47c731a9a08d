"""Finds the processes that one test started, however far they have detached."""

import contextlib
import os
import signal
import uuid
from pathlib import Path

from support.waiting import wait_for


def _status(pid):
    """The fields of /proc/PID/stat, from the state on."""
    return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()


def _start_time(pid):
    return int(_status(pid)[19])


def is_alive(pid):
    """A zombie is not: a container may have nobody to reap it."""
    try:
        return _status(pid)[0] != b"Z"
    except OSError:
        return False


class Family:
    """The processes that inherited `environment`."""

    def __init__(self):
        self.environment = {"E2E_FAMILY": uuid.uuid4().hex}
        self._mark = f"E2E_FAMILY={self.environment['E2E_FAMILY']}\0".encode()
        self._earliest = _start_time(os.getpid())

    def _includes(self, pid):
        try:
            if _start_time(pid) < self._earliest:
                return False
            return self._mark in Path(f"/proc/{pid}/environ").read_bytes()
        except OSError:
            return False

    def living(self):
        pids = (int(name) for name in os.listdir("/proc") if name.isdigit())
        return [pid for pid in pids if self._includes(pid)]

    def end(self):
        def all_gone():
            pids = self.living()
            for pid in pids:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            return not pids

        wait_for(all_gone, "the test's processes to end")
