"""`serve`, and what is particular to the commands when they go through --url."""

import re
import signal
import socket
import stat
from pathlib import Path

from support.shop import INSTALL
from support.waiting import wait_for


def test_the_first_serve_writes_a_password(tutti, serve):
    daemon = serve(env={"TUTTI_ADMIN_PASSWORD": ""})
    file = Path(re.search(r"'admin' is in (.*)", daemon.process.stdout)[1])
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    login = {"TUTTI_USERNAME": "admin", "TUTTI_PASSWORD": file.read_text().strip()}
    assert tutti.json("status", "--url", daemon.url + "/", env=login) == []
    daemon.stop()


def test_credentials(tutti, daemon):
    assert "TUTTI_TOKEN" in tutti("status", "--url", daemon.url, status=1).stderr
    tutti("status", env=daemon.client_env | {"TUTTI_PASSWORD": "wrong"}, status=1)
    token = daemon.post("/tokens", {})["value"]
    tutti("status", "--url", daemon.url.removeprefix("http://"), env={"TUTTI_TOKEN": token})


def test_a_daemon_that_is_not_there(tutti):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        assert address in tutti("status", "--url", address, status=1).stderr
        tutti("status", "--data-dir", "data", env={"TUTTI_URL": address})


def test_a_port_or_a_folder_that_is_taken(tutti, daemon, shop):
    address = daemon.url.removeprefix("http://")
    assert address in tutti("serve", "--listen", address, "--data-dir", "other", status=1).stderr
    assert str(daemon.process.pid) in tutti("install", *shop.arguments, status=1).stderr


def test_queue_and_alongside(tutti, daemon, shop):
    tutti.env |= daemon.client_env
    shop.hold("db.start")
    install = tutti.start("install", *shop.arguments, "--json")
    shop.reached("db.start")
    call = ("run", "execute_operation", "-d", "shop", "-p", "{operation: delete, node_ids: [app]}")
    refusal = tutti(*call, "--force", status=1).stderr
    tutti(*call, "--alongside")
    queued = tutti.start(*call, "--queue")
    wait_for(lambda: "queued" in queued.stdout)
    shop.release("db.start")
    assert install.wait(0).json()["execution"]["id"] in refusal
    queued.wait(0)
    assert shop.trace == [*INSTALL[:2], "app.delete", *INSTALL[2:], "app.delete"]


def test_sigterm_leaves_the_execution_to_the_daemon(tutti, daemon, shop):
    tutti.env |= daemon.client_env
    shop.hold("db.start")
    first = tutti.start("install", *shop.arguments)
    shop.reached("db.start")
    first.signal(signal.SIGTERM)
    assert "goes on in the daemon" in first.wait(1).stderr
    second = tutti.start("install", *shop.arguments)
    wait_for(lambda: "Following" in second.stdout)
    shop.release("db.start")
    second.wait(0)
    assert shop.trace == INSTALL


def test_following_outlasts_a_restart(tutti, serve, daemon, shop):
    shop.hold("db.start")
    install = tutti.start("install", *shop.arguments, env=daemon.client_env)
    shop.reached("db.start")
    daemon.kill()
    wait_for(lambda: "trying again" in install.stdout)
    shop.release("db.start")
    serve("--listen", daemon.url.removeprefix("http://"))
    assert "finished app.start" in install.wait(0).stdout


def test_uploads_do_not_pile_up(tutti, daemon, shop):
    tutti.env |= daemon.client_env
    tutti("install", shop.path, "-d", "shop", status=1)
    tutti("install", *shop.arguments)
    tutti("blueprints", "upload", shop.path, "-b", "mine")
    shop.edit("default: plain", "default: fancy")
    tutti("install", *shop.arguments, status=1)
    tutti("update", *shop.arguments, "--preview")
    tutti("update", *shop.arguments)
    assert len(daemon.items("/blueprints")) == 2
    tutti("uninstall", "-d", "shop")
    assert [blueprint["id"] for blueprint in daemon.items("/blueprints")] == ["mine"]


def test_the_daemons_settings_and_the_commands(tutti, serve, shop):
    tutti.env |= serve("--task-retries", 7, "--execution-concurrency", 3).client_env
    first = tutti.json("install", *shop.arguments)["execution"]
    assert (first["task_retries"], first["concurrency"]) == (7, 3)
    options = ("--task-retries", -1, "--task-retry-interval", 0.5, "--concurrency", 2)
    last = tutti.json("uninstall", "-d", "shop", *options)["execution"]
    assert (last["task_retries"], last["task_retry_interval"], last["concurrency"]) == (-1, 0.5, 2)
