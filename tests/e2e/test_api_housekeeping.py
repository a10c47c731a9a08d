"""Editing blueprints and deployments, and clearing out history."""

import pytest

from support.rest import pack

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
