"""A day with Cloudify's command line: the requests that cfy 7.1 sends, and what it reads."""

import io
import json
import zipfile
from datetime import datetime, timedelta

import pytest
from support.rest import ENDED
from support.waiting import wait_for

PAGE = "_all_tenants=False&_offset=0&_size=1000"
EXECUTION_COLUMNS = (
    "id,workflow_id,status_display,is_dry_run,deployment_id,created_at,started_at,scheduled_for,"
    "visibility,tenant_name,created_by"
)
EVENT_KEYS = {
    *"deployment_id execution_id workflow_id node_name node_instance_id operation".split(),
    *"message error_causes type reported_timestamp source_id target_id level".split(),
}


class Cfy:
    """A method for each command that is more than one request. Statuses must be exact."""

    def __init__(self, daemon):
        self.daemon = daemon

    def get(self, target):
        return self.daemon.call("GET", target, expect=200)

    def list(self, target):
        page = self.get(target)
        assert page["metadata"]["pagination"]["total"] == len(page["items"])
        return page["items"]

    def upload(self, name, main_file):
        assert self.daemon.request("GET", "/version", prefix="/api").json()["edition"] != "premium"
        assert self.get("/config?scope=rest")["items"]
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as packed:
            for file in main_file.parent.iterdir():
                packed.write(file, f"top/{file.name}")
        parameters = {
            "visibility": "tenant",
            "async_upload": True,
            "skip_execution": False,
            "application_file_name": main_file.name,
        }
        part = b'--cut\r\nContent-Disposition: form-data; name="%b"\r\n\r\n%b\r\n'
        body = part % (b"params", json.dumps(parameters).encode())
        body += part % (b"blueprint_archive", archive.getvalue()) + b"--cut--\r\n"
        headers = {"Content-Type": "multipart/form-data; boundary=cut"}
        self.daemon.put(f"/blueprints/{name}", body, expect=201, headers=headers)
        uploaded = self.get(f"/blueprints/{name}")
        assert uploaded["state"] == "uploaded" and uploaded["upload_execution"]["id"]

    def create(self, name, inputs):
        body = {
            "blueprint_id": name,
            "visibility": "tenant",
            "inputs": inputs,
            "skip_plugins_validation": False,
            "runtime_only_evaluation": False,
            "display_name": name,
        }
        assert self.daemon.put(f"/deployments/{name}", body, expect=201)["display_name"] == name

    def start(self, deployment, workflow):
        body = {
            "deployment_id": deployment,
            "workflow_id": workflow,
            "parameters": {},
            "allow_custom_parameters": "false",
            "force": "false",
            "dry_run": "false",
            "queue": "false",
            "scheduled_time": None,
            "wait_after_fail": 600,
        }
        body |= dict.fromkeys("id force_status created_by created_at started_at error".split())
        execution = self.daemon.post("/executions", body, expect=201)
        assert execution["status"] not in ENDED, "cfy would show no events"
        return execution["id"]

    def wait(self, execution):
        """Returns the error, by which alone cfy judges, and the messages that it has shown."""
        shown = []

        def ended():
            current = self.get(f"/executions/{execution}")
            kinds = "type=cloudify_event&type=cloudify_log&_sort=reported_timestamp"
            while True:
                paging = f"_offset={len(shown)}&_size=100"
                events = self.get(f"/events?execution_id={execution}&{kinds}&{paging}")["items"]
                assert all(EVENT_KEYS <= event.keys() for event in events)
                shown.extend(event["message"] for event in events)
                if len(events) < 100:
                    return current["status"] in ENDED and current

        return wait_for(ended, "the execution to end")["error"], shown

    def delete(self, name):
        options = "force=False&delete_logs=False&recursive=False"
        self.daemon.delete(f"/deployments/{name}?{options}", expect=204)
        deletions = "workflow_id=delete_deployment_environment&_sort=-created_at"
        assert self.list(f"/executions?deployment_id={name}&{deletions}") == []
        assert "not found" in self.daemon.get(f"/deployments/{name}", expect=404)["message"]


@pytest.fixture
def cfy(daemon):
    return Cfy(daemon)


@pytest.fixture
def deployed(cfy, shop):
    cfy.upload("shop", shop.path)
    cfy.create("shop", {"marks": str(shop.path.parents[1] / "marks")})


def test_profiles_use_and_status(cfy):
    assert {service["status"] for service in cfy.get("/status")["services"].values()} == {"Active"}
    assert cfy.get("/provider/context")["context"] == {}
    (manager,), (broker,), (database,) = map(cfy.list, ("/managers", "/brokers", "/db-nodes"))
    assert manager["private_ip"] == broker["host"] == database["host"], "cfy would see a cluster"
    assert cfy.get("/maintenance")["status"] == "deactivated"


def test_secrets(cfy, daemon):
    body = {"value": "hunter22", "update_if_exists": False, "is_hidden_value": False}
    daemon.put("/secrets/word", body | {"visibility": "tenant"}, expect=200)
    assert [secret["key"] for secret in cfy.list(f"/secrets?{PAGE}&_sort=key")] == ["word"]
    secret = cfy.get("/secrets/word")
    assert (secret["value"], secret["private_resource"]) == ("hunter22", False)
    assert secret["resource_availability"] == "tenant"


def test_install_look_around_and_uninstall(cfy, daemon, deployed):
    error, shown = cfy.wait(cfy.start("shop", "install"))
    assert not error and shown[0] == "Starting 'install' workflow execution"
    assert shown[-1] == "'install' workflow execution succeeded"

    assert "description" in cfy.list(f"/blueprints?{PAGE}&_sort=created_at")[0]
    plan = cfy.get("/blueprints/shop")["plan"]
    assert "metadata" in plan and plan["inputs"]["size"]["default"] == 1
    assert cfy.list("/deployments?blueprint_id=shop&_include=id") == [{"id": "shop"}]
    assert cfy.list(f"/deployments?{PAGE}&_sort=created_at")[0]["deployment_status"] == "good"
    one = "/deployments/shop?all_sub_deployments=True&include_workdir=False"
    assert cfy.get(f"{one}&_include=inputs")["inputs"]["size"] == 1
    assert "uninstall" in [w["name"] for w in cfy.get(one)["workflows"] if w["is_available"]]
    outputs = cfy.get("/deployments/shop/outputs")["outputs"]
    assert outputs.keys() == cfy.get(f"{one}&_include=outputs")["outputs"].keys()
    executions = cfy.list(
        f"/executions?_include_system_workflows=False&deployment_id=shop&{PAGE}"
        f"&_sort=created_at&_include={EXECUTION_COLUMNS}"
    )
    assert [execution["status_display"] for execution in executions] == ["completed"] * 2
    nodes = "/nodes?_evaluate_functions=False&deployment_id=shop"
    assert len(cfy.list(f"{nodes}&{PAGE}&_instance_counts=True&_sort=deployment_id")) == 2
    (node,) = cfy.list(f"{nodes}&id=db")
    assert node["type_hierarchy"][-1] == "Part"
    assert "cloudify.interfaces.lifecycle.create" in node["operations"]
    assert cfy.list(f"/plugins?{PAGE}&_get_data=False&_sort=uploaded_at")

    instance = cfy.list(f"/node-instances?deployment_id=shop&{PAGE}&_sort=node_id")[0]
    path = f"/node-instances/{instance['id']}"
    change = {"version": instance["version"] + 1, "runtime_properties": {"last": "by hand"}}
    daemon.patch(path, change, expect=200)
    assert cfy.get(f"{path}?_evaluate_functions=False")["runtime_properties"] == {"last": "by hand"}

    assert not cfy.wait(cfy.start("shop", "uninstall"))[0]
    assert cfy.get(f"{one}&_include=blueprint_id") == {"blueprint_id": "shop"}
    cfy.delete("shop")
    daemon.delete("/blueprints/shop?force=False", expect=204)


def test_a_failure_a_cancel_and_a_resume(cfy, daemon, shop, deployed):
    def act(action):
        assert daemon.post(f"/executions/{execution}", {"action": action}, expect=200)["id"]

    shop.fail("db.start")
    execution = cfy.start("shop", "install")
    error, before = cfy.wait(execution)
    assert "the disk is on fire" in error

    shop.release("db.start")
    shop.hold("app.create")
    act("resume")
    shop.reached("app.create")
    act("cancel")
    assert cfy.wait(execution)[1][-1] == "'install' workflow execution cancelled"
    shop.release("app.create")

    act("resume")
    error, shown = cfy.wait(execution)
    assert not error and shown[: len(before)] == before, "cfy pages by offset"
    assert "Resuming 'install' workflow execution" in shown


def test_update(cfy, daemon, shop, deployed):
    cfy.wait(cfy.start("shop", "install"))
    shop.edit("default: plain", "default: fancy")
    cfy.upload("next", shop.path)
    flags = """skip_install skip_uninstall skip_reinstall skip_drift_check skip_heal force_reinstall
        ignore_failure install_first preview force auto_correct_types reevaluate_active_statuses"""
    body = dict.fromkeys(flags.split(), False) | {
        "blueprint_id": "next",
        "inputs": {"size": 2},
        "workflow_id": None,
        "update_plugins": True,
        "runtime_only_evaluation": False,
    }
    update = daemon.post("/deployment-updates/shop/update/initiate", body, expect=200)
    assert not cfy.wait(update["execution_id"])[0]
    history = f"/deployment-updates?deployment_id=shop&{PAGE}&_sort=created_at&state=successful"
    assert [(u["id"], u["new_blueprint_id"]) for u in cfy.list(history)] == [(update["id"], "next")]
    assert cfy.get("/deployments/shop/outputs")["outputs"]["size"] == 2


def test_a_running_deployment_is_adopted(cfy, daemon, shop, deployed):
    for instance in daemon.items("/node-instances"):
        state = {"version": 1, "state": "started", "runtime_properties": {"last": "elsewhere"}}
        daemon.patch(f"/node-instances/{instance['id']}", state)
    assert cfy.get("/deployments/shop")["deployment_status"] == "good"
    assert cfy.get("/deployments/shop/outputs")["outputs"]["last"] == "elsewhere"
    assert not cfy.wait(cfy.start("shop", "uninstall"))[0]
    assert shop.trace == ["app.delete", "db.delete"]


def test_a_token_may_expire_after_a_period(daemon):
    for written, hours in {"+10h": 10, "+30 minutes": 0.5, "+1 day": 24}.items():
        token = daemon.post("/tokens", {"expiration_date": written})
        made, ends = map(datetime.fromisoformat, (token["created_at"], token["expiration_date"]))
        assert ends - made == timedelta(hours=hours)
    refusal = daemon.post("/tokens", {"expiration_date": "+1 fortnight"}, expect=400)
    assert "fortnight" in refusal["message"]
