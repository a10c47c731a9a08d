"""What blueprints and their functions can reach, across tenants and between colleagues."""

import pytest
from support.users import member

PROVIDER = "capabilities: {word: {value: {get_secret: word}}}\nnode_templates: {}"
SCRIPTED = """
    node_templates:
      a:
        type: cloudify.nodes.Root
        interfaces:
          cloudify.interfaces.lifecycle:
            create: {implementation: create.sh, inputs: {word: {get_secret: word}}}
"""
SCRIPT = {"create.sh": 'ctx instance runtime-properties length "${#word}"'}
# The name is known only when the output is read, which no check at deploy can catch.
ASKER = """
    inputs: {call: {}}
    node_templates: {}
    outputs: {got: {value: {get_input: call}}}
"""
USER_OF = """
    node_templates:
      other:
        type: cloudify.nodes.%s
        properties: {resource_config: {deployment: {id: provider%s}}}
"""


@pytest.fixture
def sam(daemon):
    return member(daemon, "sam", "manager", "other")


def make_global(daemon, path, expect=200):
    return daemon.patch(f"{path}/set-visibility", {"visibility": "global"}, expect=expect)


def evaluated(api, blueprint, call, visibility="tenant"):
    api.upload("asker", blueprint(ASKER, folder="asker"))
    body = {"blueprint_id": "asker", "inputs": {"call": call}, "visibility": visibility}
    api.put("/deployments/asker", body)
    got = api.get("/deployments/asker/outputs")["outputs"]["got"]
    api.delete("/deployments/asker")
    api.delete("/blueprints/asker")
    return got


def test_names_are_each_tenants_own(daemon, sam):
    daemon.put("/secrets/word", {"value": "ours"})
    sam.put("/secrets/word", {"value": "theirs"})
    assert sam.get("/secrets/word")["value"] == "theirs"
    assert daemon.get("/secrets/word", _all_tenants=True)["value"] == "ours"
    assert len(daemon.items("/secrets")) == 1
    assert len(daemon.items("/secrets", _all_tenants=True)) == 2
    assert "another tenant" in make_global(daemon, "/secrets/word", 409)["message"]
    assert "sys_admin" in make_global(sam, "/secrets/word", 403)["message"]

    daemon.put("/secrets/mine", {"value": "x", "visibility": "private"})
    membership = {"tenant_name": "default_tenant", "username": "sam", "role": "user"}
    daemon.put("/tenants/users", membership)
    listed = sam.items("/secrets", _all_tenants=True)
    assert [secret["key"] for secret in listed] == ["word", "word"]


def test_a_global_blueprint_runs_with_its_users_secrets(daemon, sam, blueprint):
    daemon.put("/secrets/word", {"value": "ours"})
    daemon.upload("shared", blueprint(SCRIPTED, SCRIPT))
    sam.put("/deployments/his", {"blueprint_id": "shared"}, expect=404)
    make_global(daemon, "/blueprints/shared")
    refusal = sam.put("/deployments/his", {"blueprint_id": "shared"}, expect=400)
    assert refusal["error_code"] == "unknown_deployment_secret_error"

    sam.put("/secrets/word", {"value": "theirs"})
    sam.put("/deployments/his", {"blueprint_id": "shared"}, expect=201)
    sam.run("his", "install")
    assert sam.items("/node-instances")[0]["runtime_properties"] == {"length": "6"}
    assert daemon.items("/deployments") == []
    assert "global" in sam.delete("/blueprints/shared", expect=403)["message"]
    assert "global" in sam.upload("shared", blueprint(SCRIPTED, SCRIPT), expect=409)["message"]
    message = daemon.delete("/blueprints/shared", expect=400)["message"]
    assert "other tenants" in message and "his" not in message


def test_an_import_finds_only_what_is_global(daemon, sam, blueprint):
    daemon.upload("types", blueprint("node_types: {Thing: {}}\nnode_templates: {}"))
    importer = blueprint(
        """
        tosca_definitions_version: cloudify_dsl_1_5
        imports: ["ns--blueprint:types"]
        node_templates: {a: {type: ns--Thing}}
        """,
        folder="importer",
    )
    sam.upload("his", importer, expect=400)
    daemon.upload("ours", importer)
    assert "'types'" in make_global(daemon, "/blueprints/ours", 400)["message"]
    make_global(daemon, "/blueprints/types")
    sam.upload("his", importer)
    daemon.delete("/blueprints/ours")
    daemon.delete("/blueprints/types", expect=405)


def test_functions_cross_tenants_only_to_what_is_global(daemon, sam, blueprint):
    daemon.put("/secrets/word", {"value": "ours"})
    daemon.put("/secrets/open", {"value": "for all", "visibility": "global"})
    daemon.deploy("provider", blueprint(PROVIDER))
    sam.put("/secrets/name", {"value": "word"})
    capability = {"get_capability": ["provider", "word"]}
    assert "not found" in evaluated(sam, blueprint, {"get_secret": {"get_secret": "name"}})
    assert "not found" in evaluated(sam, blueprint, capability)
    assert evaluated(sam, blueprint, {"get_secret": "open"}) == "for all"

    make_global(daemon, "/deployments/provider")
    assert evaluated(sam, blueprint, capability) == "ours"
    sam.execute("provider", "install", expect=403)
    sam.deploy("asker", blueprint(ASKER, folder="asker"), {"call": capability})
    assert "another tenant" in daemon.delete("/deployments/provider", expect=400)["message"]


def test_functions_do_not_reach_a_colleagues_private_things(daemon, blueprint):
    ann, bob = member(daemon, "ann", "user"), member(daemon, "bob", "user")
    ann.put("/secrets/word", {"value": "hers", "visibility": "private"})
    ann.put("/secrets/name", {"value": "word"})
    ann.upload("provider", blueprint(PROVIDER))
    ann.put("/deployments/provider", {"blueprint_id": "provider", "visibility": "private"})
    for call in [{"get_secret": {"get_secret": "name"}}, {"get_capability": ["provider", "word"]}]:
        assert "not found" in evaluated(bob, blueprint, call, "private")
        assert "not found" in evaluated(ann, blueprint, call)
        assert evaluated(ann, blueprint, call, "private") == "hers"

    ann.deploy("scripted", blueprint(SCRIPTED, SCRIPT))
    assert "not found" in bob.run("scripted", "install", "failed")["error"]
    bob.patch("/deployments/scripted", {"creator": "admin"}, expect=403)
    bob.put("/secrets/word", {"value": "his", "update_if_exists": True}, expect=409)
    assert daemon.get("/secrets/word")["value"] == "hers"


@pytest.mark.parametrize(
    "kind", [("Component", ", external_resource: true"), ("SharedResource", "")]
)
def test_composition_has_the_reach_of_whoever_runs_it(daemon, sam, blueprint, kind):
    daemon.upload("provider", blueprint("node_templates: {}"))
    daemon.put("/deployments/provider", {"blueprint_id": "provider", "visibility": "private"})
    for api in [sam, member(daemon, "bob", "user")]:
        api.deploy("user", blueprint(USER_OF % kind, folder="user"))
        assert "'provider' was not found" in api.run("user", "install", "failed")["error"]


def test_a_private_deployments_history_follows_its_owner(daemon, shop):
    ann, bob = member(daemon, "ann", "user"), member(daemon, "bob", "user")
    daemon.upload("shop", shop.path)
    body = {"blueprint_id": "shop", "inputs": {"marks": str(shop.marks)}, "visibility": "private"}
    ann.put("/deployments/shop", body)
    by_admin = daemon.run("shop", "install")["id"]
    shop.fail("app.delete")
    by_ann = ann.run("shop", "uninstall", "failed")["id"]

    def seen(api):
        lists = [api.items(path) for path in ("/executions", "/events", "/operations")]
        found = [api.request("GET", f"/executions/{name}").status for name in (by_admin, by_ann)]
        return [{item.get("execution_id", item.get("id")) for item in one} for one in lists], found

    both = {by_admin, by_ann}
    for owner, other, name in ((ann, bob, "ann"), (bob, ann, "bob")):
        daemon.patch("/deployments/shop", {"creator": name})
        lists, found = seen(owner)
        assert all(one >= both for one in lists) and found == [200, 200]
        lists, found = seen(other)
        assert not any(one & both for one in lists) and found == [404, 404]
    ann.post(f"/executions/{by_ann}", {"action": "resume"}, expect=404)
    assert bob.get(f"/executions/{by_ann}")["created_by"] == "ann"


def test_a_sys_admin_cleans_the_executions_of_all_tenants(daemon, sam, blueprint):
    for api in (daemon, sam):
        api.deploy("d", blueprint("node_templates: {}"))
        for _ in range(3):
            api.run("d", "install")
    query = {"_all_tenants": True, "workflow_id": "install"}
    sam.delete("/executions", {"keep_last": 2}, expect=403, **query)
    assert daemon.delete("/executions", {"keep_last": 2}, **query)["items"] == [{"count": 2}]
    assert [len(api.items("/executions", workflow_id="install")) for api in (daemon, sam)] == [2, 2]


def test_a_user_whose_schedule_would_stop_is_not_deleted(daemon, blueprint):
    daemon.deploy("d", blueprint("node_templates: {}"))
    schedule = {"workflow_id": "heal", "since": "2400-01-01", "recurrence": "1d"}
    member(daemon, "ann", "user").put("/execution-schedules/s", schedule, deployment_id="d")
    assert "still has schedules" in daemon.delete("/users/ann", expect=400)["message"]
    daemon.delete("/execution-schedules/s", deployment_id="d")
    daemon.delete("/users/ann")
