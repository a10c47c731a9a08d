"""Google Compute Engine, Cloud Storage and the token service, on one loopback port."""

from fakes.gcp.cloud import FakeGcp
from fakes.gcp.common import PROJECT, ZONE

__all__ = ["PROJECT", "ZONE", "FakeGcp"]
