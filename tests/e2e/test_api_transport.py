"""TLS, CORS, health, metrics and large uploads."""

import http.client
import os
import re
import signal
import socket
import sqlite3
import ssl
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from support.postgres import query
from support.rest import pack
from support.tls import make_identity
from support.waiting import PATIENCE, wait_for

ONE_NODE = "node_templates: {a: {type: cloudify.nodes.Root}}"


def connect(daemon, certificate):
    context = ssl.create_default_context(cadata=certificate)
    return http.client.HTTPSConnection(
        urlsplit(daemon.url).netloc, context=context, timeout=PATIENCE
    )


def is_healthy(connection):
    connection.request("GET", "/healthz")
    return connection.getresponse().read() == b'"OK"'


def memory(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(re.search(r"RssAnon:\s*(\d+)", status)[1]) << 10


@contextmanager
def unreadable_store(tutti):
    if url := tutti.env.get("TUTTI_DATABASE"):
        server, _, name = url.rpartition("/")
        administer = partial(query, f"{server}/postgres")
        administer(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        sessions = "FROM pg_stat_activity WHERE datname = %s AND usename = current_user"
        administer(f"SELECT pg_terminate_backend(pid, 10000) {sessions}", name)
        yield
        administer(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        return
    file = tutti.data / "tutti.db"
    with closing(sqlite3.connect(file)) as other:
        # A write makes the daemon forget the pages that it has read.
        other.executescript("INSERT INTO tenants VALUES ('x'); PRAGMA wal_checkpoint(TRUNCATE)")
    sound = file.read_bytes()
    file.write_bytes(bytes(len(sound)))
    yield
    file.write_bytes(sound)


@pytest.fixture
def secure(serve, tmp_path):
    certificate = make_identity(tmp_path)
    daemon = serve("--tls-cert", "cert.pem", "--tls-key", "key.pem")
    daemon.certificate = certificate
    return daemon


def test_the_command_line_installs_over_tls_once_it_trusts_the_certificate(
    secure, tutti, blueprint
):
    assert secure.url.startswith("https://")
    tutti.env |= secure.client_env
    assert "--ca-file" in tutti("status", status=1).stderr
    main = blueprint(ONE_NODE, {"ballast": os.urandom(3 << 20)})
    tutti("install", main, "-d", "one", "--ca-file", "cert.pem")
    assert "one" in tutti("status", env={"TUTTI_CA_FILE": "cert.pem"}).stdout
    assert "HTTPS" in secure.get("/version", expect=400)["message"]


def test_a_stream_works_over_tls(secure, tutti, blueprint):
    connection = connect(secure, secure.certificate)
    connection.request("GET", "/api/v3.1/stream", headers=secure.headers)
    stream = connection.getresponse()
    tutti.env |= secure.client_env | {"TUTTI_CA_FILE": "cert.pem"}
    tutti("install", blueprint(ONE_NODE), "-d", "one")
    assert any(b'"deployment_status":"good"' in line for line in stream)
    secure.stop()


def test_sighup_reloads_the_certificate_unless_the_new_one_is_broken(secure, tmp_path):
    earlier = connect(secure, secure.certificate)
    assert is_healthy(earlier)
    renewed = make_identity(tmp_path)
    secure.process.signal(signal.SIGHUP)
    wait_for(lambda: "has been reloaded" in secure.process.stderr)
    assert is_healthy(connect(secure, renewed)) and is_healthy(earlier)

    (tmp_path / "cert.pem").write_text(make_identity(tmp_path / "other"))
    secure.process.signal(signal.SIGHUP)
    wait_for(lambda: "the old certificate stays" in secure.process.stderr)
    assert is_healthy(connect(secure, renewed))
    secure.stop()


@pytest.mark.parametrize(
    "options, status, named",
    [
        ("--tls-cert cert.pem", 2, "--tls-key"),
        ("--tls-cert nope.pem --tls-key key.pem", 1, "nope.pem"),
        ("--tls-cert key.pem --tls-key key.pem", 1, "must hold certificates"),
        ("--tls-cert cert.pem --tls-key cert.pem", 1, "the certificate's key"),
        ("--cors-origin localhost:3000", 1, "not an origin"),
        ("--cors-origin https://localhost/app", 1, "not an origin"),
        ("--allow-webhooks-to localhost", 1, "localhost"),
        ("--keep-events 0", 2, "--keep-events"),
        ("--keep-audit 0", 2, "--keep-audit"),
    ],
)
def test_wrong_settings_are_named(tutti, tmp_path, options, status, named):
    make_identity(tmp_path)
    refusal = tutti("serve", "--listen", "127.0.0.1:0", *options.split(), status=status)
    assert named in refusal.stderr


def test_beyond_loopback_it_needs_tls_or_a_setting(tutti, tmp_path):
    make_identity(tmp_path)
    # The port is taken, so a daemon that gets past the check listens nowhere.
    with socket.create_server(("127.0.0.1", 0)) as taken:
        serve = ("serve", "--listen", f"0.0.0.0:{taken.getsockname()[1]}")
        assert "--allow-plain-http" in tutti(*serve, status=1).stderr
        for options in (["--allow-plain-http"], ["--tls-cert=cert.pem", "--tls-key=key.pem"]):
            assert "already in use" in tutti(*serve, *options, status=1).stderr


def test_cors_is_for_the_listed_origins_alone(serve):
    def ask(daemon, method, origin, body=None):
        return daemon.request(method, "/version", body, {"Origin": origin, "Authorization": None})

    listed, allow = "https://console.test", "Access-Control-Allow-Origin"
    closed = serve()
    assert allow not in ask(closed, "OPTIONS", listed).headers
    closed.stop()

    daemon = serve("--cors-origin", "HTTPS://Console.test:443/")
    preflight = ask(daemon, "OPTIONS", listed)
    assert (preflight.status, preflight.headers[allow]) == (204, listed)
    assert "Authorization" in preflight.headers["Access-Control-Allow-Headers"]
    for refusal in (ask(daemon, "GET", listed), ask(daemon, "PUT", listed, b"x" * 100_000)):
        assert (refusal.status, refusal.headers[allow]) == (401, listed)
        assert "Access-Control-Allow-Credentials" not in refusal.headers
    for other in ("http://console.test", "https://console.test.other.test", "null"):
        reply = ask(daemon, "OPTIONS", other)
        assert (reply.status, reply.headers[allow], reply.headers["Vary"]) == (401, None, "Origin")


def test_metrics_count_the_store_and_the_traffic(daemon, blueprint):
    daemon.deploy("one", blueprint(ONE_NODE))
    daemon.run("one", "install")
    [instance] = daemon.items("/node-instances")
    daemon.patch(f"/node-instances/{instance['id']}", {"version": 99, "state": "made-up"})
    assert daemon.request("GET", "/metrics", None, {"Authorization": None}, "").status == 401
    daemon.request("BREW", "/version")

    lines = daemon.request("GET", "/metrics", prefix="").body.decode().splitlines()
    samples = dict(line.split(" ") for line in lines if not line.startswith("#"))
    declared = {line.split()[2] for line in lines if line.startswith("# TYPE")}
    assert {re.sub(r"(_bucket|_sum|_count)?({.*)?$", "", name) for name in samples} == declared
    assert samples['tutti_executions{status="terminated"}'] == "3"
    assert samples['tutti_node_instances{state="other"}'] == "1"
    assert samples['tutti_http_requests_total{method="GET",code="401"}'] == "1"
    assert samples['tutti_http_requests_total{method="other",code="405"}'] == "1"
    total = sum(int(n) for name, n in samples.items() if name.startswith("tutti_http_requests"))
    assert int(samples['tutti_http_request_duration_seconds_bucket{le="+Inf"}']) == total


def test_an_upload_waits_on_disk_and_not_in_memory(daemon, blueprint):
    process = Path(f"/proc/{daemon.process.pid}")

    def spooled():
        sizes = []
        for file in (process / "fd").iterdir():
            with suppress(FileNotFoundError):
                sizes += [file.stat().st_size] * ("upload-" in str(file.readlink()))
        return sum(sizes)

    archive = pack(blueprint(ONE_NODE, {"ballast": os.urandom(3 << 20)}).parent)
    daemon.put("/blueprints/whole", archive)
    assert daemon.request("GET", "/blueprints/whole/archive").body == archive

    before = memory(daemon)
    connection = http.client.HTTPConnection(urlsplit(daemon.url).netloc, timeout=PATIENCE)
    headers = daemon.headers | {"Content-Length": 200 << 20}
    connection.request("PUT", "/api/v3.1/blueprints/half", bytes(64 << 20), headers)
    wait_for(lambda: spooled() > 62 << 20)
    assert memory(daemon) - before < 16 << 20
    connection.close()
    wait_for(lambda: spooled() == 0)


def test_memory_goes_back_after_a_large_answer(daemon, blueprint):
    node = "{type: cloudify.nodes.Root, capabilities: {scalable: {properties: %s}}}"
    daemon.deploy("many", blueprint("node_templates: {a: %s}" % node % "{default_instances: 9000}"))
    assert len(daemon.items("/node-instances")) == 9000
    wait_for(lambda: memory(daemon) < 16 << 20)


def test_health_fails_while_the_store_cannot_be_read(daemon, tutti):
    def health():
        reply = daemon.request("GET", "/healthz", headers={"Authorization": None}, prefix="")
        return reply.status, reply.json()

    assert health() == (200, "OK")
    with unreadable_store(tutti):
        assert health() == (503, "FAIL")
        assert "database" in daemon.process.stderr
    wait_for(lambda: health() == (200, "OK"))
