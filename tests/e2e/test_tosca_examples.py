"""The two TOSCA examples, through the REST API."""

import fcntl
import shutil
import urllib.request
from pathlib import Path

import pytest

from support.program import ROOT
from support.waiting import PATIENCE, wait_for

EXAMPLES = ROOT / "examples"


def page(url):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        return opener.open(url, timeout=PATIENCE).read().decode()
    except OSError:
        return None


def outputs(daemon, name):
    return daemon.get(f"/deployments/{name}/outputs")["outputs"]


def test_the_csar_installs_scales_and_uninstalls(daemon, tmp_path):
    archive = Path(shutil.make_archive(tmp_path / "site", "zip", EXAMPLES / "tosca-site"))
    daemon.put("/blueprints/site", archive.read_bytes(), expect=201)
    inputs = {"folder": str(tmp_path / "files"), "greeting": "{{ 6 * 7 }}"}
    daemon.put("/deployments/site", {"blueprint_id": "site", "inputs": inputs}, expect=201)
    daemon.run("site", "deploy")

    def listed():
        return Path(outputs(daemon, "site")["directory"]).read_text().split()

    def scale(delta, **more):
        parameters = {"scalable_entity_name": "web", "delta": delta}
        return daemon.run("site", "scale", parameters=parameters, **more)

    first = listed()
    assert len(first) == 2 and outputs(daemon, "site")["url"] in first
    scale(2)
    every = listed()
    assert [page(url) for url in every] == ["<h1>{{ 6 * 7 }} from site</h1>\n"] * 4
    assert "its max_instances is 5" in scale(2, status="failed")["error"]
    scale(-2)
    assert listed() == first
    wait_for(lambda: {url for url in every if page(url)} == set(first), "two servers to end")

    daemon.run("site", "undeploy")
    wait_for(lambda: not any(page(url) for url in first), "the servers to end")
    assert list((tmp_path / "files").iterdir()) == []


def test_the_2_0_template_resumes_after_a_kill(daemon, tmp_path):
    folder = tmp_path / "disks"
    (folder / "disk1").mkdir(parents=True)
    daemon.deploy("shards", EXAMPLES / "tosca-shards/service.yaml", {"folder": str(folder)})
    assert "precondition" in daemon.run("shards", "backup", status="failed")["error"]

    def states():
        instances = daemon.items("/node-instances", deployment_id="shards", node_id="shard")
        return sorted(instance["state"] for instance in instances)

    with open(folder / "disk1/lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        install = daemon.execute("shards", "install")
        wait_for(lambda: states() == ["creating", "started", "started"], "all but one shard")
        (folder / "disk0/north.shard").write_text("written since\n")
        daemon.restart()
    daemon.finished(install)

    files = [folder / f"{name}.shard" for name in ("disk0/north", "disk1/south", "disk0/east")]
    assert outputs(daemon, "shards") == {
        "catalog": [str(file) for file in files],
        "free-on-first-disk": "2 GB",
    }
    daemon.run("shards", "backup", parameters={"suffix": "old"})
    copies = [Path(f"{file}.old").read_text() for file in files]
    assert copies == ["written since\n", "south\n", "east\n"]
    daemon.run("shards", "uninstall")
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    "given, message",
    [
        ("shard-size=6 GB", "none is to be had with room for its allocation"),
        ("shard-size=6 GiB", "input 'shard-size' must be a number and a unit of Size"),
        ("shard-size=0 kB", "input 'shard-size' must be greater than '0 B', but is '0 kB'"),
        ("names=a,B", "input 'names', at [1], must match '^[a-z]+$'"),
    ],
)
def test_inputs_are_checked_at_deployment(tutti, given, message):
    main = EXAMPLES / "tosca-shards/service.yaml"
    assert message in tutti("create", main, "-d", "t", "-i", given, status=1).stderr
