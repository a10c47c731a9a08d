"""A stateful VMware Cloud Director, for one organisation."""

from fakes.vcloud.server import FakeVCloud

__all__ = ["FakeVCloud"]
