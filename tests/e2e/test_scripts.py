"""What becomes of a script's processes and output."""

import functools
import http.server
import os
import signal
import threading

import pytest
from support.one_script import install, one_script, runtime_properties
from support.processes import is_alive
from support.waiting import wait_for


def pid_in(path):
    return int(wait_for(lambda: path.exists() and path.read_text(), path.name))


def test_a_command_leaves_no_process_and_no_file(tutti, blueprint, tmp_path):
    (tmp_path / "temp").mkdir()
    tutti.env["TMPDIR"] = str(tmp_path / "temp")
    install(tutti, one_script(blueprint, "create.sh", 'ctx instance runtime_properties at "$0"'))
    assert tutti.family.living() == []
    assert runtime_properties(tutti)["at"].startswith(str(tmp_path / "temp"))
    assert list((tmp_path / "temp").iterdir()) == []


def test_a_service_keeps_writing_after_the_daemon_is_killed(daemon, blueprint, tmp_path):
    script = """
        (until [ -e go ]; do echo waiting; sleep 0.05; done
         seq 100000 && echo $$ > wrote) &
    """
    daemon.deploy("d", one_script(blueprint, "create.sh", script))
    daemon.run("d", "install")
    daemon.restart()
    (tmp_path / "go").touch()
    assert pid_in(tmp_path / "wrote")


@pytest.mark.parametrize("victims", ["daemon", "runner", "daemon and runner"])
def test_the_earlier_attempt_is_dead_before_the_next(daemon, tutti, blueprint, tmp_path, victims):
    script = """
        if [ -e child ]; then
            state=$(cut -d' ' -f3 "/proc/$(cat child)/stat")
            ctx instance runtime_properties earlier "$(ctx instance runtime_properties note)$state"
            exit
        fi
        ctx instance runtime_properties note kept
        echo $PPID > runner
        sh -c 'trap "" TERM; echo $$ > child; exec sleep 300' &
        wait
    """
    daemon.deploy("d", one_script(blueprint, "create.sh", script))
    execution = daemon.execute("d", "install")
    child = pid_in(tmp_path / "child")
    if "daemon" in victims:
        daemon.process.signal(signal.SIGSTOP)  # so that neither sees the other die
    if "runner" in victims:
        os.kill(pid_in(tmp_path / "runner"), signal.SIGKILL)
    if "daemon" in victims:
        daemon.restart()
    daemon.finished(execution)
    assert not is_alive(child)
    assert runtime_properties(tutti)["earlier"] in ("kept", "keptZ")


def test_endless_output_is_capped_and_its_end_is_shown(tutti, blueprint):
    script = "yes | head -c 50000000; head -c 1000000 /dev/urandom; echo; echo the end; exit 1"
    failed = install(tutti, one_script(blueprint, "create.sh", script), status=1)
    assert "the end" in failed.stderr
    events = tutti("events", "-d", "d").stdout
    assert "only its last lines follow" in events
    assert events.count("<out> ") < 10_020


def test_no_part_of_a_secret_is_shown(tutti, blueprint):
    tutti("secrets", "set", "key", "horse battery staple")
    script = """
        printf horse; sleep 0.1; echo "${key#horse}"
        head -c 65525 /dev/zero | tr '\\0' x; echo " $key"
        ctx logger info "$key"
        exit 1
    """
    main_file = one_script(blueprint, "create.sh", script, {"key": {"get_secret": "key"}})
    shown = install(tutti, main_file, status=1).stderr + tutti("events", "-d", "d").stdout
    assert "<out> ****" in shown
    assert "horse" not in shown


def test_a_script_is_fetched_from_a_url(tutti, blueprint, tmp_path):
    (tmp_path / "far.py").write_text("ctx.instance.runtime_properties['ran'] = True")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/far.py?version=1"
        install(tutti, one_script(blueprint, url, None))
        server.shutdown()
    assert runtime_properties(tutti) == {"ran": True}
