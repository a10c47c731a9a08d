"""What a Python script imports to reach its operation, under the names that Cloudify gave it.

It runs on remote hosts too, so it needs only the standard library of Python 3.6.
"""

from .context import CloudifyContext

__all__ = ["ctx"]

ctx = CloudifyContext()
