"""Asks Tutti, through the `ctx` command, which knows the way from wherever the script runs."""

import json
import os
import shutil
import subprocess
from typing import Any

from .exceptions import HttpException, NonRecoverableError, RecoverableError

# Taken now: the script may change its environment.
_ENVIRONMENT = dict(os.environ)
_COMMAND = shutil.which("ctx") or "ctx"


def call(*words: object) -> Any:
    """What `ctx WORD...` gives. The words keep their types, and stay off the command line."""
    request = json.dumps(words, allow_nan=False).encode()
    done = subprocess.run(
        [_COMMAND, "--call"],
        input=request,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=_ENVIRONMENT,
    )
    if done.returncode != 0 or not done.stdout:
        raise OSError(done.stderr.decode(errors="replace").strip())

    reply = json.loads(done.stdout.decode())
    if "error" not in reply:
        return reply["result"]
    if reply["kind"] == "not_found":
        raise HttpException("", 404, reply["error"])
    if reply["kind"] == "unavailable":
        raise RecoverableError(reply["error"])
    raise NonRecoverableError(reply["error"])
