"""Users, roles, sessions, and the commands that administer them."""

import pytest
from support.daemon import PASSWORD as ADMIN_PASSWORD
from support.users import PASSWORD, as_user, member
from support.waiting import wait_for

NOBODY = {"Authorization": None}
EMPTY = "node_templates: {a: {type: cloudify.nodes.Root}}"


def with_token(value):
    return NOBODY | {"Authentication-Token": value}


def log_in(daemon, name="admin", password=ADMIN_PASSWORD):
    """The session, and the headers of a browser that has it."""
    body = {"username": name, "password": password}
    reply = daemon.request("POST", "/session", body, headers=NOBODY)
    assert reply.status == 200
    return reply, NOBODY | {"Cookie": "a=b; " + reply.headers["Set-Cookie"].split(";")[0]}


def test_each_role_may_do_more_than_the_last(daemon, blueprint):
    main = blueprint(EMPTY)
    daemon.upload("base", main)
    for allowed, role in enumerate(["viewer", "operations", "user", "manager"]):
        api = member(daemon, role, role)
        api.get("/blueprints/base")
        api.put(f"/deployments/{role}", {"blueprint_id": "base"}, expect=201 if allowed else 403)
        api.upload(role, main, expect=201 if allowed >= 2 else 403)
        change = {"tenant_name": "default_tenant", "username": "viewer", "role": "viewer"}
        api.patch("/tenants/users", change, expect=200 if allowed >= 3 else 403)
        assert "sys_admin" in api.post("/tenants/more", expect=403)["message"]
        api.post(f"/users/{role}", {"role": "sys_admin"}, expect=403)
        api.post("/users/admin", {"password": "taken-over"}, expect=403)
        api.post("/tokens", {"username": "admin"}, expect=403)
        api.get("/audit", expect=403)


def test_a_change_counts_from_the_next_request(daemon):
    ann = member(daemon, "ann", "user")
    token = with_token(ann.post("/tokens")["value"])
    _, cookie = log_in(daemon, "ann", PASSWORD)

    def statuses():
        return [ann.request("GET", "/secrets", headers=h).status for h in [{}, token, cookie]]

    membership = {"tenant_name": "default_tenant", "username": "ann", "role": "viewer"}
    assert statuses() == [200, 200, 200]
    daemon.delete("/tenants/users", membership, expect=204)
    assert statuses() == [403, 403, 403]
    daemon.put("/tenants/users", membership)
    assert statuses() == [200, 200, 200]
    ann.put("/secrets/a", {"value": "b"}, expect=403)
    ann.post("/users/ann", {"password": "another one"})
    assert statuses() == [401, 200, 401]
    ann = as_user(daemon, "ann", password="another one")
    daemon.post("/users/active/ann", {"action": "deactivate"})
    assert statuses() == [401, 401, 401]
    daemon.post("/users/active/ann", {"action": "activate"})
    assert statuses() == [200, 200, 401]
    assert daemon.items("/tokens", username="ann")[0]["last_used"]
    daemon.delete("/users/ann", expect=204)
    assert statuses() == [401, 401, 401]


def test_guessing_is_slowed_but_a_stale_client_locks_nobody_out(daemon):
    ann = member(daemon, "ann", "viewer")
    token = with_token(ann.post("/tokens")["value"])
    for _ in range(7):
        as_user(daemon, "ann", password="outdated").get("/status", expect=401)
    ann.get("/status")

    guesses = (as_user(daemon, "ann", password=f"guess {number}") for number in range(1000))

    def right_one_is_refused():
        next(guesses).get("/status", expect=401)
        return "too many" in ann.request("GET", "/status").json().get("message", "")

    wait_for(right_one_is_refused, "the lock")
    ann.get("/status", headers=token)
    assert daemon.post("/users/unlock/ann")["is_locked"] is False
    ann.get("/status")


def test_a_session_needs_its_csrf_token_and_outlives_a_restart(daemon):
    member(daemon, "ann", "operations", "sales")
    reply, cookie = log_in(daemon, "ann", PASSWORD)
    cookie["Tenant"] = None
    assert {"HttpOnly", "SameSite=Strict"} <= set(reply.headers["Set-Cookie"].split("; "))
    session = reply.json()
    assert list(session["tenants"]) == ["sales"]
    permissions = session["tenants"]["sales"]["permissions"]
    assert "deployments:write" in permissions and "blueprints:write" not in permissions

    daemon.restart()
    assert daemon.get("/session", headers=cookie) == session
    for sent in [None, "", log_in(daemon)[0].json()["csrf_token"]]:
        forged = cookie | {"X-CSRF-Token": sent}
        daemon.put("/secrets/a", {"value": "b"}, expect=403, headers=forged)
    cookie["X-CSRF-Token"] = session["csrf_token"]
    assert daemon.put("/secrets/a", {"value": "b"}, headers=cookie)["tenant_name"] == "sales"
    daemon.delete("/session", expect=204, headers=cookie)
    assert "WWW-Authenticate" in daemon.request("GET", "/session", headers=cookie).headers
    reply = daemon.request("GET", "/session", headers=cookie | {"X-Requested-With": "fetch"})
    assert reply.status == 401 and "WWW-Authenticate" not in reply.headers
    daemon.post("/session", {"username": "ann", "password": "wrong"}, expect=401, headers=NOBODY)


def test_a_form_cannot_use_the_password_that_a_browser_remembers(daemon):
    form = {"Origin": "https://example.org", "Content-Type": "text/plain", "Tenant": None}
    daemon.post("/maintenance/activate", expect=403, headers=form)


@pytest.mark.parametrize(
    "method, path, body, status, said",
    [
        ("PUT", "/users", {"username": "a:b", "password": PASSWORD}, 400, "'username'"),
        ("PUT", "/users", {"username": "bob", "password": "abc"}, 400, "5 to 256"),
        ("PUT", "/users", {"username": "bob", "password": PASSWORD, "role": "user"}, 400, "tenant"),
        ("PUT", "/users", {"username": "ann", "password": PASSWORD}, 409, "exists"),
        ("POST", "/users/admin", {"role": "default"}, 400, "demote"),
        ("POST", "/users/active/admin", {"action": "deactivate"}, 400, "deactivate"),
        ("DELETE", "/users/admin", None, 400, "delete"),
        ("DELETE", "/users/ann", None, 400, "still has secrets"),
        ("DELETE", "/tenants/sales", None, 400, "still has secrets"),
        ("DELETE", "/tenants/default_tenant", None, 400, "cannot be deleted"),
        ("PUT", "/tenants/users", {"tenant_name": "sales", "username": "ann"}, 409, "already"),
        ("PATCH", "/tenants/users", {"tenant_name": "sales", "username": "x"}, 404, "not found"),
    ],
)
def test_refusals_name_their_cause(daemon, method, path, body, status, said):
    member(daemon, "ann", "user", "sales").put("/secrets/hers", {"value": "x"})
    assert said in daemon.call(method, path, body, expect=status)["message"]


def test_the_first_day(client):
    client("tenants", "create", "sales")
    client("users", "create", "ann@example.org", stdin=PASSWORD + "\n")
    client("users", "grant", "ann@example.org", "viewer", "-t", "sales")
    client("users", "grant", "ann@example.org", "user", "-t", "sales")
    assert "sales (user)" in client("users", "list").stdout
    assert "ann@example.org (user)" in client("tenants", "list").stdout

    token = client("tokens", "create", "--user", "ann@example.org", "--days", "1").stdout.strip()
    client("secrets", "set", "a", "b", env={"TUTTI_TOKEN": token, "TUTTI_TENANT": "sales"})
    assert client.json("secrets", "list") == []
    client("secrets", "delete", "a", env={"TUTTI_TENANT": "sales"})

    assert token.split("-")[1] in client("tokens", "list").stdout
    client("tokens", "delete", token.split("-")[1])
    client("users", "deactivate", "ann@example.org")
    assert "deactivated" in client("users", "list").stdout
    client("users", "revoke", "ann@example.org", "-t", "sales")
    client("tenants", "delete", "sales")
    client("users", "delete", "ann@example.org")


def test_a_lost_password_is_reset_on_the_host(tutti, serve):
    tutti("users", "password", "admin", stdin="before any start")
    daemon = serve()
    as_user(daemon, "admin", password="before any start").get("/status")
    tutti("users", "password", "admin", stdin="while it runs")
    old = as_user(daemon, "admin", password="before any start")
    wait_for(lambda: old.request("GET", "/status").status == 401, "the old one to be refused")
    as_user(daemon, "admin", password="while it runs").get("/status")
