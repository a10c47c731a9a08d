"""Deployment groups, and workflows on all of their members."""

import pytest
from support.users import member
from support.waiting import wait_for

GATED = """
    inputs:
      marks: {type: string}
      size: {type: integer, default: 1}
    node_templates:
      part:
        type: cloudify.nodes.Root
        interfaces:
          cloudify.interfaces.lifecycle:
            create: {implementation: create.sh, inputs: {marks: {get_input: marks}}}
    capabilities: {size: {value: {get_input: size}}}
"""
CREATE = """
    cd "$marks"
    name=$(ctx deployment id)
    until [ -e "$name.go" ] || [ -e go ]; do sleep 0.05; done
    [ ! -e "$name.fail" ] || ctx abort_operation broken
"""
MEMBERS = ["m1", "m2", "m3", "m4"]


class Fleet:
    """The group "fleet", each of whose members installs once it is let go."""

    def __init__(self, daemon, marks):
        self.daemon = daemon
        self.marks = marks
        marks.mkdir()
        body = {
            "blueprint_id": "gated",
            "default_inputs": {"marks": str(marks)},
            "new_deployments": [{"id": "m{count}"}] * len(MEMBERS),
        }
        daemon.put("/deployment-groups/fleet", body, expect=200)

    def start(self, workflow="install", expect=200, **fields):
        body = {"deployment_group_id": "fleet", "workflow_id": workflow} | fields
        group = self.daemon.post("/execution-groups", body, expect=expect)
        self.path = f"/execution-groups/{group.get('id')}"
        return group

    def mark(self, *names):
        for name in names:
            (self.marks / name).touch()

    def statuses(self):
        group = self.path.split("/")[-1]
        executions = self.daemon.items("/executions", _group_id=group, _sort="deployment_id")
        return " ".join(execution["status"] for execution in executions)

    def reach(self, statuses):
        wait_for(lambda: self.statuses() == statuses, statuses)


@pytest.fixture
def fleet(daemon, blueprint, tmp_path):
    daemon.upload("gated", blueprint(GATED, {"create.sh": CREATE}))
    return Fleet(daemon, tmp_path / "marks")


def members(daemon, group="fleet"):
    return daemon.get(f"/deployment-groups/{group}")["deployment_ids"]


def labels(daemon, name):
    return {(x["key"], x["value"]) for x in daemon.get(f"/deployments/{name}")["labels"]}


def test_members_are_selected_added_and_removed(daemon, fleet):
    ends_in_2 = [{"type": "attribute", "key": "id", "operator": "ends_with", "values": ["2"]}]
    daemon.put("/filters/deployments/second", {"filter_rules": ends_in_2})
    path = "/deployment-groups/other"
    assert daemon.put(path, {"deployment_ids": ["m1"], "filter_id": "second"})[
        "deployment_ids"
    ] == [
        "m1",
        "m2",
    ]
    assert daemon.put(path, {"description": "Some."})["deployment_ids"] == ["m1", "m2"]
    assert daemon.put(path, {"deployment_ids": ["m3"]})["deployment_ids"] == ["m3"]
    daemon.patch(path, {"add": {"deployments_from_group": "fleet"}})
    daemon.patch(path, {"remove": {"filter_rules": ends_in_2}})
    daemon.patch(path, {"remove": {"deployment_ids": ["m1", "absent"]}}, expect=404)
    daemon.delete("/deployments/m4")
    assert members(daemon, "other") == ["m1", "m3"]
    assert [d["deployment_groups"] for d in daemon.items("/deployments", _group_id="other")] == [
        ["fleet", "other"]
    ] * 2
    assert daemon.put(path, {"deployment_ids": []})["deployment_ids"] == []


def test_members_have_the_groups_labels(daemon, fleet):
    daemon.patch("/deployments/m1", {"labels": [{"own": "yes"}]})
    daemon.put("/deployment-groups/fleet", {"labels": [{"env": "a"}]})
    daemon.put(
        "/deployment-groups/fleet", {"labels": [{"env": "b"}], "new_deployments": [{"id": "n"}]}
    )
    assert labels(daemon, "m1") == {("own", "yes"), ("env", "b")}
    assert labels(daemon, "n") == {("env", "b")}

    # m1 cannot be the child of the younger n, so nothing changes.
    daemon.put("/deployment-groups/fleet", {"labels": [{"csys-obj-parent": "n"}]}, expect=400)
    assert labels(daemon, "m4") == {("env", "b")}


def test_new_deployments_are_all_checked_first(daemon, fleet):
    def extend(*specs, expect=200):
        return daemon.patch(
            "/deployment-groups/fleet", {"add": {"new_deployments": specs}}, expect=expect
        )

    refusal = extend({"id": "good"}, {"id": "bad", "inputs": {"size": "big"}}, expect=400)
    assert "'bad'" in refusal["message"] and "size" in refusal["message"]
    extend({"id": "twice"}, {"id": "twice"}, expect=409)
    assert members(daemon) == MEMBERS

    group = extend({"display_name": "{blueprint_id} {count}", "inputs": {"size": 7}})
    (made,) = daemon.items("/deployments", _search="fleet-")
    assert (made["display_name"], made["inputs"]["size"], group["creation_counter"]) == (
        "gated 5",
        7,
        5,
    )
    daemon.put("/deployment-groups/bare", {"new_deployments": [{}]}, expect=409)
    daemon.get("/deployment-groups/bare", expect=404)


def test_a_function_gathers_the_members_capabilities(daemon, fleet, blueprint):
    text = """
        deployment_settings: {default_groups: [fleet, readers]}
        outputs:
          sizes: {value: {get_group_capability: [fleet, size]}}
          by_id: {value: {get_group_capability: [fleet, "deployment_id:size"]}}
    """
    daemon.deploy("reader", blueprint(text, folder="reader"))
    assert members(daemon) == MEMBERS + ["reader"] and members(daemon, "readers") == ["reader"]
    assert daemon.get("/deployments/reader/outputs")["outputs"] == {
        "sizes": [1] * 4,
        "by_id": dict.fromkeys(MEMBERS, 1),
    }


def test_only_so_many_run_at_once_also_after_a_kill(daemon, fleet):
    for name in ("good", "bad"):
        daemon.put(f"/deployment-groups/{name}")
    assert len(fleet.start(concurrency=2)["execution_ids"]) == 4
    fleet.reach("started started queued queued")
    fleet.mark("m2.fail", "m2.go")
    fleet.reach("started failed started queued")
    daemon.patch(fleet.path, {"success_group_id": "good", "failure_group_id": "bad"})

    daemon.restart()
    assert fleet.statuses() == "started failed started queued"
    daemon.delete("/deployment-groups/fleet", expect=400)
    assert daemon.patch(fleet.path, {"concurrency": 3})["status"] == "started"
    fleet.reach("started failed started started")
    fleet.mark("go")
    fleet.reach("terminated failed terminated terminated")
    group = daemon.get(fleet.path)
    assert group["status"] == "failed"
    assert (members(daemon, "good"), members(daemon, "bad")) == (["m1", "m3", "m4"], ["m2"])
    ends = daemon.items("/events", execution_group_id=group["id"], event_type="workflow_succeeded")
    assert [event["execution_group_id"] for event in ends] == [group["id"]] * 3


def test_a_group_is_cancelled_and_resumed(daemon, fleet):
    fleet.start(concurrency=1)
    fleet.reach("started queued queued queued")
    behind = daemon.execute("m4", "check_status", queue=True, ignore_availability=True)
    assert behind["status"] == "queued"

    daemon.post(fleet.path, {"action": "kill"})
    fleet.reach("cancelled cancelled cancelled cancelled")
    daemon.finished(behind)
    daemon.post(fleet.path, {"action": "resume"})
    fleet.reach("started queued queued queued")
    fleet.mark("go")
    fleet.reach("terminated terminated terminated terminated")
    assert daemon.get(fleet.path)["status"] == "terminated"


def test_a_busy_member_waits_and_holds_no_place(daemon, fleet):
    daemon.execute("m1", "install")
    fleet.start("check_status", concurrency=1, ignore_availability=True)
    fleet.reach("queued terminated terminated terminated")
    fleet.mark("go")
    fleet.reach("terminated terminated terminated terminated")


def test_a_member_that_refuses_keeps_all_from_starting(daemon, fleet):
    refusal = fleet.start(parameters={"m3": {"colour": "red"}}, expect=400)
    assert refusal["error_code"] == "illegal_execution_parameters_error"
    assert "'m3'" in refusal["message"]
    assert (
        daemon.items("/execution-groups")
        == daemon.items("/executions", workflow_id="install")
        == []
    )


def test_members_are_updated_together(daemon, fleet):
    fleet.start(
        "csys_update_deployment",
        default_parameters={"inputs": {"size": 2}},
        parameters={"m4": {"inputs": {"size": 3}}},
    )
    fleet.mark("go")
    fleet.reach("terminated terminated terminated terminated")
    assert [d["inputs"]["size"] for d in daemon.items("/deployments")] == [2, 2, 2, 3]


def test_members_are_deleted_all_or_none(daemon, fleet):
    fleet.mark("go")
    daemon.run("m1", "install")
    path = "/deployment-groups/fleet"
    assert "'m1'" in daemon.delete(path, delete_deployments=True, expect=400)["message"]
    assert members(daemon) == MEMBERS
    daemon.delete(path, delete_deployments=True, force=True, expect=204)
    assert daemon.items("/deployments") == daemon.items("/deployment-groups") == []


def test_a_field_of_any_type_is_never_the_servers_fault(daemon, fleet):
    fleet.mark("go")
    fleet.start("check_status", ignore_availability=True)
    daemon.put("/sites/a")
    schedule = "/execution-schedules/s?deployment_id=m1"
    daemon.put(schedule, {"workflow_id": "heal", "since": "2400-01-01", "recurrence": "1d"})
    selectors = "deployment_ids filter_id filter_rules deployments_from_group new_deployments"
    timing = "since until recurrence count weekdays rrule slip"
    for request, valid, names in [
        ("PUT /deployment-groups/a", {}, f"{selectors} labels blueprint_id default_inputs"),
        ("PATCH /deployment-groups/a", {}, "add remove"),
        (
            "POST /execution-groups",
            {
                "deployment_group_id": "fleet",
                "workflow_id": "csys_update_deployment",
                "dry_run": True,
            },
            "deployment_group_id workflow_id default_parameters parameters concurrency force",
        ),
        (f"PATCH {fleet.path}", {}, "concurrency success_group_id"),
        (f"PATCH {schedule}", {}, f"{timing} workflow_id parameters execution_arguments enabled"),
        ("POST /sites/a", {}, "location visibility"),
        ("POST /searches/nodes", {}, "filter_rules constraints"),
        ("POST /evaluate/functions", {"deployment_id": "m1", "payload": {}}, "payload context"),
    ]:
        for name in names.split():
            for value in [
                "",
                "x",
                "9999-12-31",
                -1,
                2**63,
                1.5,
                True,
                [None],
                [{"id": 1}],
                {"self": []},
            ]:
                reply = daemon.request(*request.split(), valid | {name: value})
                assert reply.status < 500, (request, name, value, reply.body)


def test_a_group_is_no_way_to_a_colleagues_private_deployment(daemon, fleet):
    inputs = {"marks": str(fleet.marks)}
    body = {"blueprint_id": "gated", "inputs": inputs, "visibility": "private"}
    daemon.put("/deployments/mine", body)
    daemon.patch("/deployment-groups/fleet", {"add": {"deployment_ids": ["mine"]}})
    assert fleet.start(concurrency=0)["status"] == "queued"

    olga = member(daemon, "olga", "operations")
    olga.put("/deployment-groups/fleet", {"labels": [{"env": "a"}]}, expect=403)
    olga.put("/deployment-groups/fleet", {"description": "Ours."})
    olga.post(fleet.path, {"action": "cancel"}, expect=403)
    olga.patch(fleet.path, {"concurrency": 1}, expect=403)
    assert labels(daemon, "mine") == set()
    assert fleet.statuses() == "queued queued queued queued queued"


def test_a_shared_deployment_publishes_nothing_private(daemon, blueprint):
    text = """
        outputs:
          word: {value: {get_secret: word}}
          users: {value: {get_consumers: ids}}
    """
    daemon.put("/secrets/word", {"value": "hunter22", "visibility": "private"})
    daemon.deploy("shared", blueprint(text))
    child = {"blueprint_id": "shared", "labels": [{"csys-obj-parent": "shared"}]}
    daemon.put("/deployments/mine", child | {"visibility": "private"})

    olga = member(daemon, "olga", "operations")
    outputs = olga.get("/deployments/shared/outputs")["outputs"]
    assert outputs["word"].startswith("<ERROR") and outputs["users"] == []
    asked = {"deployment_id": "shared", "payload": {"users": {"get_consumers": "ids"}}}
    assert olga.post("/evaluate/functions", asked)["payload"] == {"users": []}
    assert daemon.post("/evaluate/functions", asked)["payload"] == {"users": ["mine"]}
    assert daemon.get("/deployments/mine/outputs")["outputs"]["word"] == "hunter22"
