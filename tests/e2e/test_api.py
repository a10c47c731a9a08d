"""The REST API as its clients use it."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor
from shutil import rmtree

import pytest
from support.rest import pack
from support.waiting import wait_for

SHOP = """
    description: A shop.
    inputs:
      port: {type: integer, default: 80, description: Where it listens.}
    labels:
      Tier: {values: [{concat: [web, "-", shop]}]}
    node_templates:
      db:
        type: cloudify.nodes.Root
        interfaces: {cloudify.interfaces.lifecycle: {create: create.sh}}
      web:
        type: cloudify.nodes.WebServer
        properties: {port: {get_input: port}}
        capabilities: {scalable: {properties: {default_instances: 2}}}
        relationships: [{type: cloudify.relationships.connected_to, target: db}]
    outputs:
      address: {description: The database., value: {get_attribute: [db, address]}}
    capabilities:
      port: {value: {get_property: [web, port]}}
"""
CREATE = "ctx instance runtime-properties address db:5432; ctx logger info made"


@pytest.fixture
def shop(blueprint):
    return blueprint(SHOP, {"create.sh": CREATE})


@pytest.fixture
def gate(daemon, blueprint, tmp_path):
    """Deploys "gated", whose create runs until the file that this returns exists."""
    opened = tmp_path / "opened"
    script = f"until [ -e {opened} ]; do sleep 0.02; done"
    daemon.deploy("gated", blueprint(SHOP, {"create.sh": script}))
    return opened


def running(daemon, execution):
    return wait_for(
        lambda: daemon.items("/operations", execution_id=execution["id"], state="started"),
        "an operation to run",
    )


def test_from_upload_to_deletion(daemon, shop, tutti):
    uploaded = daemon.upload("shop", shop)
    assert (uploaded["state"], uploaded["description"]) == ("uploaded", "A shop.")
    assert uploaded["upload_execution"]["status"] == "terminated"
    assert uploaded["plan"]["inputs"] == {
        "port": {"type": "integer", "default": 80, "description": "Where it listens."}
    }
    body = {"blueprint_id": "shop", "inputs": {"port": 81}, "labels": [{"team": "a"}]}
    created = daemon.put("/deployments/one", body | {"display_name": None}, expect=201)
    assert (created["inputs"], created["display_name"]) == ({"port": 81}, "one")
    assert {x["key"]: x["value"] for x in created["labels"]} == {"tier": "web-shop", "team": "a"}
    assert created["deployment_status"] == "requires_attention"
    available = {w["name"] for w in created["workflows"] if w["is_available"]}
    assert "install" in available and "uninstall" not in available

    install = daemon.run("one", "install")
    assert (install["status_display"], install["error"]) == ("completed", "")
    assert daemon.get("/deployments/one", _include="installation_status,deployment_status") == {
        "installation_status": "active",
        "deployment_status": "good",
    }
    assert daemon.get("/deployments/one/outputs")["outputs"] == {"address": "db:5432"}
    assert daemon.get("/deployments/one/capabilities")["capabilities"] == {"port": 81}
    (web,) = daemon.items("/nodes", deployment_id="one", id="web")
    assert (web["properties"]["port"], web["actual_number_of_instances"]) == (81, 2)
    db, first, _ = daemon.items("/node-instances", deployment_id="one", _sort="node_id")
    assert (db["state"], db["runtime_properties"]) == ("started", {"address": "db:5432"})
    (link,) = first["relationships"]
    assert (link["target_name"], link["target_id"]) == ("db", db["id"])

    refusal = daemon.delete("/deployments/one", expect=400)
    assert refusal["error_code"] == "dependent_exists_error"
    assert daemon.delete("/blueprints/shop", expect=400)["error_code"] == "dependent_exists_error"
    daemon.run("one", "uninstall")
    daemon.delete("/deployments/one", expect=204)
    assert "not found" in daemon.get("/deployments/one", expect=404)["message"]
    daemon.delete("/blueprints/shop", expect=204)
    assert not list(tutti.data.glob("cache/blueprints/*/*")) + list(tutti.data.glob("work/*"))


def test_what_cfy_asks_on_connecting(daemon):
    assert daemon.request("GET", "/api/version", prefix="").json()["edition"] == "community"
    assert daemon.get("/status")["status"] == "OK"
    assert daemon.get("/provider/context")["context"] == {}
    assert daemon.get("/maintenance")["status"] == "deactivated"
    (script,) = daemon.items("/plugins", name="script", _sort="uploaded_at")
    assert "script_runner.tasks.run" in script["implementations"]


def test_a_multipart_upload_comes_back_unchanged(daemon, shop):
    archive = pack(shop.rename(shop.with_name("my shop.yaml")).parent)
    parameters = {"application_file_name": "my%20shop.yaml", "labels": [{"key": "a", "value": "b"}]}
    body = b"".join(
        b'--cut\r\nContent-Disposition: form-data; name="%s"\r\n\r\n%s\r\n' % part
        for part in [(b"params", json.dumps(parameters).encode()), (b"blueprint_archive", archive)]
    )
    headers = {"Content-Type": "multipart/form-data; boundary=cut"}
    uploaded = daemon.put("/blueprints/shop", body + b"--cut--\r\n", expect=201, headers=headers)
    assert uploaded["main_file_name"] == "my shop.yaml"
    assert [label["value"] for label in uploaded["labels"]] == ["b"]
    assert uploaded["digest"] == hashlib.sha256(archive).hexdigest()
    reply = daemon.request("GET", "/blueprints/shop/archive")
    assert reply.body == archive
    assert reply.headers["Content-Disposition"] == "attachment; filename=shop.tar.gz"


def test_unpacked_files_are_only_a_cache(daemon, shop, tutti):
    daemon.deploy("shop", shop)
    rmtree(tutti.data / "cache")
    daemon.run("shop", "install")
    assert daemon.get("/deployments/shop/outputs")["outputs"] == {"address": "db:5432"}


def test_a_blueprint_imports_another(daemon, blueprint, shop):
    daemon.upload("shop", shop)
    daemon.deploy("mall", blueprint(
        """
        tosca_definitions_version: cloudify_dsl_1_5
        imports: [cloudify/types/types.yaml, "inner--blueprint:shop"]
        """,
        folder="mall",
    ))
    daemon.run("mall", "install")
    assert daemon.get("/deployments/mall/outputs")["outputs"] == {"inner--address": "db:5432"}
    assert daemon.delete("/blueprints/shop", expect=405)["error_code"] == "blueprint_in_use"


def test_lists_filter_sort_and_page(daemon, shop):
    daemon.upload("shop", shop)
    for name in ["b", "a_1", "ab1", "c"]:
        daemon.put(f"/deployments/{name}", {"blueprint_id": "shop"})

    def ids(**query):
        return [item["id"] for item in daemon.get("/deployments", **query)["items"]]

    assert ids() == ["a_1", "ab1", "b", "c"]
    assert ids(id=["b", "c", "x"], _sort="-id") == ["c", "b"]
    assert ids(_search="A_") == ["a_1"]
    assert ids(id="a' OR '1'='1") == []
    assert daemon.get("/deployments", _size=1, _offset=2, _include="id") == {
        "items": [{"id": "b"}],
        "metadata": {"pagination": {"total": 4, "size": 1, "offset": 2}, "filtered": None},
    }


def test_events_can_be_followed(daemon, shop):
    daemon.deploy("shop", shop)
    execution = daemon.run("shop", "install")["id"]
    kinds = ["cloudify_event", "cloudify_log"]
    events = daemon.items("/events", execution_id=execution, type=kinds, _sort="reported_timestamp")
    assert events[0]["message"] == "Starting 'install' workflow execution"
    assert events[-1]["message"] == "'install' workflow execution succeeded"
    assert daemon.items("/events", execution_id=execution, _after=2) == events[2:]
    (line,) = daemon.items("/events", execution_id=execution, level="info", message="made")
    assert (line["type"], line["node_name"]) == ("cloudify_log", "db")


def test_one_execution_at_a_time(daemon, gate):
    install = daemon.execute("gated", "install", task_retries=7, concurrency=2)
    assert (install["task_retries"], install["concurrency"]) == (7, 2)
    (operation,) = running(daemon, install)
    assert (operation["node_id"], operation["attempt"], operation["max_retries"]) == ("db", 1, 7)

    refusal = daemon.execute("gated", "uninstall", expect=400, ignore_availability=True)
    assert refusal["error_code"] == "existing_running_execution_error"
    assert install["id"] in refusal["message"]
    assert install["id"] in daemon.delete("/deployments/gated", expect=400, force=True)["message"]
    daemon.run("gated", "check_status", force=True)
    queued = daemon.execute("gated", "uninstall", queue=True)
    assert queued["status"] == "queued"
    gate.touch()
    assert daemon.finished(queued)["started_at"] >= daemon.finished(install)["ended_at"]


def test_long_polls_see_the_end_and_hold_nobody_up(daemon, gate):
    install = daemon.execute("gated", "install")
    running(daemon, install)
    path = f"/executions/{install['id']}"
    with ThreadPoolExecutor(30) as pool:
        polls = [pool.submit(daemon.get, path, _wait=60) for _ in range(30)]
        assert daemon.get(path, _wait=0.1)["status"] == "started"
        gate.touch()
        assert {poll.result()["status"] for poll in polls} == {"terminated"}


def test_cancel_and_resume(daemon, gate):
    install = daemon.execute("gated", "install")
    running(daemon, install)
    path = f"/executions/{install['id']}"
    daemon.post(path, {"action": "kill"})
    daemon.finished(install, "cancelled")
    refusal = daemon.post(path, {"action": "cancel"}, expect=400)
    assert refusal["error_code"] == "illegal_action_error"
    gate.touch()
    resumed = daemon.post(path, {"action": "resume", "task_retries": 1})
    assert (resumed["resume"], resumed["task_retries"]) == (True, 1)
    daemon.finished(install)
    daemon.post(path, {"action": "resume"}, expect=409)


def test_availability_and_dry_runs(daemon, shop):
    daemon.deploy("shop", shop)
    refusal = daemon.execute("shop", "uninstall", expect=400)
    assert refusal["message"].startswith("Workflow not available: uninstall")
    daemon.run("shop", "uninstall", ignore_availability=True)
    assert daemon.run("shop", "install", dry_run="true")["is_dry_run"]
    assert daemon.items("/node-instances", state="started") == []


def test_an_instance_is_corrected_by_version(daemon, shop):
    daemon.deploy("shop", shop)
    (db,) = daemon.items("/node-instances", node_id="db")
    path, version = f"/node-instances/{db['id']}", db["version"]
    changed = daemon.patch(path, {"version": version + 1, "runtime_properties": {"address": "x"}})
    assert (changed["version"], changed["state"]) == (version + 1, "uninitialized")
    assert daemon.get("/deployments/shop/outputs")["outputs"] == {"address": "x"}
    daemon.patch(path, {"version": version, "state": "started"}, expect=409)
    assert daemon.patch(path, {"version": 0, "state": "started"}, force=True)["state"] == "started"


def test_secrets(daemon, blueprint):
    main = blueprint(
        """
        node_templates:
          web: {type: cloudify.nodes.Compute, properties: {ip: {get_secret: ip}}}
        """
    )
    daemon.upload("web", main)
    refusal = daemon.put("/deployments/web", {"blueprint_id": "web"}, expect=400)
    assert refusal["error_code"] == "unknown_deployment_secret_error"
    daemon.put("/secrets/ip", {"value": "one"}, expect=200)
    daemon.put("/secrets/ip", {"value": "two"}, expect=409)
    daemon.put("/secrets/ip", {"value": "two", "update_if_exists": True})
    assert daemon.patch("/secrets/ip", {"is_hidden_value": True})["value"] == "two"
    assert "value" not in daemon.items("/secrets", _sort="key")[0]

    daemon.put("/deployments/web", {"blueprint_id": "web"})
    assert daemon.items("/nodes")[0]["properties"]["ip"] == {"get_secret": "ip"}
    assert daemon.items("/nodes", _evaluate_functions=True)[0]["properties"]["ip"] == "two"
    daemon.delete("/secrets/ip", expect=204)
    daemon.get("/secrets/ip", expect=404)


def test_an_update_is_previewed_and_then_made(daemon, blueprint, shop):
    daemon.deploy("shop", shop, {"port": 81})
    daemon.run("shop", "install")
    bigger = SHOP.replace("      db:\n", "      cache: {type: cloudify.nodes.Root}\n      db:\n")
    daemon.upload("bigger", blueprint(bigger, {"create.sh": CREATE}, folder="bigger"))
    path = "/deployment-updates/shop/update/initiate"

    preview = daemon.post(path, {"blueprint_id": "bigger", "preview": True})
    (step,) = preview["steps"]
    assert (step["action"], step["entity_path"]) == ("add", "nodes:cache")
    assert step["entity_id"] == ["nodes", "cache"]
    assert (preview["state"], preview["new_inputs"]) == ("preview", {"port": 81})
    assert daemon.items("/nodes", id="cache") == daemon.items("/deployment-updates") == []

    update = daemon.post(path, {"blueprint_id": "bigger", "inputs": {"port": 82}}, expect=200)
    daemon.finished(update["execution_id"])
    stored = daemon.get(f"/deployment-updates/{update['id']}")
    assert (stored["state"], stored["old_inputs"]) == ("successful", {"port": 81})
    assert daemon.items("/deployment-updates", execution_id=update["execution_id"]) == [stored]
    deployment = daemon.get("/deployments/shop")
    assert (deployment["blueprint_id"], deployment["inputs"]) == ("bigger", {"port": 82})
    assert daemon.items("/node-instances", node_id="cache")[0]["state"] == "started"
