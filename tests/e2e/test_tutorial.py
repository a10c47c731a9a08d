"""Runs docs/tutorial.md in one shell. A `text` block is how the output before it ends."""

import os
import re
import socket

import pytest

from support.program import BINARY, ROOT

MARK = "-- end of block --"


@pytest.mark.sqlite_only
def test_the_tutorial(tutti):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    page = (ROOT / "docs/tutorial.md").read_text().replace(":8080", f":{port}")
    blocks = re.findall(r"^```sh\n(.*?)^```\n(?:```text\n(.*?)^```\n)?", page, re.M | re.S)
    script = "".join(f"{commands}echo '{MARK}'\n" for commands, _ in blocks)
    path = f"{BINARY.parent}:{os.environ['PATH']}"
    outputs = tutti.spawn(["bash", "-e", "-c", script], env={"PATH": path}).wait(0).stdout
    assert sum(bool(shown) for _, shown in blocks) == page.count("```text") > 0
    for (commands, shown), output in zip(blocks, outputs.split(MARK)[:-1], strict=True):
        assert not shown or output.endswith("\n" + shown), commands
