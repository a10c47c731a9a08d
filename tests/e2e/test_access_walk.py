"""Every route of the router, called by those who may not have what it gives."""

import http.client
import json
import re
from urllib.parse import urlencode, urlsplit

import pytest
from support.rest import Reply
from support.users import member
from support.waiting import PATIENCE

# Everything of the first tenant has this id, and holds a mark that no request sends.
NAME = "ours"
MARK = "zq-mark"
BLUEPRINT = f"""
    description: {MARK}
    labels: {{{MARK}: {{values: [{MARK}]}}}}
    blueprint_labels: {{{MARK}: {{values: [{MARK}]}}}}
    node_types: {{{MARK}: {{derived_from: cloudify.nodes.Root}}}}
    node_templates:
      part:
        type: {MARK}
        interfaces: {{cloudify.interfaces.lifecycle: {{create: create.sh}}}}
    outputs: {{word: {{value: {MARK}}}}}
    capabilities: {{word: {{value: {MARK}}}}}
"""
# One body has what any route needs, so that none refuses it for its form alone.
BODY = {
    "deployment_id": NAME,
    "deployment_group_id": NAME,
    "deployment_ids": [NAME],
    "blueprint_id": NAME,
    "workflow_id": "install",
    "action": "kill",
    "value": "changed",
    "update_if_exists": True,
    "version": 99,
    "state": "changed",
    "description": "changed",
    "labels": [],
    "since": "2999-01-01T00:00:00Z",
    "count": 1,
    "payload": {"a": {"get_secret": NAME}, "b": {"get_capability": [NAME, "word"]}},
    "filter_rules": [],
    "tenant_name": "default_tenant",
    "username": "admin",
    "role": "manager",
}
PUBLIC = {"POST /session", "GET /snapshot-status"}


class World:
    """A daemon whose first tenant has one of everything."""

    def __init__(self, daemon, main_file, visibility="tenant"):
        self.daemon = daemon
        seen = {"visibility": visibility}
        daemon.upload(NAME, main_file)
        daemon.put(f"/deployments/{NAME}", {"blueprint_id": NAME} | seen)
        daemon.put(f"/secrets/{NAME}", {"value": f"{MARK}-value"} | seen)
        execution = daemon.run(NAME, "install")["id"]
        update = daemon.post(f"/deployment-updates/{NAME}/update/initiate")
        daemon.finished(update["execution_id"])
        group = {"deployment_ids": [NAME], "description": MARK}
        daemon.put(f"/deployment-groups/{NAME}", group | seen)
        run = {"deployment_group_id": NAME, "workflow_id": "check_status"}
        run = daemon.post("/execution-groups", run)
        for one in daemon.items("/executions", deployment_id=NAME):
            daemon.finished(one)
        schedule = {"workflow_id": "install", "since": "2999-01-01T00:00:00Z", "count": 1}
        daemon.put(f"/execution-schedules/{NAME}", schedule, deployment_id=NAME)
        rule = {"key": MARK, "values": [MARK], "operator": "any_of", "type": "label"}
        daemon.put(f"/filters/deployments/{NAME}", {"filter_rules": [rule]} | seen)
        daemon.put(f"/sites/{NAME}", seen)
        daemon.put(f"/webhooks/{NAME}", {"url": daemon.url, "workflow_id": MARK}, expect=201)
        self.ids = {
            "execution-groups": run["id"],
            "executions": execution,
            "deployment-updates": update["id"],
            "node-instances": daemon.items("/node-instances")[0]["id"],
            "operations": daemon.items("/operations", execution_id=execution)[0]["id"],
            "tokens": daemon.post("/tokens", {"description": MARK})["id"],
            "tenants": "default_tenant",
            "users": "admin",
        }
        paths = daemon.get("/openapi.json")["paths"]
        self.routes = [f"{method.upper()} {path}" for path in paths for method in paths[path]]
        assert len(self.routes) > 60

    def target(self, route):
        path = route.split()[1]
        name = NAME if path.endswith("/initiate") else self.ids.get(path.split("/")[1], NAME)
        return re.sub(r"{\w+}", name, path)

    def call(self, headers, route, **query):
        """The reply, or the first piece of a stream."""
        connection = http.client.HTTPConnection(urlsplit(self.daemon.url).netloc, timeout=PATIENCE)
        method = route.split()[0]
        body = None if method == "GET" else json.dumps(BODY)
        try:
            target = f"/api/v3.1{self.target(route)}?{urlencode(query)}"
            connection.request(method, target, body, headers)
            reply = connection.getresponse()
            is_stream = reply.headers.get_content_type() == "text/event-stream"
            return Reply(reply.status, reply.headers, reply.read1() if is_stream else reply.read())
        finally:
            connection.close()

    def walk(self, api):
        """Each route's replies: asked plainly, and in the ways that name what is ours."""
        everywhere = {"_all_tenants": "true", "_get_data": "true"}
        queries = [
            {},
            everywhere | {"_evaluate_functions": "true", "force": "true"},
            everywhere | {"deployment_id": NAME},
            everywhere | {"execution_id": self.ids["executions"]},
            everywhere | {"_target_field": "node_id", "_last_event_id": "0-0"},
        ]
        for route in self.routes:
            for query in queries:
                yield route, self.call(api.headers, route, **query)

    def snapshot(self):
        lists = [route for route in self.routes if re.fullmatch(r"GET /[\w/-]+s", route)]
        changing = {"GET /users", "GET /tokens", "GET /metrics", "GET /managers"}
        return {
            route: self.call(self.daemon.headers, route).body
            for route in lists
            if route not in changing
        }


@pytest.fixture
def main_file(blueprint):
    script = f"echo {MARK}; ctx instance runtime-properties a {MARK}"
    return blueprint(BLUEPRINT, {"create.sh": script})


@pytest.fixture
def world(daemon, main_file):
    return World(daemon, main_file)


def test_nobody_gets_nowhere(world):
    for route in set(world.routes) - PUBLIC:
        reply = world.call({"Content-Type": "application/json"}, route)
        assert reply.status == 401, route


def test_a_viewer_reads_and_changes_nothing(world):
    viewer = member(world.daemon, "vera", "viewer")
    before = world.snapshot()
    own = ("/session", "/tokens", "/searches", "/evaluate")
    marked = set()
    for route, reply in world.walk(viewer):
        method, path = route.split()
        assert reply.status < 500, route
        if method != "GET" and not path.startswith(own):
            assert reply.status == 403, route
        if MARK.encode() in reply.body:
            marked.add(route)
    assert {"GET /deployments/{id}", "GET /events", "GET /secrets/{id}", "GET /stream"} <= marked
    assert world.snapshot() == before
    assert world.daemon.items("/audit", creator_name="vera") == []


def test_a_stranger_who_names_our_tenant_is_refused(world):
    stranger = member(world.daemon, "sam", "manager", "other")
    stranger.headers["Tenant"] = "default_tenant"
    before = world.snapshot()
    for route, reply in world.walk(stranger):
        assert reply.status < 500 and MARK.encode() not in reply.body, route
        assert reply.status >= 400 or route.startswith("GET ") or route == "DELETE /session", route
    assert world.snapshot() == before


def test_another_tenant_sees_and_changes_nothing_of_ours(world):
    stranger = member(world.daemon, "sam", "manager", "other")
    before = world.snapshot()
    for route, reply in world.walk(stranger):
        assert reply.status < 500, route
        assert MARK.encode() not in reply.body, route
        assert b'"tenant_name":"default_tenant"' not in reply.body, route
    assert world.snapshot() == before
    assert MARK.encode() in before["GET /deployments"]


def test_another_tenant_changes_nothing_that_is_global(daemon, main_file):
    world = World(daemon, main_file, "global")
    daemon.patch(f"/blueprints/{NAME}/set-visibility", {"visibility": "global"})
    stranger = member(daemon, "sam", "manager", "other")
    before = world.snapshot()
    marked = {route for route, reply in world.walk(stranger) if MARK.encode() in reply.body}
    assert {"GET /blueprints/{id}", "GET /deployments/{id}/capabilities"} <= marked
    assert world.snapshot() == before


def test_a_colleague_sees_and_changes_nothing_private(daemon, main_file):
    world = World(daemon, main_file, "private")
    colleague = member(daemon, "olga", "operations")
    before = world.snapshot()
    for route, reply in world.walk(colleague):
        assert reply.status < 500, route
        if "/blueprints" not in route:  # which is the tenant's
            assert MARK.encode() not in reply.body, route
    after = world.snapshot()
    for route in ["GET /deployments", "GET /executions", "GET /node-instances", "GET /secrets"]:
        assert after[route] == before[route]
