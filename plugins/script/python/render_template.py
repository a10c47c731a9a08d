"""Renders the file `template` with the JSON in `variables`, and returns the text through ctx.

A failure is one line on standard error.
"""

import json
import resource
import sys
import traceback
from typing import Any

from cloudify import ctx
from cloudify.context import Part

LACKS_JINJA = 3
MAX_MEMORY = 2 << 30

try:
    from jinja2 import TemplateSyntaxError
    from jinja2.sandbox import SandboxedEnvironment
except ImportError:
    sys.exit(LACKS_JINJA)


class Sandbox(SandboxedEnvironment):
    """Offers the data of `ctx`, and none of its actions."""

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        if isinstance(obj, Part) and (attr == "logger" or callable(value)) and attr != "get_all":
            return False
        return super().is_safe_attribute(obj, attr, value)

    def is_safe_callable(self, obj: Any) -> bool:
        return not isinstance(obj, Part) and super().is_safe_callable(obj)


def describe(error: Exception) -> str:
    if isinstance(error, TemplateSyntaxError):
        return f"line {error.lineno}: {error.message}"
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f"line {frame.lineno}: " for frame in frames if frame.filename == "<template>"]
    return "".join(lines[-1:]) + (str(error) or type(error).__name__)


def main() -> int:
    if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, resource.RLIM_INFINITY))
    try:
        with open("template", "rb") as template, open("variables", "rb") as variables:
            compiled = Sandbox().from_string(template.read().decode())
            ctx.returns(compiled.render({**json.load(variables), "ctx": ctx}))
    except Exception as error:
        print(" ".join(describe(error).split()), file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
