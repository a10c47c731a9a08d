"""A scratch folder and store for a measurement, which nothing outlives."""

import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from support.program import Tutti


@contextmanager
def sandbox():
    with tempfile.TemporaryDirectory(prefix="tutti-bench-") as name:
        with closing(Tutti(Path(name), Path(name))) as tutti:
            yield tutti


def bearer(daemon):
    """The Authorization header for a new token."""
    return "Bearer " + daemon.post("/tokens", {})["value"]
