"""The benchmarks still run, and notice skipped work. Nothing here judges a time."""

import re
import sys

import pytest

from bench.graphs import make_graph, write_graph
from bench.trace import check_trace
from support.program import BINARY, ROOT

pytestmark = pytest.mark.sqlite_only


def test_a_small_round_without_opentofu_gives_every_case(tutti, tmp_path):
    options = ["--nodes", 60, "--runs", 1, "--work", "none", "--work", "script"]
    env = {"PYTHONPATH": "tests:tests/e2e", "TUTTI": str(BINARY), "TOFU": str(tmp_path / "absent")}
    command = [sys.executable, "-m", "bench", *options, "--scratch", tmp_path]
    output = tutti.spawn(command, env=env, cwd=ROOT).wait(0).stdout

    assert "conda-forge" in output
    cases = re.findall(r"^\| (\w+, \w+) \| [\d.]+ m?s \| [\d.]+ MB", output, re.M)
    assert cases == ["none, install", "script, install", "script, uninstall"]
    assert not list(tmp_path.iterdir())


def test_a_layered_node_needs_two_of_the_layer_before():
    graph = make_graph(150, "layered", seed=1)
    for node, needs in graph.items():
        layer = int(node[1:]) // 50
        assert [int(other[1:]) // 50 for other in set(needs)] == ([layer - 1] * 2 if layer else [])
    assert graph == make_graph(150, "layered", seed=1) != make_graph(150, "layered", seed=2)


def test_a_chain_in_tosca_runs_in_order(tutti, tmp_path):
    tutti.env["TOPOLOGY_TRACE"] = str(tmp_path / "trace")
    tutti("install", write_graph(tmp_path / "chain", 3, "chain", ":", "tosca"), "-d", "chain")
    assert (tmp_path / "trace").read_text() == "create n0\ncreate n1\ncreate n2\n"


@pytest.mark.parametrize("trace, complaint", [
    ("create a,create b,delete b", "delete ran for 1 nodes of 2"),
    ("create a,create b,create b,delete b,delete a", "ran twice"),
    ("create b,create a,delete b,delete a", "out of order"),
    ("create a,create b,delete a,delete b", "out of order"),
])
def test_a_wrong_trace_is_refused(trace, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_trace(trace.replace(",", "\n"), "b\ta\n", 2)
