"""Several managers on one real PostgreSQL, which these tests also stop and start."""

import shutil
import socket
import threading
from contextlib import suppress

import pytest
from support.cluster import SECRET_KEY, Cluster, Manager
from support.postgres import Postgres
from support.processes import is_alive
from support.shop import INSTALL
from support.streams import Stream
from support.waiting import wait_for

SHORT_LEASE = ("--lease", 3)


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def cluster(tutti, postgres):
    return Cluster(tutti, postgres)


def held_install(cluster, managers, shop):
    """An install that waits in db.start; its manager; another; and the script's process."""
    shop.hold("db.start")
    managers[0].deploy("shop", shop.path, {"marks": str(shop.marks)})
    execution = managers[0].execute("shop", "install")
    script = shop.reached("db.start")
    name = cluster.manager_of(execution)
    owner, other = sorted(managers, key=lambda manager: manager.name != name)
    return execution, owner, other, script


def sequences(manager, execution):
    return [event["sequence"] for event in manager.items("/events", execution_id=execution["id"])]


def test_any_manager_answers_for_what_another_runs(cluster, shop):
    execution, owner, other, _ = held_install(cluster, cluster.start("ab"), shop)
    listed = {manager["hostname"]: manager["executions"] for manager in other.items("/managers")}
    assert listed == {owner.name: 1, other.name: 0}
    assert f"{owner.name}  " in cluster.tutti("status", env=other.client_env).stdout

    stream = Stream(other, execution_id=execution["id"], type=["event", "log"])
    shop.release("db.start")
    streamed = stream.until("event", event_type="workflow_succeeded")
    numbers = [message.data["sequence"] for message in streamed if message.type != "ready"]
    assert numbers == sequences(owner, execution)
    assert other.get("/deployments/shop/outputs")["outputs"]["last"] == "app.start"


def test_a_kill_and_a_queue_reach_across_managers(cluster, shop):
    execution, _, other, script = held_install(cluster, cluster.start("ab"), shop)
    queued = other.execute("shop", "uninstall", queue=True, ignore_availability=True)
    assert queued["status"] == "queued"
    other.post(f"/executions/{execution['id']}", {"action": "kill"})
    other.finished(execution, "cancelled")
    assert not is_alive(script)
    other.finished(queued)
    assert shop.trace == ["db.create", "db.start", "db.delete"]


def test_a_dead_managers_execution_is_resumed_by_another(cluster, shop):
    execution, owner, other, script = held_install(cluster, cluster.start("ab", *SHORT_LEASE), shop)
    owner.kill()
    wait_for(lambda: shop.trace.count("db.start") == 2)
    assert not is_alive(script)
    shop.release("db.start")
    other.finished(execution)
    assert shop.trace == ["db.create", "db.start", *INSTALL[1:]]
    assert {m["hostname"]: m["state"] for m in other.items("/managers")}[owner.name] == "lost"


def test_a_frozen_manager_loses_its_scripts_and_then_writes_nothing(cluster, shop):
    execution, owner, other, script = held_install(cluster, cluster.start("ab", *SHORT_LEASE), shop)
    owner.freeze()
    wait_for(lambda: shop.trace.count("db.start") == 2)
    assert not is_alive(script)
    shop.release("db.start")
    other.finished(execution)
    stored = other.items("/events", execution_id=execution["id"])

    owner.thaw()
    other.stop()
    owner.run("shop", "uninstall")
    assert owner.items("/events", execution_id=execution["id"]) == stored


def test_sigterm_hands_work_over_without_waiting_for_the_lease(cluster, shop):
    managers = cluster.start("ab", "--lease", 3600)
    execution, owner, other, _ = held_install(cluster, managers, shop)
    stopping = threading.Thread(target=owner.stop)
    stopping.start()
    wait_for(lambda: "leaving" in [manager["state"] for manager in other.items("/managers")])
    shop.release("db.start")
    stopping.join()
    other.finished(execution)
    assert shop.trace == INSTALL
    assert [manager["hostname"] for manager in other.items("/managers")] == [other.name]


def test_a_manager_that_restarts_resumes_without_waiting_for_its_own_lease(cluster, shop):
    [manager] = cluster.start("a", "--lease", 3600)
    shop.hold("db.start")
    manager.deploy("shop", shop.path, {"marks": str(shop.marks)})
    execution = manager.execute("shop", "install")
    shop.reached("db.start")
    manager.kill()
    shop.release("db.start")
    manager.start().finished(execution)


def test_a_manager_on_a_copied_folder_leaves_the_original_its_lease(cluster):
    [original] = cluster.start("a", "--lease", 3600)  # So it does not renew what is taken away.
    clone = Manager(cluster, "b")
    clone.folder.mkdir(mode=0o700)
    shutil.copy(original.folder / "manager", clone.folder)
    assert {manager["hostname"] for manager in clone.start().items("/managers")} == {"a", "b"}


def test_managers_answer_503_while_postgresql_is_away_and_then_carry_on(cluster, shop):
    execution, owner, other, _ = held_install(cluster, cluster.start("ab", "--lease", 60), shop)
    cluster.postgres.crash()
    try:
        shop.release("db.start")
        for manager in (owner, other):
            assert manager.request("GET", "/deployments").status == 503
            assert manager.request("PUT", "/secrets/s", {"value": "v"}).status == 503
        wait_for(lambda: "paused until the store works" in owner.process.stderr)
        assert shop.trace == INSTALL[:2]
    finally:
        cluster.postgres.start()
    other.finished(execution)
    assert shop.trace == INSTALL


def test_a_manager_that_is_cut_off_stops_its_scripts(cluster, shop):
    execution, _, other, script = held_install(cluster, cluster.start("ab", *SHORT_LEASE), shop)
    cluster.postgres.crash()
    try:
        wait_for(lambda: not is_alive(script), "the script to be ended")
        shop.release("db.start")
    finally:
        cluster.postgres.start()
    other.finished(execution)
    assert [operation["attempt"] for operation in other.items(
        "/operations", execution_id=execution["id"], skip_internal=True)] == [1] * 4


class CommitCutter:
    """A proxy for PostgreSQL that breaks the connection at every third COMMIT: in turn before the
    server has seen it, and after."""

    def __init__(self, port):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.commits = 0
        threading.Thread(target=self._accept, args=(port,), daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)

    def _accept(self, port):
        with suppress(OSError):
            while client := self._listener.accept()[0]:
                server = socket.create_connection(("127.0.0.1", port))
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self._relay, args=ends, daemon=True).start()

    def _relay(self, source, target):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                is_commit = b"tutti_commits; COMMIT" in data
                self.commits += is_commit
                cut = is_commit and self.commits > 6 and self.commits % 3 == 0
                if cut:
                    source.shutdown(socket.SHUT_RDWR)
                if not cut or self.commits % 2:
                    target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_WR)


def test_a_commit_whose_answer_is_lost_is_stored_exactly_once(cluster, shop):
    [direct] = cluster.start("a")
    direct.deploy("shop", shop.path, {"marks": str(shop.marks)})
    execution = direct.run("shop", "install")
    usual = [event["message"] for event in direct.items("/events", execution_id=execution["id"])]
    direct.run("shop", "uninstall")
    direct.stop()

    cutter = CommitCutter(cluster.postgres.port)
    url = cluster.url.replace(f":{cluster.postgres.port}/", f":{cutter.port}/")
    manager = Manager(cluster, "b", env={"TUTTI_DATABASE": url + "?sslmode=disable"}).start()
    execution = manager.run("shop", "install")
    cutter.close()
    assert cutter.commits > 12
    assert [e["message"] for e in manager.items("/events", execution_id=execution["id"])] == usual


def test_managers_that_start_together_make_one_schema_and_one_admin(cluster):
    managers = [Manager(cluster, name) for name in "abc"]
    threads = [threading.Thread(target=manager.start) for manager in managers]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert [len(manager.items("/users")) for manager in managers] == [1, 1, 1]
    assert cluster.query("SELECT count(*) FROM key_check") == [(1,)]


@pytest.mark.parametrize("change, cause", [
    ({"TUTTI_SECRET_KEY": "00" * 32}, "is not the one that this store is encrypted under"),
    ({"TUTTI_SECRET_KEY": ""}, "needs TUTTI_SECRET_KEY"),
    ({"TUTTI_DATABASE": "postgresql://me:hunter2@[oops"}, "must be like postgresql://"),
    ("UPDATE tutti_schema SET version = 999", "written by a newer Tutti"),
    ("DROP TABLE tutti_schema", "is not a Tutti database"),
])
def test_a_manager_refuses_a_store_that_it_cannot_use(cluster, tutti, change, cause):
    cluster.start("a")[0].stop()
    if isinstance(change, str):
        change = cluster.query(change) or {}
    refusal = tutti("serve", "--listen", "127.0.0.1:0", env=cluster.env | change, status=1).stderr
    assert cause in refusal
    assert "hunter2" not in refusal


def test_the_key_is_rotated_once_all_managers_have_stopped(cluster, tutti):
    [manager] = cluster.start("a")
    manager.put("/secrets/s", {"value": "kept"})
    env = cluster.env | {"TUTTI_NEW_SECRET_KEY": "a1" * 32}
    assert "stop every manager" in tutti("rotate-key", env=env, status=1).stderr
    manager.stop()
    tutti("rotate-key", env=env)
    again = Manager(cluster, "a", env={"TUTTI_SECRET_KEY": "a1" * 32}).start()
    assert again.get("/secrets/s")["value"] == "kept"


def test_a_sqlite_store_is_moved_whole_with_an_install_under_way(cluster, tutti, serve, shop):
    single = serve(env={"TUTTI_SECRET_KEY": SECRET_KEY})
    single.put("/secrets/s", {"value": "kept"})
    shop.hold("db.start")
    single.deploy("shop", shop.path, {"marks": str(shop.marks)})
    execution = single.execute("shop", "install")
    shop.reached("db.start")
    before = {route: single.items(route) for route in ("/blueprints", "/deployments", "/nodes")}
    move = ("migrate-store", "--to", cluster.url)
    assert "tutti serve" in tutti(*move, status=1).stderr
    single.kill()

    assert "verified" in tutti(*move).stdout
    assert "already holds a store" in tutti(*move, status=1).stderr
    [manager] = cluster.start("a")
    assert {route: manager.items(route) for route in before} == before
    assert manager.get("/secrets/s")["value"] == "kept"
    shop.release("db.start")
    manager.finished(execution)
    assert shop.trace.count("db.create") == 1
    manager.deploy("another", shop.path, {"marks": str(shop.marks)})
