"""Who may use the daemon, and where it goes on their word."""

import stat
import threading
from datetime import datetime, timedelta, timezone
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from support.daemon import PASSWORD
from support.rest import basic, pack
from support.waiting import wait_for

NOBODY = {"Authorization": None}


@pytest.fixture
def files(tmp_path):
    """The URL under which tmp_path is served."""
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


def test_only_health_needs_no_credentials(daemon):
    assert daemon.request("GET", "/healthz", prefix="", headers=NOBODY).status == 200
    assert daemon.get("/ok", headers=NOBODY) == "OK"
    daemon.get("/status")  # a remembered password must let no other in
    for authorization in [
        None,
        basic("admin", PASSWORD + "x"),
        basic("admin", ""),
        basic("other", PASSWORD),
        basic("", ""),
        "Basic !!!",
        "Basic",
        "Bearer ctok-a-b",
    ]:
        headers = {"Authorization": authorization}
        for method, path in [("GET", "/status"), ("GET", "/nowhere"), ("POST", "/tokens")]:
            refusal = daemon.call(method, path, expect=401, headers=headers)
            assert refusal["message"].startswith("User unauthorized")
    daemon.put("/blueprints/big", bytes(1 << 20), expect=401, headers=NOBODY)


def test_the_tenant_must_exist(daemon):
    daemon.get("/deployments", headers={"Tenant": None})
    refusal = daemon.get("/deployments", expect=403, headers={"Tenant": "other"})
    assert "'other'" in refusal["message"]


def test_a_token_works_until_it_is_deleted(daemon):
    token = daemon.post("/tokens", {"description": "ci", "expiration_date": "2999-01-01"})
    value = token["value"]
    headers = NOBODY | {"Authentication-Token": value}
    (listed,) = daemon.items("/tokens", headers=headers)
    assert listed["description"] == "ci" and value[-40:] not in str(listed)
    daemon.get("/status", headers={"Authorization": f"Bearer {value}"})
    daemon.get("/status", expect=401, headers=NOBODY | {"Authentication-Token": value[:-1] + "!"})
    daemon.delete(f"/tokens/{token['id']}", expect=204)
    daemon.get("/status", expect=401, headers=headers)


def test_a_token_expires(daemon):
    def issue():
        soon = datetime.now(timezone.utc) + timedelta(seconds=1)
        reply = daemon.request("POST", "/tokens", {"expiration_date": f"{soon:%F %T.%f}"})
        return reply.json().get("value")

    headers = NOBODY | {"Authentication-Token": wait_for(issue, "a token")}
    wait_for(lambda: daemon.request("GET", "/status", headers=headers).status == 401, "its end")


def test_the_first_password_is_random_and_private(serve, tutti):
    daemon = serve(env={"TUTTI_ADMIN_PASSWORD": ""})
    file = tutti.data / "admin-password"
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert str(file) in daemon.process.stdout + daemon.process.stderr
    daemon.stop()

    daemon = serve()  # the store has its user now, so the variable is not read
    daemon.get("/status", expect=401)
    daemon.get("/status", headers={"Authorization": basic("admin", file.read_text().strip())})


def test_urls_lead_to_private_addresses_only_if_allowed(daemon, serve, blueprint, files, tmp_path):
    (tmp_path / "types.yaml").write_text("node_types: {Thing: {}}")
    main = blueprint(
        f"""
        tosca_definitions_version: cloudify_dsl_1_5
        imports: ["{files}/types.yaml"]
        node_templates: {{thing: {{type: Thing}}}}
        """
    )
    (tmp_path / "archive.tgz").write_bytes(pack(main.parent))
    assert "private" in daemon.upload("a", main, expect=400)["message"]
    url = f"{files}/archive.tgz"
    refusal = daemon.put("/blueprints/a", expect=400, blueprint_archive_url=url)
    assert "private" in refusal["message"]
    daemon.stop()

    daemon = serve("--allow-imports-from", "127.0.0.1")
    uploaded = daemon.put("/blueprints/a", expect=201, blueprint_archive_url=url, _include="id,x")
    assert uploaded == {"id": "a"}
