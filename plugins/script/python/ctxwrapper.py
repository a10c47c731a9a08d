"""Another name under which scripts import `ctx`."""

from cloudify import ctx

__all__ = ["ctx"]
