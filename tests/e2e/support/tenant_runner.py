"""A tenant's runner, started as systemd would start it, but as the test's own user."""

import sys

from support.program import BINARY
from support.waiting import wait_for

HAND_OVER = """
import os, socket, sys
listener = socket.socket(socket.AF_UNIX)
listener.bind("default_tenant.socket")
listener.listen()
os.dup2(listener.fileno(), 3)
os.set_inheritable(3, True)
os.execv(sys.argv[1], sys.argv[1:])
"""


def start_tenant_runner(tutti, **variables):
    """It listens in `tutti.folder`, for default_tenant. Gives its home."""
    home = tutti.folder / "home"
    home.mkdir()
    runner = (BINARY.with_name("tutti-runner"), "--service", home)
    tutti.spawn([sys.executable, "-c", HAND_OVER, *runner], env={"LISTEN_FDS": "1"} | variables)
    wait_for((home / ".runner/ledger").exists, "the runner")
    return home
