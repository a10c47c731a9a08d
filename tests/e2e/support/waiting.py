"""Tests wait for conditions, never for a length of time."""

import time

# Generous, because it is only ever spent by a test that fails.
PATIENCE = 120


def wait_for(condition, what="a condition", timeout=PATIENCE):
    """Call `condition` until it gives something true, and return that."""
    deadline = time.monotonic() + timeout
    pause = 0.005
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited {timeout} s for {what}"
        time.sleep(pause)
        pause = min(pause * 1.5, 0.2)
    return result
