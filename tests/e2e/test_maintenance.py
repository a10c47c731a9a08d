"""Maintenance mode, and the audit log."""

from support.users import PASSWORD, member
from support.waiting import wait_for

HELD = """
    inputs: {gate: {}}
    node_templates:
      held:
        type: cloudify.nodes.Root
        interfaces:
          cloudify.interfaces.lifecycle:
            create: {implementation: wait.sh, inputs: {gate: {get_input: gate}}}
      part:
        type: cloudify.nodes.Component
        properties:
          resource_config:
            blueprint: {id: part, blueprint_archive: part}
            deployment: {id: part}
        relationships: [{type: cloudify.relationships.depends_on, target: held}]
"""
FILES = {
    "wait.sh": 'until [ -e "$gate" ]; do sleep 0.02; done',
    "part/blueprint.yaml": "tosca_definitions_version: cloudify_dsl_1_5\n"
    "imports: [cloudify/types/types.yaml]\nnode_templates: {a: {type: cloudify.nodes.Root}}",
}
BYPASS = {"X-BYPASS-MAINTENANCE": "true"}


def test_what_runs_finishes_and_nothing_starts(daemon, blueprint, tmp_path):
    gate = tmp_path / "gate"
    daemon.deploy("d", blueprint(HELD, FILES), {"gate": str(gate)})
    ann = member(daemon, "ann", "manager")
    install = daemon.execute("d", "install")["id"]
    queued = daemon.execute("d", "uninstall", queue=True)["id"]

    ann.post("/maintenance/activate", expect=403)
    state = daemon.post("/maintenance/activate")
    assert state["status"] == "activating" and state["requested_by"] == "admin"
    assert [execution["id"] for execution in state["remaining_executions"]] == [install]
    daemon.post("/maintenance/activate", expect=304)
    refusal = daemon.execute("d", "install", expect=503, force=True)
    assert refusal["error_code"] == "entering_maintenance_mode"
    daemon.put("/deployments/e", {"blueprint_id": "d"}, expect=503)
    daemon.get("/deployments")

    gate.touch()
    wait_for(lambda: daemon.get("/maintenance")["status"] == "activated", "the install to end")
    refusal = ann.get("/deployments", expect=503, headers=BYPASS)
    assert refusal["error_code"] == "maintenance_mode_active"
    daemon.restart()
    daemon.get("/status")
    daemon.get("/deployments", expect=503)
    assert daemon.get(f"/executions/{install}", headers=BYPASS)["status"] == "terminated"
    assert daemon.get(f"/executions/{queued}", headers=BYPASS)["status"] == "queued"

    assert daemon.post("/maintenance/deactivate")["status"] == "deactivated"
    daemon.post("/maintenance/deactivate", expect=304)
    daemon.finished(queued)

    made = daemon.items("/audit", execution_id=install)
    assert [(entry["ref_table"], entry["operation"]) for entry in made] == [
        ("blueprints", "create"),
        ("deployments", "create"),
        ("executions", "create"),
    ]


def test_the_command_switches_it(client):
    client("secrets", "list")
    assert "is on" in client("maintenance", "on").stdout
    assert "maintenance mode" in client("secrets", "list", status=1).stderr
    assert "is on" in client("maintenance").stdout
    assert "is off" in client("maintenance", "off").stdout
    client("secrets", "list")


def test_each_change_has_one_entry_and_no_value(daemon, blueprint):
    ann = member(daemon, "ann", "user")
    ann.put("/secrets/word", {"value": "open-sesame"})
    ann.put("/secrets/word", {"value": "refused"}, expect=409)
    ann.patch("/secrets/word", {"value": "open-sesame too"})
    ann.deploy("d", blueprint("inputs: {a: {}}\nnode_templates: {}"), {"a": "open-sesame"})
    ann.post("/deployment-updates/d/update/initiate", {"preview": True})
    execution = ann.run("d", "install")["id"]
    ann.delete("/deployments/d", force=True)
    token = ann.post("/tokens")

    entries = daemon.items("/audit", creator_name="ann")
    assert [(one["operation"], one["ref_table"], one["ref_id"]) for one in entries] == [
        ("create", "secrets", "word"),
        ("update", "secrets", "word"),
        ("create", "blueprints", "d"),
        ("create", "deployments", "d"),
        ("create", "executions", execution),
        ("delete", "deployments", "d"),
        ("create", "tokens", token["id"]),
    ]
    assert entries[4]["request"] == "POST /executions deployment_id=d workflow_id=install"
    everything = str(daemon.items("/audit"))
    assert not any(text in everything for text in ["sesame", PASSWORD[:6], token["value"]])

    assert daemon.get("/audit", desc=True, size=1)["items"] == entries[-1:]
    assert daemon.items("/audit", since="2999-01-01") == []
    assert daemon.delete("/audit", before="2999-01-01") == {"deleted": len(entries) + 2}
    assert [entry["request"] for entry in daemon.items("/audit")] == ["DELETE /audit"]
