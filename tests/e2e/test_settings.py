"""The settings file, the environment and the flags; and `tutti doctor`."""

import re
import socket

import pytest

from support.cluster import Cluster
from support.postgres import Postgres
from support.program import ROOT

EXAMPLE = (ROOT / "deploy/tutti.yaml").read_text()


@pytest.fixture
def settings(tmp_path):
    """settings(text) writes the file, and gives the flag that names it."""

    def write(text):
        file = tmp_path / "etc/tutti.yaml"
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(text.encode())
        return "--config", file

    return write


def doctor(tutti, *arguments, status=0, **options):
    findings = tutti.json("doctor", *arguments, status=status, **options)
    return {finding["check"]: finding for finding in findings}


def test_the_example_and_the_manual_have_every_option_of_serve(tutti):
    options = set(re.findall(r"^  (?:-\w,)?--([\w-]+)", tutti("serve", "--help").stdout, re.M))
    options -= {"help", "config"}
    assert {"database", "lease", "lend-credentials-to", "tls-key"} < options
    assert set(re.findall(r"^#?([a-z-]+):", EXAMPLE, re.M)) == options
    manual = (ROOT / "docs/settings.md").read_text()
    assert {key for key in options if f"`{key}`" not in manual} == set()


def test_the_examples_values_are_accepted(tutti, settings):
    lines = re.findall(r"^#([a-z-]+: .*)", EXAMPLE, re.M)
    text = "\n".join(line for line in lines if not re.search(r": \[?/|^database", line))
    assert doctor(tutti, *settings(text), status=None)["settings"]["status"] == "ok"


def test_a_flag_overrides_a_variable_which_overrides_the_file(tutti, settings, tmp_path):
    file = settings("\ufeffdata-dir: from-file\r\nlisten: 127.0.0.1:0\r\n")
    variable = {"TUTTI_DATA_DIR": "from-variable"}

    def folder(*arguments, **options):
        return doctor(tutti, *arguments, **options)["permissions"]["detail"].split()[0]

    assert folder(*file) == f"{tmp_path}/etc/from-file"
    assert folder(env={"TUTTI_CONFIG": str(file[1])}) == f"{tmp_path}/etc/from-file"
    assert folder(*file, env=variable) == f"{tmp_path}/from-variable"
    assert folder(*file, "--data-dir", "from-flag", env=variable) == f"{tmp_path}/from-flag"


@pytest.mark.sqlite_only
def test_commands_find_the_store_through_the_file_and_take_nothing_else(tutti, settings, tmp_path):
    served = tmp_path / "etc/served"
    env = {"TUTTI_CONFIG": str(settings("data-dir: served\nplugins-dir: nowhere\n")[1])}
    tutti("secrets", "set", "word", "served", "--data-dir", served)
    tutti("secrets", "set", "word", "own")
    (served / "admin-password").touch()

    assert tutti.json("secrets", "get", "word", env=env)["value"] == "served"
    own = env | {"TUTTI_DATA_DIR": str(tutti.data)}
    assert tutti.json("secrets", "get", "word", env=own)["value"] == "own"
    tutti("users", "password", "admin", env=env, stdin="a long new password")
    assert not (served / "admin-password").exists()

    settings("data-dri: served\n")
    for command in (("status",), ("hosts", "list")):
        assert "did you mean 'data-dir'?" in tutti(*command, env=env, status=1).stderr


@pytest.mark.sqlite_only
@pytest.mark.parametrize("command", ["users password admin", "tenants create a", "tokens list"])
def test_an_administrator_is_told_of_a_new_store(tutti, tmp_path, command):
    call = (*command.split(), "--data-dir", "typo", "--json")
    made = tutti(*call, stdin="a long new password")
    assert made.stderr == f"warning: making a new store in {tmp_path}/typo\n"
    made.json()
    assert tutti("users", "list", "--data-dir", "typo").stderr == ""
    assert tutti("status", "--data-dir", "other").stderr == ""


@pytest.mark.parametrize(
    "command", ["maintenance on", "maintenance", "forget -d a", "set-instance a -d a --state error"]
)
def test_what_needs_a_store_makes_none(tutti, command):
    assert "there is no store in" in tutti(*command.split(), status=1).stderr
    assert not tutti.data.exists()


def test_an_empty_database_is_no_store_either(tutti):
    with Postgres() as server:
        tutti.env |= Cluster(tutti, server).env
        assert "no store in the database" in tutti("maintenance", "on", status=1).stderr
        assert "new store in the database" in tutti("tenants", "create", "sales").stderr
        assert tutti("maintenance", "on").stderr == ""


def test_a_variable_turns_a_switch_of_the_file_off(tutti, settings):
    file = settings("listen: 0.0.0.0:0\nallow-plain-http: true\n")
    refusal = tutti("serve", *file, env={"TUTTI_ALLOW_PLAIN_HTTP": "false"}, status=1)
    assert "not a loopback address" in refusal.stderr


def test_the_daemon_runs_with_what_the_file_says(serve, settings):
    origin = "https://b.example"
    daemon = serve(*settings(f"cors-origin: [https://a.example, {origin}]"))
    reply = daemon.request("GET", "/status", headers={"Origin": origin})
    assert reply.headers["Access-Control-Allow-Origin"] == origin


@pytest.mark.parametrize(
    "line, words",
    [
        ("lisen: 127.0.0.1:1", "did you mean 'listen'?"),
        ("listen: nowhere", "listen takes HOST:PORT"),
        ("concurrency: 0", "at least 1"),
        ("concurrency: [1]", "takes one value"),
        ("lease: 0.5", "at least 1 second"),
        ("keep-events: 0", "above 0"),
        ("offline: maybe", "true or false"),
        ("log-level: loud", "debug, info, warning, error"),
        ("allow-imports-from: [10.0.0.0/8, intranet]", "intranet"),
        ("executor-concurrency: [scrpt=1]", "no plugin 'scrpt'"),
        ("tls-cert: absent.pem", "absent.pem"),
        ("strict: false", "strict"),
    ],
)
def test_a_wrong_setting_is_an_error_with_its_line(tutti, settings, line, words):
    refusal = tutti("serve", *settings(f"# A comment\nstrict: true\n{line}\n"), status=1)
    assert re.search(r"tutti\.yaml:3:\d+: error", refusal.stderr) and words in refusal.stderr
    assert not tutti.data.exists()


def test_a_wrong_variable_is_named(tutti):
    refusal = tutti("serve", env={"TUTTI_CONCURRENCY": "many"}, status=1)
    assert "TUTTI_CONCURRENCY: concurrency takes a whole number" in refusal.stderr


def test_doctor_finds_a_running_daemon_well(tutti, daemon):
    findings = doctor(tutti, "--listen", daemon.url.removeprefix("http://"))
    for check in ("settings", "permissions", "store", "port", "scripts"):
        assert findings[check]["status"] == "ok"


@pytest.mark.sqlite_only
def test_doctor_says_how_to_mend_each_fault(tutti):
    tutti("secrets", "set", "a", "value")
    key = tutti.data / "secret.key"
    key.write_text("0" * 64)
    key.chmod(0o644)
    with socket.create_server(("127.0.0.1", 0)) as other:
        address = f"127.0.0.1:{other.getsockname()[1]}"
        findings = doctor(tutti, "--listen", address, env={"PATH": "/nowhere"}, status=1)
    assert findings["permissions"]["remedy"] == f"chmod 600 {key}"
    assert "not the one" in findings["store"]["detail"]
    assert findings["port"]["status"] == "problem"
    assert findings["ssh"]["remedy"] == "apt install openssh-client"


def test_doctor_tries_postgresql_and_its_key(tutti):
    with Postgres() as server:
        cluster = Cluster(tutti, server)
        options = ("--listen", "127.0.0.1:0")
        assert doctor(tutti, *options, env=cluster.env)["store"]["status"] == "ok"
        assert cluster.query("SELECT to_regclass('key_check')") == [(None,)]
        cluster.start("a")[0].stop()
        assert doctor(tutti, *options, env=cluster.env)["store"]["status"] == "ok"
        env = cluster.env | {"TUTTI_SECRET_KEY": "0" * 64}
        assert "not the one" in doctor(tutti, *options, env=env, status=1)["store"]["detail"]


def test_doctor_makes_nothing(tutti):
    doctor(tutti, "--listen", "127.0.0.1:0")
    assert not tutti.data.exists()
