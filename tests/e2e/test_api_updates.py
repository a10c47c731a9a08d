"""Updates beside other requests: queued, cancelled, overtaken, and across tenants."""

import pytest
from support.users import member
from support.waiting import wait_for

BLUEPRINT = """
    inputs: {a: {default: a0}, b: {default: b0}, gate: {default: /nowhere}}
    labels: {release: {values: [%(name)s]}}
    deployment_settings:
      default_schedules:
        of-%(name)s: {workflow: heal, since: "%(since)s", recurrence: 1d, count: 3, slip: 5}
    node_templates:
      n:
        type: cloudify.nodes.Root
        interfaces:
          cloudify.interfaces.lifecycle:
            create: {implementation: mark.sh, inputs: {release: %(name)s}}
            delete: {implementation: gate.sh, inputs: {gate: {get_input: gate}}}
            %(more)s
          own: {mark: mark.sh}
"""
GATE = """
    #!/bin/bash
    while [[ -e $gate.hold ]]; do touch "$gate.reached"; sleep 0.05; done
    [[ ! -e $gate.fail ]]
"""


@pytest.fixture
def upload(daemon, blueprint):
    def upload_release(name, since="2400-01-01 00:00", more=""):
        text = BLUEPRINT % {"name": name, "since": since, "more": more}
        scripts = {"mark.sh": f"ctx instance runtime-properties ran {name}", "gate.sh": GATE}
        daemon.upload(name, blueprint(text, scripts, folder=name))

    return upload_release


@pytest.fixture
def gate(tmp_path):
    return tmp_path / "gate"


@pytest.fixture
def installed(daemon, upload, gate):
    """The deployment `d` of `v1`, alone in the group `g`; `v2` is uploaded too."""
    upload("v1")
    upload("v2")
    daemon.put("/deployments/d", {"blueprint_id": "v1", "inputs": {"gate": str(gate)}})
    daemon.run("d", "install")
    daemon.put("/deployment-groups/g", {"deployment_ids": ["d"]})
    return daemon


def update(api, **body):
    return api.post("/deployment-updates/d/update/initiate", body)["execution_id"]


def queue_update(daemon, expect=None, **parameters):
    body = {"deployment_group_id": "g", "workflow_id": "csys_update_deployment", "concurrency": 0}
    body["default_parameters"] = parameters
    return daemon.post("/execution-groups", body, expect=expect)


def declared(daemon):
    schedules = [schedule["id"] for schedule in daemon.items("/execution-schedules")]
    return schedules, daemon.items("/labels/deployments/release")


def test_an_update_to_another_tenants_blueprint_runs_its_scripts(daemon, upload):
    sam = member(daemon, "sam", "user", "sales")
    for name in ("v1", "v2"):
        upload(name)
        daemon.patch(f"/blueprints/{name}", {"visibility": "global"})
    sam.put("/deployments/d", {"blueprint_id": "v1"})
    sam.run("d", "install")
    sam.finished(update(sam, blueprint_id="v2"))
    sam.run("d", "execute_operation", parameters={"operation": "own.mark"})

    assert sam.get("/deployments/d")["blueprint_id"] == "v2"
    assert sam.items("/node-instances")[0]["runtime_properties"] == {"ran": "v2"}
    daemon.delete("/blueprints/v2", expect=400)


def test_an_update_does_not_queue_behind_one_that_it_would_undo(installed):
    first = queue_update(installed, blueprint_id="v2", inputs={"a": "a1"})
    refusal = queue_update(installed, 400, inputs={"b": "b1"})
    assert first["execution_ids"][0] in refusal["message"]
    assert len(installed.items("/execution-groups")) == 1

    installed.patch(f"/execution-groups/{first['id']}", {"concurrency": 1})
    installed.finished(first["execution_ids"][0])
    installed.finished(update(installed, inputs={"b": "b1"}))
    deployment = installed.get("/deployments/d")
    assert deployment["blueprint_id"] == "v2"
    assert deployment["inputs"].items() >= {"a": "a1", "b": "b1"}.items()


def test_labels_and_schedules_come_only_with_the_new_plan(installed, gate):
    group = queue_update(installed, blueprint_id="v2")
    installed.post(f"/execution-groups/{group['id']}", {"action": "cancel"})
    assert declared(installed) == (["of-v1"], ["v1"])

    gate.with_suffix(".fail").touch()
    failed = installed.finished(update(installed, blueprint_id="v2"), "failed")
    assert declared(installed) == (["of-v1"], ["v1"])

    before = installed.items("/execution-schedules")[0]
    gate.with_suffix(".fail").unlink()
    installed.finished(installed.post(f"/executions/{failed['id']}", {"action": "resume"}))
    assert declared(installed) == (["of-v2"], ["v1", "v2"])
    after = installed.items("/execution-schedules")[0]
    assert {key for key in after if after[key] != before[key]} == {"id", "created_at"}


def test_a_schedule_that_an_update_brings_runs(installed, upload):
    upload("v3", since="+0min")
    installed.finished(update(installed, blueprint_id="v3"))
    wait_for(lambda: installed.items("/executions", workflow_id="heal"), "the schedule to run")


def test_a_blueprint_stays_while_an_update_moves_to_it(installed, gate):
    gate.with_suffix(".hold").touch()
    gate.with_suffix(".fail").touch()
    execution = update(installed, blueprint_id="v2")
    wait_for(gate.with_suffix(".reached").exists, "the old node to be taken down")
    refusal = installed.delete("/blueprints/v2", expect=400)
    assert refusal["error_code"] == "dependent_exists_error" and "'d'" in refusal["message"]

    gate.with_suffix(".hold").unlink()
    installed.finished(execution, "failed")
    installed.delete("/blueprints/v2")
    refusal = installed.post(f"/executions/{execution}", {"action": "force-resume"}, expect=409)
    assert "has been deleted" in refusal["message"]


def test_an_older_update_is_not_resumed_over_a_newer_one(installed):
    group = queue_update(installed, inputs={"a": "older"})
    installed.post(f"/execution-groups/{group['id']}", {"action": "cancel"})
    installed.finished(update(installed, inputs={"a": "newer"}))
    installed.post(f"/executions/{group['execution_ids'][0]}", {"action": "resume"}, expect=409)


LINKED = """
    inputs: {gate: {}}
    node_templates:
      db: {type: cloudify.nodes.Root}
      cache: {type: cloudify.nodes.Root}
      app:
        type: cloudify.nodes.Root
        interfaces:
          cloudify.interfaces.lifecycle:
            create: {implementation: gate.sh, inputs: {gate: {get_input: gate}}}
        relationships:
          - {type: cloudify.relationships.depends_on, target: db}
          - {type: cloudify.relationships.depends_on, target: cache}
"""
CHANGES = {
    "an input": (LINKED.replace("inputs: {gate: {get", "inputs: {more: 1, gate: {get"), 200),
    "an operation": (LINKED.replace("create:", "start: gate.sh\n            create:"), 409),
    "the order of links": (
        LINKED.replace(": db}", ": x}").replace(": cache}", ": db}").replace(": x}", ": cache}"),
        409,
    ),
    "a count": (LINKED.replace("Root}", "Root, instances: {deploy: 2}}"), 409),
}


@pytest.mark.parametrize("change", CHANGES)
def test_an_install_resumes_after_an_update_only_if_its_graph_still_fits(
    daemon, blueprint, gate, change
):
    text, status = CHANGES[change]
    daemon.deploy("d", blueprint(LINKED, {"gate.sh": GATE}), {"gate": str(gate)})
    daemon.upload("v2", blueprint(text))
    gate.with_suffix(".fail").touch()
    install = daemon.run("d", "install", "failed")
    skips = {f"skip_{step}": True for step in ("install", "reinstall", "heal")}
    daemon.finished(update(daemon, blueprint_id="v2", **skips))
    gate.with_suffix(".fail").unlink()
    daemon.post(f"/executions/{install['id']}", {"action": "resume"}, expect=status)


def test_a_waiting_update_holds_the_deployment_that_it_will_read(daemon, blueprint):
    for name in ("p1", "p2", "p3"):
        daemon.deploy(name, blueprint("capabilities: {word: {value: w}}\nnode_templates: {}"))
    reader = """
        inputs: {of: {}}
        node_templates: {}
        outputs: {word: {value: {get_capability: [{get_input: of}, word]}}}
    """
    daemon.deploy("d", blueprint(reader), {"of": "p1"})
    daemon.put("/deployment-groups/g", {"deployment_ids": ["d"]})
    group = queue_update(daemon, inputs={"of": "p2"})
    queue_update(daemon, 400, inputs={"of": "p3"})
    daemon.delete("/deployments/p2", expect=400)
    daemon.delete("/deployments/p3")

    daemon.patch(f"/execution-groups/{group['id']}", {"concurrency": 1})
    daemon.finished(group["execution_ids"][0])
    daemon.delete("/deployments/p2", expect=400)
    daemon.delete("/deployments/p1")


def test_the_old_blueprint_stays_for_an_update_that_stopped_in_its_checks(installed, upload, gate):
    check = "check_drift: {implementation: gate.sh, inputs: {gate: {get_input: gate}}}"
    upload("v3", more=check)
    gate.with_suffix(".hold").touch()
    execution = update(installed, blueprint_id="v3")
    wait_for(gate.with_suffix(".reached").exists, "the check to begin")
    installed.post(f"/executions/{execution}", {"action": "kill"})
    installed.finished(execution, "cancelled")
    installed.delete("/blueprints/v1", expect=400)

    gate.with_suffix(".hold").unlink()
    installed.finished(installed.post(f"/executions/{execution}", {"action": "resume"}))
    installed.delete("/blueprints/v1")


TEMPLATE = """
    tosca_definitions_version: tosca_simple_yaml_1_3
    topology_template:
      node_templates:
        %s: {type: tosca.nodes.Root, interfaces: {Standard: {operations: {create: %s}}}}
"""


def test_a_templates_node_is_reinstalled_for_another_implementation(daemon, blueprint):
    scripts = {f"{name}.sh": f"ctx instance runtime-properties ran {name}" for name in "ab"}
    daemon.deploy("d", blueprint(TEMPLATE % ("n", "a.sh"), scripts))
    daemon.run("d", "install")
    daemon.upload("v2", blueprint(TEMPLATE % ("n", "b.sh")))
    daemon.finished(update(daemon, blueprint_id="v2"))
    assert daemon.items("/node-instances")[0]["runtime_properties"] == {"ran": "b"}


def test_a_missing_file_is_found_before_anything_is_uninstalled(daemon, blueprint):
    daemon.deploy("d", blueprint(TEMPLATE % ("old", "make.sh"), {"make.sh": "true"}))
    daemon.run("d", "install")
    daemon.upload("v2", blueprint(TEMPLATE % ("new", "typo.sh")))
    path = "/deployment-updates/d/update/initiate"
    refusal = daemon.post(path, {"blueprint_id": "v2"}, expect=400)
    assert "no file 'typo.sh'" in refusal["message"]
    assert [one["state"] for one in daemon.items("/node-instances")] == ["started"]
