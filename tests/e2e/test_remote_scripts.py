"""Scripts on another host: what they get, what they can do, and when they are ended."""

import hashlib
import os
import random
import signal
from pathlib import Path

import pytest

from support.hosted import on_vm
from support.processes import is_alive
from support.waiting import wait_for

# Its first run waits for good, with a child that ignores SIGTERM. A later one records whether that
# child is still there.
WAITS = """
    if [ -e child ]; then
      grep -qv ') Z ' "/proc/$(cat child)/stat" && echo overlap >again || echo alone >again
      exit
    fi
    (trap '' TERM; exec sleep 600 >/dev/null 2>&1) &
    echo $! >child
    sleep 600
"""


def test_a_script_runs_on_its_host_with_ctx(hosted, sshd):
    script = """
        . ctx-sh
        echo to stdout; echo to stderr >&2
        ctx logger info "I am $USER in $PWD"
        ctx instance runtime_properties seen.node "$(ctx node id)"
        ctx instance runtime_properties seen.list @'[1, "two"]'
        ctx instance runtime_properties json "$(ctx -j instance runtime_properties seen.list)"
        ctx instance runtime_properties shared "$FROM_AGENT"
        touch "$(ctx plugin workdir)/note"
    """
    hosted.install(hosted.script(sshd.login(env={"FROM_AGENT": "yes"}), script))

    assert hosted.properties() == {
        "seen": {"node": "app", "list": [1, "two"]},
        "json": '[1, "two"]',
        "shared": "yes",
    }
    events = hosted.events()
    assert f"I am deployer in {sshd.home}" in events
    assert "<out> to stdout" in events and "<err> to stderr" in events
    assert list(sshd.home.glob(".tutti/*/d/script/note"))
    assert not list(sshd.temp.iterdir())


def test_inputs_are_data_and_on_no_command_line(hosted, sshd, tutti):
    text = "needle-1 ' \" $(touch hacked) `touch hacked` \\n %s ; é\nsecond line\n"
    script = """
        printf %s "$text|$flag|$map" >got
        echo >ready
        until [ -e go ]; do sleep 0.05; done
    """
    inputs = {"text": text, "flag": True, "map": {"a": [1]}, "not;a name": "x"}
    install = hosted.start(hosted.script(sshd.login(), script, inputs=inputs))
    sshd.read("ready")

    for pid in filter(is_alive, tutti.family.living()):
        try:
            assert b"needle" not in Path(f"/proc/{pid}/cmdline").read_bytes()
        except OSError:
            pass
    assert not [f for f in sshd.temp.rglob("*") if f.is_file() and b"needle" in f.read_bytes()]

    (sshd.home / "go").touch()
    install.wait(0)
    assert (sshd.home / "got").read_text() == text + '|true|{"a": [1]}'
    assert not (sshd.home / "hacked").exists()
    assert "does not get them: not;a name" in hosted.events()


def test_process_options(hosted, sshd):
    process = {
        "cwd": str(sshd.bin),
        "args": ["one", "'two words'"],
        "env": {"NAME": "wins"},
        "command_prefix": "bash -e",
        "stderr_to_stdout": True,
    }
    script = 'echo "$PWD|$2|$NAME|${BASH_VERSION:+bash}" >&2\r\n'.encode()
    hosted.install(hosted.script(sshd.login(), script, inputs={"NAME": "x", "process": process}))
    assert f"<out> {sshd.bin}|two words|wins|bash" in hosted.events()


def test_downloads_land_on_the_host(hosted, sshd):
    large = random.Random(1).randbytes(5_000_000)
    script = """
        set -e
        cp "$(ctx download_resource large.bin)" large
        ctx download_resource_and_render page.txt page
        ctx download_directory site site
        ctx download_resource missing.txt 2>error || echo refused >>error
    """
    files = {"large.bin": large, "page.txt": "on {{ ctx.node.id }}", "site/a/b.txt": "deep"}
    hosted.install(hosted.script(sshd.login(), script, files=files))

    copy = (sshd.home / "large").read_bytes()
    assert hashlib.sha256(copy).digest() == hashlib.sha256(large).digest()
    assert (sshd.home / "page").read_text() == "on app"
    assert (sshd.home / "site/a/b.txt").read_text() == "deep"
    assert "missing.txt" in sshd.read("error") and "refused" in sshd.read("error")
    assert sshd.logins == 1


def test_a_python_script_runs_on_its_host(hosted, sshd):
    script = """
        import os
        from cloudify import ctx
        from cloudify.exceptions import NonRecoverableError
        from cloudify.state import ctx_parameters

        ctx.instance.runtime_properties["sum"] = sum(ctx_parameters["numbers"])
        ctx.instance.runtime_properties["user"] = os.environ["USER"]
        with open(ctx.download_resource("note.txt")) as note:
            raise NonRecoverableError(note.read() + ctx.get_resource("note.txt").decode())
    """
    files = {"note.txt": "no luck;"}
    main = hosted.script(sshd.login(), script, "run.py", files, inputs={"numbers": [1, 2]})
    assert "no luck;no luck;" in hosted.failure(main)
    assert hosted.properties() == {"sum": 3, "user": "deployer"}


def test_a_failure_names_the_host_the_status_and_the_last_lines(hosted, sshd):
    said = hosted.failure(hosted.script(sshd.login(), "echo disk is full >&2; exit 255\n"))
    assert f"run.sh on {sshd.endpoint} exited with status 255" in said
    assert "disk is full" in said


def test_retry_and_abort(hosted, sshd):
    script = """
        echo attempt >>attempts
        [ "$(ctx -j operation retry_number)" = 0 ] && ctx retry_operation later @0 || true
        [ "$(ctx -j operation retry_number)" = 0 ] || ctx abort_operation "for good"
    """
    options = ("--task-retries", 5, "--task-retry-interval", 0)
    assert "for good" in hosted.failure(hosted.script(sshd.login(), script), *options)
    assert sshd.read("attempts") == "attempt\n" * 2


def test_a_flood_of_binary_output_is_capped(hosted, sshd):
    script = "head -c 20000000 /dev/urandom; echo; ctx instance runtime_properties done yes\n"
    hosted.install(hosted.script(sshd.login(), script))
    assert hosted.properties() == {"done": "yes"}
    assert len(hosted.events()) < 10_000_000


def test_services_live_on_keep_writing_and_hold_no_session(hosted, new_sshd):
    sshd = new_sshd("MaxSessions 3").start()
    script = """
        while echo out && echo err >&2; do echo >>"ticks$n"; sleep 0.02; done &
    """
    steps = enumerate(("precreate", "create", "configure", "start", "poststart"))
    operations = {step: {"implementation": "run.sh", "inputs": {"n": n}} for n, step in steps}
    hosted.install(hosted.write(sshd.login(), {"app": on_vm(**operations)}, {"run.sh": script}))

    for name in ("ticks0", "ticks4"):
        ticks = len(sshd.read(name))
        wait_for(lambda: len(sshd.read(name)) > ticks + 20, "the service to go on")
    assert sshd.logins == 1


def test_a_killed_execution_ends_the_whole_group(hosted, sshd, daemon):
    daemon.deploy("d", hosted.script(sshd.login(), WAITS))
    execution = daemon.execute("d", "install")
    child = int(sshd.read("child"))

    daemon.post(f"/executions/{execution['id']}", {"action": "kill"})
    wait_for(lambda: not is_alive(child), "the child to be killed")
    daemon.finished(execution, "cancelled")
    assert not list(sshd.temp.iterdir())


def test_a_timeout_ends_the_whole_group(hosted, sshd):
    main = hosted.script(sshd.login(), WAITS, timeout=5, timeout_recoverable=True)
    hosted.install(main, "--task-retries", 5, "--task-retry-interval", 0)
    assert sshd.read("again") == "alone\n"


def test_killing_tutti_ends_the_script_and_the_connection(hosted, sshd, tutti):
    before = set(tutti.family.living())
    main = hosted.script(sshd.login(), WAITS)
    install = hosted.start(main)
    sshd.read("child")

    install.kill()
    wait_for(lambda: set(filter(is_alive, tutti.family.living())) <= before, "all else to end")
    assert not list(sshd.temp.iterdir())
    assert not list((tutti.data / "ssh").glob("*.sock"))
    hosted.install(main)
    assert sshd.read("again") == "alone\n"


def children_of(pid):
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for file in lists for child in file.read_text().split()]


def test_a_script_that_was_cut_off_is_ended_before_it_runs_again(hosted, sshd):
    main = hosted.script(sshd.login(), WAITS)
    install = hosted.start(main)
    child = int(sshd.read("child"))

    # With ssh frozen, the host hears nothing of the death, as when a machine loses its power.
    for pid in children_of(install.pid):
        if Path(f"/proc/{pid}/comm").read_text() == "ssh\n":
            os.kill(pid, signal.SIGSTOP)
    install.kill()
    assert is_alive(child)

    hosted.install(main)
    assert sshd.read("again") == "alone\n"


@pytest.mark.parametrize("retries", [0, 1])
def test_a_lost_connection_is_a_recoverable_failure(hosted, sshd, retries):
    main = hosted.script(sshd.login(), WAITS)
    install = hosted.start(main, "--task-retries", retries, "--task-retry-interval", 0)
    sshd.read("child")
    for pid in children_of(sshd.pid):
        for session in children_of(pid):
            os.kill(session, signal.SIGKILL)

    if retries:
        install.wait(0)
        assert sshd.read("again") == "alone\n"
    else:
        assert f"session ended while running run.sh on {sshd.endpoint}" in install.wait(1).stderr
