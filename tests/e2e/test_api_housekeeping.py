"""Editing blueprints and deployments, and clearing out history."""

import pytest

from support.rest import pack
from support.waiting import wait_for

EMPTY = "node_templates: {thing: {type: cloudify.nodes.Root}}"


def labels(resource):
    return [(label["key"], label["value"]) for label in resource["labels"]]


def test_validating_keeps_nothing(daemon, blueprint):
    daemon.put("/blueprints/good/validate", pack(blueprint(EMPTY).parent), expect=204)
    broken = pack(blueprint(EMPTY.replace("Root", "Rot")).parent)
    refusal = daemon.put("/blueprints/bad/validate", broken, expect=400)
    assert "did you mean 'cloudify.nodes.Root'" in refusal["message"]
    assert daemon.items("/blueprints") == daemon.items("/executions") == []


@pytest.mark.parametrize(
    "path, field", [("/blueprints/a", "description"), ("/deployments/a", "display_name")]
)
def test_details_are_edited(daemon, blueprint, path, field):
    daemon.deploy("a", blueprint(EMPTY))
    first = daemon.patch(path, {field: "It's new", "labels": [{"Tier": "web"}, {"old": "x"}]})
    daemon.patch(path, {"labels": [{"tier": "web"}]})
    daemon.patch(path + "/set-visibility", {"visibility": "global"})

    stored = daemon.get(path)
    assert (stored[field], stored["visibility"]) == ("It's new", "global")
    assert labels(stored) == [("tier", "web")] and stored["labels"][0] in first["labels"]
    for body in ({}, {"visibility": "tenant"}):
        assert daemon.patch(path, body, expect=400)["error_code"] == "illegal_action_error"
    daemon.patch(path, {"creator": "nobody"}, expect=404)
    daemon.patch(path, {"inputs": {}}, expect=400 if field == "description" else 409)
    assert daemon.get(path) == stored


def test_a_parent_label_is_added_and_taken_away(daemon, blueprint):
    for name in ("old", "young"):
        daemon.deploy(name, blueprint(EMPTY))
    daemon.patch("/deployments/young", {"labels": [{"csys-obj-parent": "old"}]})
    assert daemon.get("/deployments/old")["sub_services_count"] == 1
    cycle = daemon.patch("/deployments/old", {"labels": [{"csys-obj-parent": "young"}]}, expect=400)
    assert "must be the older" in cycle["message"]
    daemon.delete("/deployments/old", expect=400)

    daemon.patch("/deployments/young", {"labels": []})
    daemon.delete("/deployments/old", expect=204)


def test_old_executions_and_events_are_deleted(daemon, blueprint):
    for name in ("a", "b"):
        daemon.deploy(name, blueprint(EMPTY))
    runs = [daemon.run("a", workflow)["id"] for workflow in ("install", "uninstall") * 2]

    def left():
        return [item["id"] for item in daemon.items("/executions") if item["id"] in runs]

    assert daemon.delete("/executions", {"to_datetime": "2001-01-01"})["items"] == [{"count": 0}]
    assert daemon.delete("/executions", {"keep_last": 2})["items"] == [{"count": 2}]
    assert set(left()) == set(runs[2:])
    daemon.delete("/executions")
    assert left() == runs[3:]
    assert daemon.get("/deployments/a")["latest_execution"] == runs[3]
    assert daemon.get("/blueprints/a")["upload_execution"]["status"] == "terminated"

    count = len(daemon.items("/events", deployment_id="a"))
    daemon.delete("/events", expect=400)
    assert daemon.delete("/events", deployment_id="a", type="cloudify_event")["items"] == [count]
    assert daemon.items("/events", deployment_id="a") == []
    assert daemon.items("/events", deployment_id="b") != []


def test_validating_can_give_the_warnings(daemon, blueprint):
    text = "node_templates: {a: {type: cloudify.nodes.Root, interfaces: {x: {y: agent.no.task}}}}"
    verdict = daemon.put("/blueprints/a/validate", pack(blueprint(text).parent), diagnostics=True)
    assert [(d["severity"], "no.task" in d["message"]) for d in verdict["diagnostics"]] == [
        ("warning", True)
    ]


def test_an_icon_is_kept_and_never_served_as_a_page(daemon, blueprint):
    daemon.upload("a", blueprint(EMPTY))
    for image, kind in [
        (b"\x89PNG\r\n\x1a\n", "image/png"),
        (b"<svg/>", "application/octet-stream"),
    ]:
        daemon.patch("/blueprints/a/icon", image)
        reply = daemon.request("GET", "/blueprints/a/icon")
        assert (reply.body, reply.headers["content-type"]) == (image, kind)
    daemon.patch("/blueprints/a/icon")
    daemon.get("/blueprints/a/icon", expect=404)


def test_old_events_and_executions_expire(serve, shop, tmp_path):
    daemon = serve("--task-retries", 0)
    daemon.deploy("shop", shop.path, {"marks": str(tmp_path / "marks")})
    shop.fail("app.start")
    overtaken = daemon.run("shop", "install", "failed")["id"]
    daemon.run("shop", "uninstall")
    stored = daemon.items("/events", execution_id=overtaken)
    daemon.stop()

    moment = 1 / 86400
    daemon = serve("--keep-events", moment, "--keep-executions", 1)
    shop.release("app.start")
    shop.hold("app.start")
    wait_for(lambda: len(daemon.items("/events", workflow_id="uninstall")) == 1)
    assert daemon.items("/events", execution_id=overtaken) == stored[-1:]
    daemon.post(f"/executions/{overtaken}", {"action": "resume"}, expect=409)
    daemon.stop()

    daemon = serve("--keep-executions", moment)
    running = daemon.execute("shop", "install")["id"]
    wait_for(lambda: len(daemon.items("/executions", deployment_id="shop")) == 2)
    left = {one["workflow_id"] for one in daemon.items("/executions", deployment_id="shop")}
    assert left == {"create_deployment_environment", "install"}
    assert daemon.items("/events", execution_id=running)[0]["sequence"] == 1
    shop.release("app.start")
    daemon.finished(running)


@pytest.mark.parametrize("options", [(), ("--keep-events", 1)])
def test_an_execution_that_is_kept_keeps_its_events(serve, blueprint, options):
    daemon = serve()
    for name in "ab":
        daemon.deploy(name, blueprint(EMPTY))
        daemon.run(name, "install")
    kept = daemon.items("/events", deployment_id="a")
    daemon.run("b", "uninstall")
    daemon.stop()

    daemon = serve("--keep-executions", 1 / 86400, *options)
    wait_for(lambda: not daemon.items("/executions", deployment_id="b", workflow_id="install"))
    assert daemon.items("/events", deployment_id="a") == kept


def test_the_audit_log_expires_by_its_own_setting(serve, blueprint):
    moment = 1 / 86400
    daemon = serve("--keep-events", moment, "--keep-audit", 1)
    daemon.deploy("a", blueprint(EMPTY))
    daemon.run("a", "install")
    wait_for(lambda: len(daemon.items("/events", workflow_id="install")) == 1)
    assert len(daemon.items("/audit")) == 3
    daemon.stop()

    daemon = serve("--keep-audit", moment)
    uninstall = daemon.run("a", "uninstall")["id"]
    events = daemon.items("/events", execution_id=uninstall)
    wait_for(lambda: daemon.items("/audit") == [])
    assert daemon.items("/events", execution_id=uninstall) == events


def test_expiry_gets_through_more_than_one_transaction_takes(serve, blueprint):
    daemon = serve("--keep-events", 1 / 86400)
    node = "{type: cloudify.nodes.Root, interfaces: {cloudify.interfaces.lifecycle: {start: a.sh}}}"
    daemon.deploy("one", blueprint(f"node_templates: {{a: {node}}}", {"a.sh": "seq 4500"}))
    execution = daemon.run("one", "install")["id"]
    wait_for(lambda: daemon.get("/events", execution_id=execution, _size=2)["items"][1:] == [])
    assert daemon.items("/events", execution_id=execution)[-1]["sequence"] > 4500


@pytest.mark.parametrize(
    "path, which",
    [
        ("/events", {}),
        ("/events", {"workflow_id": "install"}),
        ("/events", {"workflow_id": "uninstall"}),
        ("/executions", {"workflow_id": "uninstall"}),
    ],
)
def test_deleted_history_lets_no_overtaken_execution_resume(serve, shop, path, which):
    daemon = serve("--task-retries", 0)
    daemon.deploy("shop", shop.path, {"marks": str(shop.marks)})
    shop.fail("app.start")
    install = "/executions/" + daemon.run("shop", "install", "failed")["id"]
    daemon.delete("/events", deployment_id="shop", workflow_id="install", level="info")
    daemon.finished(daemon.post(install, {"action": "resume"}), "failed")

    daemon.run("shop", "uninstall")
    daemon.run("shop", "check_status", None, ignore_availability=True)
    assert daemon.delete(path, deployment_id="shop", **which)["items"] not in ([0], [{"count": 0}])
    refusal = daemon.post(install, {"action": "resume"}, expect=409)
    assert "'uninstall' has changed the deployment" in refusal["message"]

    # Once it has been forced, it is the later one.
    daemon.finished(daemon.post(install, {"action": "force-resume"}), "failed")
    shop.release("app.start")
    daemon.finished(daemon.post(install, {"action": "resume"}))


def test_changes_from_before_an_execution_do_not_overtake_it(serve, shop):
    daemon = serve("--task-retries", 0)
    daemon.deploy("shop", shop.path, {"marks": str(shop.marks)})
    shop.fail("app.start")
    install = daemon.run("shop", "install", "failed")["id"]
    start = {"operation": "start"}
    later = daemon.run("shop", "execute_operation", "failed", parameters=start)["id"]
    daemon.delete("/events", deployment_id="shop", execution_id=later)
    daemon.finished(daemon.post(f"/executions/{install}", {"action": "resume"}), "failed")
    shop.release("app.start")
    daemon.finished(daemon.post(f"/executions/{later}", {"action": "resume"}))


def test_a_follower_misses_nothing_when_older_events_are_deleted(daemon, tutti, shop):
    daemon.deploy("shop", shop.path, {"marks": str(shop.marks)})
    daemon.run("shop", "install")
    shop.hold("app.delete")
    daemon.execute("shop", "uninstall")
    follower = tutti.start("events", "-d", "shop", "--follow", env=daemon.client_env)
    wait_for(lambda: "Starting 'uninstall'" in follower.stdout)
    daemon.delete("/events", deployment_id="shop")
    shop.release("app.delete")
    assert follower.wait(0).stdout.count("finished db.delete") == 1
