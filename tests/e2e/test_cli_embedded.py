"""Without a daemon: who holds the data folder, and what signals do."""

import io
import re
import signal
import tarfile

import pytest

from support.processes import is_alive
from support.shop import INSTALL
from support.waiting import wait_for


def held_install(tutti, shop, *options):
    """An install, and its script, that have come as far as db.start."""
    shop.hold("db.start")
    install = tutti.start("install", *shop.arguments, *options)
    return install, shop.reached("db.start")


def last_execution(tutti):
    return tutti.json("status", "-d", "shop")["executions"][0]


def test_a_second_workflow_is_told_who_holds_the_folder(tutti, shop):
    install, _ = held_install(tutti, shop)
    other = (shop.path, "-d", "other", *shop.arguments[3:])
    assert str(install.pid) in tutti("install", *other, status=1).stderr
    tutti("create", *other)
    tutti("secrets", "set", "a", "b")
    tutti("update", *other, "--preview")
    shop.release("db.start")
    install.wait(0)


def test_install_again_carries_on_after_a_kill(tutti, shop):
    install, _ = held_install(tutti, shop)
    install.kill()
    killed = last_execution(tutti)
    assert re.search(r"install +interrupted", tutti("status").stdout)
    tutti("events", "-d", "shop", "--follow")
    refusal = tutti("run", "heal", "-d", "shop", "--queue", status=1).stderr
    assert killed["id"] in refusal and "tutti resume -d shop" in refusal

    shop.release("db.start")
    assert tutti.json("install", *shop.arguments)["execution"]["id"] == killed["id"]
    assert shop.trace == INSTALL[:2] + INSTALL[1:]


def test_cancel_after_a_kill(tutti, shop):
    held_install(tutti, shop)[0].kill()
    assert tutti.json("cancel", "-d", "shop")["execution"]["status"] == "cancelled"
    shop.release("db.start")
    tutti("resume", "-d", "shop")
    assert shop.trace[-2:] == INSTALL[-2:]


def test_cancel_after_a_kill_while_another_command_holds_the_folder(tutti, shop):
    held_install(tutti, shop)[0].kill()
    other = tutti.start("install", shop.path, "-d", "other", *shop.arguments[3:])
    wait_for(lambda: shop.trace.count("db.start") == 2)
    assert tutti.json("cancel", "-d", "shop")["execution"]["status"] == "cancelled"
    shop.release("db.start")
    other.wait(0)
    assert shop.trace.count("app.start") == 1


def test_a_kill_while_a_cancel_waits_for_an_operation(tutti, shop):
    install, _ = held_install(tutti, shop)
    install.signal(signal.SIGINT)
    wait_for(lambda: last_execution(tutti)["status"] == "cancelled")
    install.kill()
    shop.release("db.start")
    tutti("install", *shop.arguments)
    assert shop.trace == INSTALL[:2] + INSTALL[1:]


def test_uninstall_after_a_kill(tutti, shop):
    install, script = held_install(tutti, shop)
    install.kill()
    assert "Giving up the install" in tutti("uninstall", "-d", "shop").stdout
    assert shop.trace == ["db.create", "db.start", "db.delete"] and not is_alive(script)


def test_cancel_with_kill_ends_the_script(tutti, shop):
    install, script = held_install(tutti, shop)
    tutti("cancel", "-d", "shop", "--kill")
    install.wait(1)
    assert not is_alive(script)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_sigterm_lets_running_operations_finish(tutti, shop, number):
    shop.hold("db.start")
    # Whoever runs the tests may be ignoring SIGHUP.
    command = ("env", "--default-signal", tutti.binary, "install", *shop.arguments)
    install = tutti.spawn([*command, "--shutdown-grace", 600])
    shop.reached("db.start")
    install.signal(number)
    wait_for(lambda: "Stopping" in install.stdout)
    shop.release("db.start")
    assert "tutti resume -d shop" in install.wait(1).stderr
    assert shop.trace == INSTALL[:2] and last_execution(tutti)["status"] == "started"
    tutti("resume", "-d", "shop")
    assert shop.trace == INSTALL


def test_sigterm_ends_what_outlasts_the_grace_period(tutti, shop):
    install, script = held_install(tutti, shop, "--shutdown-grace", 0.1)
    install.signal(signal.SIGTERM)
    install.wait(1)
    assert not is_alive(script)
    shop.release("db.start")
    tutti("resume", "-d", "shop")
    assert shop.trace == INSTALL[:2] + INSTALL[1:]


def test_the_suggested_command_can_be_pasted(tutti, shop):
    shop.fail("db.create")
    store = ("--data-dir", "l'état local")
    stderr = tutti("install", *shop.arguments, *store, "--task-retries", 0, status=1).stderr
    shop.release("db.create")
    suggestion = re.search(r"To resume: tutti (.*)", stderr)[1]
    tutti.spawn(["sh", "-c", f'"$0" {suggestion}', tutti.binary]).wait(0)
    assert shop.trace[1:] == INSTALL


def test_no_resume_is_suggested_for_a_wrong_request(tutti, shop):
    tutti("install", *shop.arguments)
    stderr = tutti("run", "scale", "-d", "shop", "-p", "scalable_entity_name=ap", status=1).stderr
    assert "did you mean 'app'" in stderr and "resume" not in stderr


def test_a_store_inside_the_blueprints_folder(tutti, shop):
    for _ in range(2):
        assert not tutti("install", *shop.arguments, "--data-dir", "blueprint/state").stderr


@pytest.mark.parametrize("env", [{"TUTTI_DATA_DIR": "blueprint/state"}, {}], ids=["own", "another"])
def test_no_data_folder_is_uploaded(tutti, shop, serve, env):
    tutti("secrets", "set", "word", "private", "--data-dir", "blueprint/state")
    tutti("blueprints", "upload", shop.path, "-b", "shop", env=env)
    archive = serve(env=env).request("GET", "/blueprints/shop/archive").body
    with tarfile.open(fileobj=io.BytesIO(archive)) as uploaded:
        names = uploaded.getnames()
    assert any(name.endswith("/blueprint.yaml") for name in names)
    assert [name for name in names if "/state" in name] == []


def test_a_blueprint_cannot_share_its_folder_with_a_store(tutti, shop):
    refusal = tutti("install", *shop.arguments, "--data-dir", "blueprint", status=1)
    assert "blueprint is a data folder" in refusal.stderr


def test_a_reader_that_leaves_does_not_stop_the_workflow(tutti, shop):
    script = 'set -o pipefail; "$0" install "$@" | true'
    tutti.spawn(["bash", "-c", script, tutti.binary, *shop.arguments]).wait(0)
    assert shop.trace == INSTALL


def test_no_process_stays_behind(tutti, shop):
    tutti("install", *shop.arguments)
    wait_for(lambda: not tutti.family.living(), "the runner to leave")
