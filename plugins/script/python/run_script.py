"""Runs a Python script as `__main__`, and tells Tutti how it ended: run_script.py SCRIPT ARG..."""

import os
import runpy
import sys
import traceback

from cloudify import ctx
from cloudify._client import call
from cloudify._properties import store_all
from cloudify.exceptions import NonRecoverableError, OperationRetry, RecoverableError


def print_traceback(error: Exception, script: str) -> None:
    """From the script's own first frame on."""
    frames = error.__traceback__
    while frames is not None and frames.tb_frame.f_code.co_filename != script:
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def report(error: Exception) -> None:
    for kind in (OperationRetry, RecoverableError, NonRecoverableError):
        if isinstance(error, kind):
            call("_raised", kind.__name__, str(error), getattr(error, "retry_after", None))
            return


def main() -> int:
    del sys.argv[0]
    script = sys.argv[0]
    own_pid = os.getpid()
    try:
        try:
            runpy.run_path(script, {"ctx": ctx}, "__main__")
        finally:
            if os.getpid() == own_pid:  # not in a child that the script has forked
                store_all()
    except Exception as error:
        if not isinstance(error, OperationRetry):
            print_traceback(error, script)
        if os.getpid() == own_pid:
            report(error)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
