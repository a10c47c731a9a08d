"""A client's mistake is a 4xx that names it, and changes nothing."""

import pytest
from support.rest import pack

SIMPLE = """
    inputs: {port: {type: integer}}
    node_templates: {web: {type: cloudify.nodes.WebServer, properties: {port: {get_input: port}}}}
    workflows: {custom: custom.py}
"""
CREATE = {"blueprint_id": "shop", "inputs": {"port": 1}}
INSTALL = {"deployment_id": "shop", "workflow_id": "install"}
UPDATE = "/deployment-updates/shop/update/initiate"
LISTS = (
    "blueprints deployments executions nodes node-instances events operations secrets tokens "
    "deployment-updates"
).split()

# Method and path, body, status, and what the message must hold.
MISTAKES = [
    ("PUT /blueprints/new", b"", 400, "archive"),
    ("PUT /blueprints/new", b"plain text", 400, "zip, tar"),
    ("PUT /blueprints/shop", b"x", 409, "'shop'"),
    ("PUT /blueprints/..%2Fup", b"x", 400, "blueprint id"),
    ("PUT /blueprints/new?visibility=all", b"x", 400, "'visibility'"),
    ("DELETE /blueprints/shop?force=maybe", None, 400, "'force'"),
    ("DELETE /blueprints/other", None, 404, "not found"),
    ("PUT /deployments/new", b"{", 400, "body"),
    ("PUT /deployments/new", [], 400, "object"),
    ("PUT /deployments/new", {}, 400, "'blueprint_id'"),
    ("PUT /deployments/new", {"blueprint_id": "other"}, 404, "'other'"),
    ("PUT /deployments/new", {"blueprint_id": "shop"}, 400, "port"),
    ("PUT /deployments/new", CREATE | {"inputs": {"port": "x"}}, 400, "port"),
    ("PUT /deployments/new", CREATE | {"inputs": {"port": 1, "prot": 1}}, 400, "prot"),
    ("PUT /deployments/new", CREATE | {"labels": [{"csys-x": "y"}]}, 400, "csys-x"),
    ("PUT /deployments/new", CREATE | {"labels": [{"csys-obj-parent": "y"}]}, 404, "parent"),
    ("PUT /deployments/new", CREATE | {"display_name": "a\nb"}, 400, "'display_name'"),
    ("PUT /deployments/a%20b", CREATE, 400, "deployment id"),
    ("PUT /deployments/shop", CREATE, 409, "'shop'"),
    ("POST /executions", INSTALL | {"workflow_id": "instal"}, 400, "did you mean 'install'"),
    ("POST /executions", INSTALL | {"workflow_id": "custom"}, 400, "'custom' cannot run"),
    ("POST /executions", INSTALL | {"parameters": {"extra": 1}}, 400, "extra"),
    ("POST /executions", INSTALL | {"concurrency": 0}, 400, "'concurrency'"),
    ("POST /executions", INSTALL | {"task_retry_interval": -1}, 400, "'task_retry_interval'"),
    ("POST /executions/x", {"action": "cancel"}, 404, "not found"),
    ("GET /executions/x?_wait=nan", None, 400, "'_wait'"),
    ("GET /events?_after=1", None, 400, "'execution_id'"),
    ("GET /events?_range=timestamp,soon,", None, 400, "soon"),
    (f"POST {UPDATE}", {"inputs": {"port": "x"}}, 400, "port"),
    (f"POST {UPDATE}", {"workflow_id": "custom"}, 400, "'workflow_id'"),
    ("GET /deployment-updates/x", None, 404, "not found"),
    ("PUT /secrets/a", {"value": ""}, 400, "'value'"),
    ("POST /tokens", {"expiration_date": "2001-01-01"}, 400, "'expiration_date'"),
    ("POST /status", None, 405, "GET"),
] + [
    (f"GET /{name}?{query}", None, 400, word)
    for name in LISTS
    for query, word in [
        ("_include=nope", "nope"),
        ("_sort=nope", "nope"),
        ("nope=1", "nope"),
        ("_size=-1", "'_size'"),
        ("_offset=99999999999999999999", "'_offset'"),
        ("_range=id", "'_range'"),
    ]
]


@pytest.fixture
def shop(daemon, blueprint):
    main = blueprint(SIMPLE, {"custom.py": ""})
    daemon.deploy("shop", main, {"port": 1})
    return main


def test_each_mistake_is_named(daemon, shop):
    before = [daemon.items(f"/{name}") for name in LISTS]
    for request, body, status, word in MISTAKES:
        refusal = daemon.call(*request.split(), body, expect=status)
        assert word in refusal["message"] and refusal["error_code"], request
    assert [daemon.items(f"/{name}") for name in LISTS] == before


def test_a_field_of_any_type_is_never_the_servers_fault(daemon, shop):
    instance = daemon.items("/node-instances")[0]["id"]
    settings = " task_retries task_retry_interval subgraph_retries concurrency wait_after_fail"
    for request, body, names in [
        ("PUT /deployments/new", CREATE, "blueprint_id inputs labels display_name visibility"),
        ("POST /executions", INSTALL, "deployment_id workflow_id parameters queue" + settings),
        (f"POST {UPDATE}", {"preview": True}, "blueprint_id inputs reinstall_list skip_heal"),
        (f"PATCH /node-instances/{instance}", {"version": 99}, "version state system_properties"),
        ("PUT /secrets/a", {"value": "x"}, "value visibility is_hidden_value"),
        ("POST /tokens", {}, "description expiration_date"),
    ]:
        for name in names.split():
            for value in [True, -5, 1e300, 2**70, "", "\0", [[]], [{"a": 1}], {"status": [1]}]:
                reply = daemon.request(*request.split(), body | {name: value})
                assert reply.status < 500, (request, name, value, reply.body)
                daemon.request("DELETE", "/deployments/new")


def test_a_broken_blueprint_leaves_nothing(daemon, blueprint, tutti):
    main = blueprint("node_templates: {web: {type: cloudify.nodes.Comptue}}")
    refusal = daemon.upload("web", main, expect=400)
    assert refusal["error_code"] == "invalid_blueprint_error"
    assert refusal["message"].startswith("blueprint.yaml:3:30: error: ")
    (diagnostic,) = refusal["diagnostics"]
    assert "cloudify.nodes.Compute" in diagnostic["hint"]
    assert daemon.items("/blueprints") == daemon.items("/executions") == []
    assert not list(tutti.data.glob("cache/blueprints/*/*"))


def test_an_upload_reads_no_file_outside_its_archive(daemon, blueprint):
    outside = blueprint("node_templates: {web: {type: cloudify.nodes.Root}}", folder="outside")
    main = blueprint(f"tosca_definitions_version: cloudify_dsl_1_5\nimports: ['{outside}']")
    daemon.upload("a", main, expect=400)
    daemon.put("/blueprints/a", pack(main.parent), expect=400, application_file_name=outside)
    assert daemon.items("/blueprints") == []


def test_a_cut_archive_is_refused(daemon, shop):
    archive = pack(shop.parent)
    refusal = daemon.put("/blueprints/cut", archive[: len(archive) // 2], expect=400)
    assert refusal["error_code"] == "invalid_blueprint_error"


def test_a_port_in_use_is_named(daemon, tutti, tmp_path):
    address = daemon.url.removeprefix("http://")
    result = tutti("serve", "--listen", address, "--data-dir", tmp_path / "other", status=1)
    assert f"cannot listen on {address}" in result.stderr


def test_an_update_without_an_executor_is_refused_before_it_removes_anything(
    daemon, shop, blueprint
):
    daemon.run("shop", "install")
    other = """
        plugins: {mine: {executor: central_deployment_agent, install: false}}
        node_templates:
          new:
            type: cloudify.nodes.Root
            interfaces: {cloudify.interfaces.lifecycle: {create: mine.tasks.create}}
    """
    assert daemon.upload("other", blueprint(other, folder="other"))["diagnostics"]
    refusal = daemon.post(UPDATE, {"blueprint_id": "other"}, expect=400)
    assert "'tasks.create', which node 'new'" in refusal["message"]
    assert [instance["state"] for instance in daemon.items("/node-instances")] == ["started"]
