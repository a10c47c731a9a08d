"""For scripts that were written like plugins."""

from typing import Any


def operation(function: Any = None, **options: Any) -> Any:
    """`@operation` and `@operation(resumable=True)` both leave the function as it is."""
    return function if function is not None else operation
