"""Failures of operations, of the daemon and of its disk."""

import contextlib
import os
import resource
import sqlite3
import subprocess

import pytest

from support.processes import is_alive
from support.shop import INSTALL
from support.waiting import wait_for


def operations(daemon, execution, *states):
    return daemon.items("/operations", execution_id=execution["id"], state=states)


def deploy_shop(daemon, shop):
    daemon.deploy("shop", shop.path, {"marks": str(shop.path.parents[1] / "marks")})


def test_a_failed_create_is_deleted_and_what_it_hosts_never_made(daemon, shop):
    shop.edit("depends_on", "contained_in")
    shop.fail("db.create")
    deploy_shop(daemon, shop)
    daemon.run("shop", "install", status="failed", task_retries=0)
    daemon.run("shop", "uninstall")
    assert shop.trace == ["db.create", "db.delete"]


def test_a_deleted_deployments_id_is_free_at_once(daemon, shop):
    deploy_shop(daemon, shop)
    for _ in range(20):
        daemon.delete("/deployments/shop", expect=204)
        daemon.get("/deployments/shop", expect=404)
        assert daemon.items("/node-instances") == []
        daemon.put("/deployments/shop", {"blueprint_id": "shop", "inputs": {"marks": "x"}})


def test_a_retry_keeps_its_deadline_and_count_through_a_kill(daemon, shop):
    shop.fail("db.create")
    deploy_shop(daemon, shop)
    execution = daemon.execute("shop", "install", task_retry_interval=3600)
    waiting = wait_for(lambda: operations(daemon, execution, "rescheduled"))
    daemon.restart()
    wait_for(lambda: daemon.items("/events", message="Resuming 'install'%"))
    assert operations(daemon, execution, "rescheduled") == waiting

    daemon.post(f"/executions/{execution['id']}", {"action": "cancel"})
    daemon.finished(execution, "cancelled")
    assert shop.trace == ["db.create"]


def test_a_branch_that_retries_for_ever_does_not_outlive_a_failure(daemon, blueprint):
    main = blueprint(
        """
        node_templates:
          broken:
            type: cloudify.nodes.Root
            interfaces: {cloudify.interfaces.lifecycle: {create: abort.sh}}
          stubborn:
            type: cloudify.nodes.Root
            interfaces: {cloudify.interfaces.lifecycle: {create: retry.sh}}
        """,
        {"abort.sh": "ctx abort_operation hopeless", "retry.sh": "ctx retry_operation again"},
    )
    daemon.deploy("d", main)
    execution = daemon.run("d", "install", status="failed", task_retries=-1, wait_after_fail=1)
    assert "node 'broken'" in execution["error"] and "hopeless" in execution["error"]
    assert operations(daemon, execution, "started") == []


def test_a_timeout_ends_the_whole_process_group(daemon, blueprint, tmp_path):
    main = blueprint(
        """
        node_templates:
          slow:
            type: cloudify.nodes.Root
            interfaces:
              cloudify.interfaces.lifecycle:
                create: {implementation: hang.sh, timeout: 3, timeout_recoverable: false}
        """,
        {"hang.sh": f"sleep 600 & echo $! >> '{tmp_path}/children'; wait"},
    )
    daemon.deploy("d", main)
    assert "attempt 1: timed out after 3 s" in daemon.run("d", "install", status="failed")["error"]
    [child] = (tmp_path / "children").read_text().split()
    assert not is_alive(int(child))


@pytest.fixture(params=["full disk", "failing writes"])
def outage(request, tutti):
    """A context manager, given the daemon, in which the store cannot be written."""

    @contextlib.contextmanager
    def failing_writes(daemon):
        limit = (daemon.process.pid, resource.RLIMIT_FSIZE)
        usual = resource.prlimit(*limit)
        resource.prlimit(*limit, (8192, usual[1]))
        yield
        resource.prlimit(*limit, usual)

    @contextlib.contextmanager
    def full_disk(_daemon):
        ballast = tutti.data / "ballast"
        with pytest.raises(OSError, match="No space left"):
            ballast.write_bytes(bytes(32 << 20))
        yield
        ballast.unlink()

    if request.param == "failing writes":
        yield failing_writes
        return
    tutti.data.mkdir(parents=True)
    mount = ["mount", "-t", "tmpfs", "-o", "size=16m,mode=700", "tmpfs", tutti.data]
    if os.geteuid() != 0 or subprocess.run(mount).returncode != 0:
        pytest.skip("a disk to fill has to be mounted, which needs root")
    yield full_disk
    subprocess.run(["umount", "--lazy", tutti.data], check=True)


def test_work_waits_while_the_store_fails(outage, daemon, shop):
    deploy_shop(daemon, shop)
    shop.hold("db.create")
    execution = daemon.execute("shop", "install", task_retries=0)
    shop.reached("db.create")

    with outage(daemon):
        shop.release("db.create")
        wait_for(lambda: "paused until the store works" in daemon.process.stderr)
        refusal = daemon.put("/secrets/key", {"value": "x"}, expect=503)
        assert "tutti.db is failing" in refusal["message"]
        assert daemon.get(f"/executions/{execution['id']}")["status"] == "started"
        assert shop.trace == ["db.create"]

    daemon.finished(execution)
    assert shop.trace == INSTALL


@pytest.mark.parametrize("cause", ["is damaged", "newer Tutti"])
def test_a_bad_database_is_refused_and_left_alone(tutti, shop, cause):
    tutti("create", *shop.arguments)
    file = tutti.data / "tutti.db"
    if cause == "is damaged":
        file.write_bytes(file.read_bytes()[:20_000])
    else:
        with contextlib.closing(sqlite3.connect(file)) as database:
            database.execute("PRAGMA user_version = 1000")
    before = file.read_bytes()

    assert cause in tutti("serve", "--listen", "127.0.0.1:0", status=1).stderr
    assert cause in tutti("status", status=1).stderr
    assert file.read_bytes() == before
