"""Backups, and an operator's corrections."""

import shutil
import sqlite3

import pytest

from support.shop import INSTALL
from support.waiting import wait_for


@pytest.mark.sqlite_only
def test_an_install_finishes_from_a_backup_taken_meanwhile(tutti, daemon, shop, tmp_path):
    shop.hold("app.create")
    client = tutti.start("install", *shop.arguments, env=daemon.client_env)
    shop.reached("app.create")
    assert tutti.json("backup", "copy")["deployments"] == 1
    client.kill()
    daemon.kill()
    tutti.family.end()
    shutil.copy(tutti.data / "secret.key", tmp_path)
    shutil.rmtree(tutti.data)
    shutil.rmtree(shop.path.parent)
    shop.release("app.create")

    tutti("restore", "copy", "--key", "secret.key")
    daemon.start()

    def status():
        return daemon.call("GET", "/executions", workflow_id="install")["items"][0]["status"]

    wait_for(lambda: status() == "terminated", "the install to end")
    assert shop.trace == INSTALL[:3] + INSTALL[2:]
    assert tutti.json("outputs", "-d", "shop")["last"] == "app.start"


@pytest.fixture
def key(tutti):
    """That of a store with one secret."""
    tutti("secrets", "set", "name", "value")
    return (tutti.data / "secret.key").read_text().strip()


@pytest.mark.sqlite_only
def test_a_restore_says_that_the_key_is_missing_or_wrong(tutti, key, tmp_path):
    tutti("backup", "copy")
    assert key.encode() not in (tmp_path / "copy").read_bytes()
    assert (tmp_path / "copy").stat().st_mode & 0o777 == 0o600
    restore = ("restore", "copy", "--data-dir", "new")
    assert "secret.key with --key, or set TUTTI_SECRET_KEY" in tutti(*restore, status=1).stderr
    assert "not the one" in tutti(*restore, env={"TUTTI_SECRET_KEY": "0" * 64}, status=1).stderr
    assert not (tmp_path / "new").exists()
    tutti(*restore, env={"TUTTI_SECRET_KEY": key})
    assert not (tmp_path / "new/secret.key").exists()


@pytest.mark.sqlite_only
def test_the_key_and_the_files_come_back(tutti, key, tmp_path):
    folder = tutti.data / "work/1/script"
    folder.mkdir(parents=True)
    (folder / "run me").write_bytes(b"\0\xff")
    (folder / "run me").chmod(0o750)
    (folder / "link").symlink_to("/nowhere")
    tutti("backup", "copy", "--with-key")
    assert tutti.json("restore", "copy", "--data-dir", "new")["files"] == 1
    restored = tmp_path / "new/work/1/script"
    assert (restored / "run me").read_bytes() == b"\0\xff"
    assert (restored / "run me").stat().st_mode & 0o777 == 0o750
    assert str((restored / "link").readlink()) == "/nowhere"
    assert key.encode() not in (tmp_path / "new/tutti.db").read_bytes()
    assert tutti("secrets", "get", "name", "--data-dir", "new").stdout.strip() == "value"


@pytest.mark.sqlite_only
@pytest.mark.parametrize("name", [".ssh", ".globus"])
def test_the_services_login_keys_come_back(tutti, key, tmp_path, name):
    (tutti.data / name).mkdir(0o700)
    (tutti.data / name / "key").touch(0o600)
    (tutti.data / ".pgpass").touch()
    tutti("backup", "copy", "--with-key")
    tutti("restore", "copy", "--data-dir", "new")
    assert (tmp_path / "new" / name / "key").stat().st_mode & 0o777 == 0o600
    assert not (tmp_path / "new/.pgpass").exists()

    (tmp_path / "home" / name).mkdir(parents=True)
    assert "is in the way" in tutti("restore", "copy", "--data-dir", "home", status=1).stderr


@pytest.mark.sqlite_only
def test_links_at_the_top_are_followed(tutti, key, tmp_path):
    disk = tmp_path / "disk"
    for name in ("ssh", "work"):
        (disk / name).mkdir(parents=True)
        (disk / name / "file").write_text(name)
        shutil.rmtree(tutti.data / name, ignore_errors=True)
    shutil.move(tutti.data / "secret.key", disk)
    for name in ("ssh", "work", "secret.key"):
        (tutti.data / name).symlink_to(disk / name)
    tutti("backup", "copy", "--with-key")
    shutil.rmtree(disk)
    assert "cannot follow" in tutti("backup", "without").stderr

    tutti("restore", "copy", "--data-dir", "new")
    for name in ("ssh", "work"):
        assert (tmp_path / "new" / name / "file").read_text() == name
    assert tutti("secrets", "get", "name", "--data-dir", "new").stdout == "value"


@pytest.mark.sqlite_only
def test_only_the_key_that_fits_is_packed(tutti, key, tmp_path):
    (tutti.data / "secret.key").write_text("0" * 64)
    assert "not the one" in tutti("backup", "copy", "--with-key", status=1).stderr
    (tutti.data / "secret.key").unlink()
    assert "there is no" in tutti("backup", "copy", "--with-key", status=1).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.sqlite_only
@pytest.mark.parametrize("fitting", ["secret.key", "secret.key.new"])
def test_a_rotation_that_was_cut_short_misleads_neither_backup_nor_doctor(tutti, key, fitting):
    for name in ("secret.key", "secret.key.new"):
        (tutti.data / name).touch(0o600)
        (tutti.data / name).write_text(key if name == fitting else "0" * 64)
    tutti("doctor", "--listen", "127.0.0.1:0")
    tutti("backup", "copy", "--with-key")
    tutti("restore", "copy", "--data-dir", "new")
    assert tutti("secrets", "get", "name", "--data-dir", "new").stdout == "value"


@pytest.mark.sqlite_only
def test_nothing_is_overwritten(tutti, key):
    tutti("backup", "copy")
    assert "exists already" in tutti("backup", "copy", status=1).stderr
    assert "is in the way" in tutti("restore", "copy", status=1).stderr
    assert "no store" in tutti("backup", "other", "--data-dir", "absent", status=1).stderr


@pytest.mark.sqlite_only
@pytest.mark.parametrize("harm", ["empty", "cut short", "text", "path"])
def test_a_bad_backup_is_refused(tutti, key, tmp_path, harm):
    tutti("backup", "copy", "--with-key")
    copy = tmp_path / "copy"
    if harm == "path":
        with sqlite3.connect(copy) as backup:
            backup.execute("INSERT INTO backup_files VALUES ('../../outside', 'file', 420, 'x')")
    else:
        whole = copy.read_bytes()
        copy.write_bytes({"empty": b"", "cut short": whole[:-9000], "text": b"hello\n" * 99}[harm])
    tutti("restore", "copy", "--data-dir", "new", status=1)
    assert not (tmp_path / "new/tutti.db").exists() and not (tmp_path / "outside").exists()


@pytest.mark.sqlite_only
def test_commands_for_the_host_do_not_take_the_local_store_for_a_daemons(tutti, key, tmp_path):
    tutti.env["TUTTI_URL"] = "http://127.0.0.1:1"
    for command in (
        ("backup", "copy"),
        ("restore", "copy"),
        ("rotate-key",),
        ("migrate-store", "--to", f"postgresql:///unused?host={tmp_path}"),
        ("hosts", "list"),
    ):
        assert "TUTTI_URL is set" in tutti(*command, status=2).stderr
    assert (tutti.data / "secret.key").read_text().strip() == key

    (tmp_path / "tutti.yaml").write_text("data-dir: new")
    tutti("backup", "copy", "--with-key", "--data-dir", tutti.data)
    tutti("restore", "copy", "--config", "tutti.yaml")


@pytest.mark.parametrize("command, tool", [("backup", "pg_dump"), ("restore", "pg_restore")])
def test_postgresql_has_its_own_tools(tutti, command, tool):
    env = {"TUTTI_DATABASE": "postgresql:///unused"}
    assert tool in tutti(command, "copy", env=env, status=1).stderr


def test_an_instance_is_corrected_and_a_deployment_forgotten(client, shop):
    client("install", *shop.arguments)
    app = next(i["id"] for i in client.json("instances", "-d", "shop") if i["node_id"] == "app")
    correct = ("set-instance", app, "-d", "shop")
    client(*correct, "--set", '{"port": 80}', "--set", "zip=007")
    instance = client.json(*correct, "--state", "stopped", "--set", "port=81", "--unset", "last")
    assert instance["state"] == "stopped"
    assert instance["runtime_properties"] == {"port": 81, "zip": "007"}
    assert "'startd'" in client(*correct, "--state", "startd", status=2).stderr
    assert "'lst' was not found" in client(*correct, "--unset", "lst", status=1).stderr

    client("forget", "-d", "shop")
    client("instances", "-d", "shop", status=1)
    assert shop.trace == INSTALL
