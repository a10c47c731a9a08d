"""Webhooks, to a receiver on loopback."""

import base64
import hmac
import json
import ssl
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from support.tls import make_identity
from support.waiting import PATIENCE, wait_for


class Receiver(BaseHTTPRequestHandler):
    """Answers with `server.status`, but at /slow only once the test has ended."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = self.server.status
        self.server.received.append((self.path, self.headers, body))
        if self.path == "/slow":
            self.server.ended.wait(PATIENCE)
            return
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def receiving(tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.status, server.received, server.ended = 204, [], threading.Event()
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server
        finally:
            server.ended.set()
            server.shutdown()


@pytest.fixture
def receiver():
    with receiving() as server:
        yield server


@pytest.fixture
def secure_receiver(tmp_path):
    """Its certificate is tmp_path/cert.pem."""
    make_identity(tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    with receiving(tls) as server:
        yield server


@pytest.fixture
def deployed(serve, shop, tmp_path):
    daemon = serve("--allow-webhooks-to", "127.0.0.1", "--task-retries", 0)
    daemon.deploy("shop", shop.path, {"marks": str(tmp_path / "marks")})
    return daemon


def deliveries(daemon, name, **query):
    return daemon.items(f"/webhooks/{name}/deliveries", **query)


def test_an_end_is_told_with_a_signature(deployed, receiver, tutti):
    url = f"{receiver.url}/hook?token=hush-hush"
    secret = deployed.put("/webhooks/ci", {"url": url}, expect=201)["secret"]
    execution = deployed.run("shop", "install")
    [delivery] = wait_for(lambda: deliveries(deployed, "ci", state="delivered"))
    [(path, headers, body)] = receiver.received
    assert path == "/hook?token=hush-hush"

    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    code = hmac.digest(base64.b64decode(secret.removeprefix("whsec_")), signed, "sha256")
    assert headers["webhook-signature"] == "v1," + base64.b64encode(code).decode()
    assert abs(int(headers["webhook-timestamp"]) - time.time()) < PATIENCE
    assert headers["webhook-id"] == delivery["id"]
    message = json.loads(body)
    assert (message["type"], message["data"]["status"]) == ("execution.ended", "terminated")
    assert message["data"].items() <= execution.items()

    shown = json.dumps([deployed.items("/webhooks"), deployed.get("/webhooks/ci")]).encode()
    stored = b"".join(file.read_bytes() for file in tutti.data.glob("tutti.db*"))
    assert b"webhooks" in stored or "TUTTI_DATABASE" in tutti.env
    for hidden in (secret.encode(), b"hush-hush"):
        assert hidden not in shown + stored


def test_only_what_was_asked_for_is_told(deployed, receiver, shop):
    wishes = {
        "all": {},
        "failures": {"statuses": ["failed", "cancelled"]},
        "uninstalls": {"workflow_id": "uninstall", "deployment_id": "shop"},
        "others": {"deployment_id": "other"},
    }
    for name, wish in wishes.items():
        deployed.put(f"/webhooks/{name}", {"url": receiver.url, **wish})
    deployed.post("/tenants/acme")
    acme = {"Tenant": "acme"}
    assert deployed.request("PUT", "/webhooks/all", {"url": receiver.url}, acme).status == 201
    deployed.put("/deployments/other", {"blueprint_id": "shop", "inputs": {"marks": "/nowhere"}})
    shop.fail("db.start")
    deployed.run("shop", "install", "failed")
    deployed.run("shop", "uninstall")
    told = {
        name: [one["execution"]["workflow_id"] for one in deliveries(deployed, name)]
        for name in wishes
    }
    assert told == {
        "all": ["install", "uninstall"],
        "failures": ["install"],
        "uninstalls": ["uninstall"],
        "others": [],
    }
    assert deployed.request("GET", "/webhooks/all/deliveries", None, acme).json()["items"] == []


def test_a_message_outlives_refusals_a_kill_and_its_deployment(deployed, receiver):
    receiver.status = 307
    deployed.put("/webhooks/ci", {"url": receiver.url + "/hook"})
    deployed.run("shop", "install")
    deployed.delete("/deployments/shop", force=True)
    wait_for(lambda: deliveries(deployed, "ci")[0]["error"] == "the receiver answered 307")
    deployed.kill()
    receiver.status = 200
    deployed.start()
    [delivery] = wait_for(lambda: deliveries(deployed, "ci", state="delivered"))
    assert delivery["attempts"] >= 2 and delivery["error"] is None
    copies = {(path, headers["webhook-id"], body) for path, headers, body in receiver.received}
    assert len(copies) == 1


def test_a_slow_receiver_holds_up_neither_others_nor_the_end(deployed, receiver):
    deployed.put("/webhooks/slow", {"url": receiver.url + "/slow"})
    deployed.put("/webhooks/quick", {"url": receiver.url + "/quick"})
    deployed.run("shop", "install")
    deployed.run("shop", "uninstall")
    wait_for(lambda: len(deliveries(deployed, "quick", state="delivered")) == 2)
    assert len(deliveries(deployed, "slow", state="pending")) == 2
    deployed.stop()


def test_a_private_address_must_be_allowed(daemon, receiver, blueprint):
    daemon.deploy("empty", blueprint("node_templates: {a: {type: cloudify.nodes.Root}}"))
    daemon.put("/webhooks/ci", {"url": receiver.url + "/secret-path"})
    daemon.run("empty", "install")
    error = wait_for(lambda: deliveries(daemon, "ci")[0]["error"])
    assert "--allow-webhooks-to" in error and "secret-path" not in error
    assert receiver.received == []


def test_https_reaches_only_a_receiver_that_the_system_trusts(deployed, secure_receiver, tutti):
    deployed.put("/webhooks/ci", {"url": secure_receiver.url + "/secret-path"})
    deployed.run("shop", "install")
    error = wait_for(lambda: deliveries(deployed, "ci")[0]["error"])
    assert "certificate" in error and "secret-path" not in error
    assert secure_receiver.received == []
    deployed.stop()

    # In a mount namespace of its own, where the system's authorities are that certificate.
    trust = 'mount --bind cert.pem /etc/ssl/certs/ca-certificates.crt && exec "$@"'
    trusting = ["unshare", "--map-root-user", "--mount", "sh", "-c", trust, "sh"]
    if tutti.spawn([*trusting, "true"]).wait().status != 0:
        pytest.skip("there are no user namespaces, or the authorities are not where Debian's are")
    deployed.start(within=trusting)
    wait_for(lambda: deliveries(deployed, "ci", state="delivered"))
    assert [path for path, _, _ in secure_receiver.received] == ["/secret-path"]


def test_webhooks_are_edited_and_mistakes_are_named(daemon, receiver):
    for field, value in [
        ("url", None),
        ("url", "file:///x"),
        ("url", receiver.url + "/a\r\nb"),
        ("secret", "whsec_c2hvcnQ="),
        ("statuses", ["done"]),
        ("statuses", 7),
    ]:
        refusal = daemon.put("/webhooks/ci", {"url": receiver.url, field: value}, expect=400)
        assert f"'{field}'" in refusal["message"]
    daemon.put("/webhooks/ci", {"url": receiver.url, "workflow_id": "heal"})
    daemon.put("/webhooks/ci", {"url": receiver.url}, expect=409)
    daemon.patch("/webhooks/ci", {"statuses": ["failed"]})
    webhook = daemon.get("/webhooks/ci")
    assert (webhook["statuses"], webhook["workflow_id"]) == (["failed"], "heal")
    daemon.delete("/webhooks/ci", expect=204)
    daemon.get("/webhooks/ci/deliveries", expect=404)
