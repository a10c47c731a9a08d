"""What the daemon does for systemd, with the test in its place. tests/service has the rest."""

import contextlib
import json
import os
import re
import signal
import socket
import sqlite3
import subprocess

import pytest

from support.one_script import install, one_script, runtime_properties
from support.program import BINARY, ROOT
from support.tenant_runner import start_tenant_runner
from support.waiting import PATIENCE, wait_for


@pytest.fixture
def systemd(tmp_path):
    """The socket that the daemon notifies, and the variables that name it."""
    name = f"tutti-test-{os.getpid()}-{tmp_path.name}"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as receiver:
        receiver.bind("\0" + name)
        receiver.settimeout(PATIENCE)
        yield receiver, {"NOTIFY_SOCKET": "@" + name}


def drain(receiver):
    receiver.setblocking(False)
    messages = []
    with contextlib.suppress(BlockingIOError):
        while True:
            messages.append(receiver.recv(4096))
    return messages


def test_it_says_when_it_is_ready_and_when_it_stops(serve, systemd):
    receiver, env = systemd
    daemon = serve("--shutdown-grace", 100, env=env)
    assert receiver.recv(4096).decode() == f"READY=1\nSTATUS=Listening on {daemon.url}"
    daemon.stop()
    assert receiver.recv(4096) == b"STOPPING=1\nEXTEND_TIMEOUT_USEC=130000000"


@pytest.mark.sqlite_only
def test_the_watchdog_starves_while_the_scheduler_is_stuck(tutti, serve, systemd, shop):
    receiver, env = systemd
    daemon = serve(env=env | {"WATCHDOG_USEC": "1000000"})
    shop.hold("db.create")
    client = tutti.start("install", *shop.arguments, env=daemon.client_env)
    shop.reached("db.create")

    def complaints():
        return daemon.process.stderr.count("the scheduler has been stuck")

    with contextlib.closing(sqlite3.connect(tutti.data / "tutti.db", timeout=PATIENCE)) as other:
        other.execute("BEGIN IMMEDIATE")
        before = complaints()
        shop.release("db.create")
        wait_for(lambda: complaints() > before + 2, "the scheduler to wait for the store")
        drain(receiver)
        before = complaints()
        wait_for(lambda: complaints() > before + 2, "more beats")
        assert drain(receiver) == []
    wait_for(lambda: b"WATCHDOG=1" in drain(receiver), "the watchdog to be fed again")
    client.wait(0)


def test_sighup_takes_up_the_logs_settings(serve, tmp_path):
    file = tmp_path / "tutti.yaml"
    file.write_text("log-level: error\n")
    process = serve("--config", file).process
    file.write_text("log-level: loud\n")
    process.signal(signal.SIGHUP)
    wait_for(lambda: "tutti.yaml:1:12: error" in process.stderr, "the refusal")
    file.write_text("log-level: info\nlog-format: json\n")
    process.signal(signal.SIGHUP)
    line = wait_for(lambda: re.search(r"^{.*reloaded.*\n", process.stderr, re.M), "the reload")
    assert json.loads(line[0]).keys() == {"time", "level", "message"}


def test_the_journal_gets_priorities(serve):
    daemon = serve("--log-format", "journal")
    daemon.stop()
    assert "<6>stopping; running operations" in daemon.process.stderr


@pytest.fixture
def home(tutti):
    return start_tenant_runner(tutti, OWN="yes")


def test_a_tenants_runner_gets_nothing_of_the_daemons(tutti, serve, blueprint, home):
    script = """
        #!/bin/bash
        ctx download_resource_and_render note "$(ctx plugin workdir)/note"
        ctx instance runtime_properties seen "$OWN,$OS_PASSWORD,$LISTEN_FDS,$PWD"
    """
    main = one_script(blueprint, "s.sh", script, files={"note": "{{ ctx.node.id }}"})
    tutti.env |= serve("--runner-sockets", home.parent, env={"OS_PASSWORD": "p"}).client_env
    install(tutti, main)
    assert runtime_properties(tutti)["seen"].rstrip("/") == f"yes,,,{home}"
    assert [note.read_text() for note in home.glob("work/d/*/note")] == ["app"]


@pytest.mark.parametrize("tenant, name", [("sales", "sales"), ("a.b", "_2e7336dc8eba87ef472df56")])
def test_a_tenant_without_a_runner_runs_no_script(tutti, serve, blueprint, home, tenant, name):
    tutti.env |= serve("--runner-sockets", home.parent).client_env
    tutti("tenants", "create", tenant)
    tutti.env["TUTTI_TENANT"] = tenant
    call = install(tutti, one_script(blueprint, "s.sh", f"touch {home}/ran"), status=1)
    assert f"systemctl enable --now tutti-runner@{name}.socket" in call.stdout + call.stderr
    assert not (home / "ran").exists()


def test_the_manual_page_has_every_command(tutti):
    page = tutti("manual").stdout.replace("\\-", "-").replace("\\&", "")
    commands = re.findall(r"^  ([a-z][\w-]+) ", tutti("--help").stdout, re.M)
    assert "doctor" in commands
    assert [command for command in commands if f'.SS "tutti {command}' not in page] == []
    assert '.SS "tutti users grant NAME ROLE"' in page and "--lend-credentials-to" in page


@pytest.mark.parametrize(
    "line, offered",
    [("ba", ["backup"]), ("users de", ["deactivate", "delete"]), ("restore x --k", ["--key"])],
)
def test_bash_completes(tutti, line, offered):
    ask = f"COMP_WORDS=(tutti {line}); COMP_CWORD={len(line.split())}; _tutti"
    script = tutti("completion", "bash").stdout + ask + '; echo "${COMPREPLY[@]}"'
    assert tutti.spawn(["bash", "-c", script]).wait(0).stdout.split() == offered


@pytest.mark.sqlite_only
def test_an_installed_tree_works_wherever_it_is_moved(tutti, tmp_path):
    command = ["cmake", "--install", BINARY.parents[1], "--prefix", tmp_path / "new"]
    subprocess.run(command, check=True, capture_output=True, cwd=ROOT)
    prefix = (tmp_path / "new").rename(tmp_path / "the prefix")
    assert (prefix / "share/man/man1/tutti.1").read_text().startswith(".TH TUTTI")
    example = prefix / "share/doc/tutti/examples/web-stack"
    for arguments in (("install", example), ("uninstall",)):
        tutti.spawn([prefix / "bin/tutti", *arguments, "-d", "shop"]).wait(0)
