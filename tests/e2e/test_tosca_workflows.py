"""TOSCA's declarative lifecycle, and workflows that a template spells out."""

import json
import re
from collections import Counter

from support.sshd import PASSWORD
from support.tosca import machine
from support.waiting import wait_for

PAIR = """
    node_templates:
      db:
        type: Part
        capabilities: {scalable: {properties: {max_instances: 3}}}
      app:
        type: Part
        requirements: [{dependency: {node: db, relationship: Uses}}]
"""


def states(tutti):
    return {one["node_id"]: one["state"] for one in tutti.json("instances", "-d", "t")}


def test_the_order_of_the_lifecycle(tutti, traced):
    tutti("install", traced.write(PAIR), "-d", "t")
    assert traced.take() == [
        *("db.create", "app-db.pre_configure_target", "db.configure"),
        *("app-db.post_configure_target", "db.start"),
        *("app-db.link", "app.create", "app-db.pre_configure_source", "app.configure"),
        *("app-db.post_configure_source", "app.start", "app-db.add_target", "app-db.add_source"),
    ]
    tutti("uninstall", "-d", "t")
    assert traced.take() == [
        *("app-db.remove_target", "app-db.remove_source", "app.stop", "app.delete"),
        *("app-db.unlink", "db.stop", "db.delete"),
    ]


def test_peers_are_told_of_scaling_and_healing(tutti, traced):
    tutti("install", traced.write(PAIR), "-d", "t")
    traced.take()
    scale = ("run", "scale", "-d", "t", "-p", "scalable_entity_name=db", "-p")
    tutti(*scale, "delta=2")
    ran = Counter(traced.take())
    assert ran["db.create"] == ran["app-db.add_target"] == ran["app-db.add_source"] == 2
    assert ran["app-db.pre_configure_source"] == ran["app.start"] == 0

    app = next(one for one in tutti.json("instances", "-d", "t") if one["node_id"] == "app")
    tutti("run", "heal", "-d", "t", "-p", f"node_instance_id={app['id']}")
    ran = Counter(traced.take())
    assert ran["app-db.remove_target"] == ran["app-db.add_target"] == 3
    assert ran["app-db.pre_configure_source"] == ran["app.create"] == 1

    tutti(*scale, "delta=-1")
    assert traced.take() == ["app-db.remove_target", "app-db.remove_source", "db.stop", "db.delete"]
    assert "its min_instances is 1" in tutti(*scale, "delta=-2", status=1).stderr


def test_a_source_that_stays_is_told_that_its_target_has_changed(tutti, traced):
    arrival = ["app-db.link", "app-db.add_target", "app-db.add_source", "app-db.target_changed"]
    tutti("install", traced.write(PAIR), "-d", "t")
    assert "app-db.target_changed" not in traced.take()
    db = next(one for one in tutti.json("instances", "-d", "t") if one["node_id"] == "db")
    for workflow, *parameters in [
        ("heal", f"node_instance_id={db['id']}"),
        ("scale", "scalable_entity_name=db", "-p", "delta=1"),
    ]:
        tutti("run", workflow, "-d", "t", "-p", *parameters)
        assert traced.take()[-5:] == ["db.start", *arrival], workflow


def test_a_failed_install_is_taken_down_as_far_as_it_got(tutti, traced):
    (traced.marks / "fail.app.create").touch()
    tutti("install", traced.write(PAIR), "-d", "t", status=1)
    assert traced.take().count("app.create") == 1
    tutti("uninstall", "-d", "t")
    assert traced.take() == ["app.delete", "app-db.unlink", "db.stop", "db.delete"]


def test_an_update_reinstalls_what_has_changed(tutti, traced):
    tutti("install", traced.write(PAIR), "-d", "t")
    traced.take()
    changed = traced.write(PAIR + "        attributes: {mood: keen}\n")
    tutti("update", changed, "-d", "t")
    nodes = [line for line in traced.take() if "-" not in line]
    assert nodes == ["app.stop", "app.delete", "app.create", "app.configure", "app.start"]


def test_operations_on_one_host_do_not_overlap(tutti, traced):
    software = """{type: SoftwareComponent, requirements: [{host: %s}],
           interfaces: {Standard: {inputs: {on: %s}, operations: {create: alone.sh}}}}"""
    nodes = "".join(
        f"      {host}{n}: {software % (host, host)}\n" for host in "ab" for n in range(3)
    )
    main = traced.write(
        """
    node_templates:
      a: {type: Compute, attributes: {private_address: localhost}}
      b: {type: Compute, attributes: {private_address: 127.0.0.1}}\n"""
        + nodes,
        # Each waits until the other host has begun, so the two hosts must work side by side.
        {
            "alone.sh": """
                cd "$MARKS" && mkdir "busy.$on" && touch "begun.$on" || exit
                until [[ -e begun.a && -e begun.b ]]; do sleep 0.05; done
                sleep 0.1
                rmdir "busy.$on" && echo "$HOST" >> trace
            """
        },
    )
    tutti("install", main, "-d", "t")
    assert Counter(traced.take()) == {"a": 3, "b": 3}


STEPS = (
    PAIR
    + """
    groups:
      both: {type: tosca.groups.Root, members: [app, db]}
    workflows:
      deploy:
        steps:
          make: {target: db, activities: [{call_operation: Standard.create}], on_success: [rest]}
          rest: {target: app, activities: [{delegate: deploy}]}
      undeploy:
        steps:
          all: {target: both, activities: [{delegate: undeploy}]}
      pause:
        inputs:
          why: {type: string}
        preconditions:
          - {target: db, condition: [{assert: [{state: [{equal: started}]}]}]}
        steps:
          stop:
            target: db
            activities:
              - call_operation: {operation: Standard.stop, inputs: {note: {get_input: why}}}
              - set_state: stopped
      maintain:
        steps:
          detach:
            target: app
            target_relationship: dependency
            activities: [{call_operation: Configure.remove_target}]
            on_success: [work]
          work:
            target: db
            activities:
              - inline: {workflow: pause, inputs: {why: repairs}}
              - call_operation: Standard.configure
            on_success: [if_stopped, if_started]
            on_failure: [rescue]
          if_stopped:
            target: both
            filter: [{assert: [{state: [{equal: stopped}]}]}]
            activities: [{call_operation: Standard.start}, {set_state: started}]
            on_success: [last]
          if_started:
            target: db
            filter: [{assert: [{mood: [{equal: cross}]}]}]
            activities: [{call_operation: Standard.delete}]
            on_success: [last]
          rescue:
            target: db
            activities: [{set_state: error}]
            on_success: [last]
          last: {target: app, activities: [{call_operation: Standard.configure}]}
"""
)
MAINTAINED = [
    *("app-db.remove_target", "db.stop repairs", "db.configure", "db.start", "app.configure"),
]


def test_a_template_replaces_install_and_uninstall(tutti, traced):
    tutti("install", traced.write(STEPS), "-d", "t")
    assert traced.take()[:3] == ["db.create", "app-db.link", "app.create"]
    assert states(tutti) == {"db": "started", "app": "started"}
    tutti("run", "undeploy", "-d", "t")
    nodes = [line for line in traced.take() if "-" not in line]
    assert nodes == ["app.stop", "app.delete", "db.stop", "db.delete"]


def test_steps_filters_inlining_and_preconditions(tutti, traced):
    tutti("install", traced.write(STEPS), "-d", "t")
    traced.take()
    tutti("run", "maintain", "-d", "t")
    assert traced.take() == MAINTAINED

    assert "'why' is required" in tutti("run", "pause", "-d", "t", status=None).stderr
    tutti("run", "pause", "-d", "t", "-p", "why=lunch")
    refused = tutti("run", "pause", "-d", "t", "-p", "why=again", status=1)
    assert "a precondition of workflow 'pause' does not hold for db_" in refused.stderr
    assert traced.take() == ["db.stop lunch"]


def test_a_failure_is_answered_by_its_steps_and_still_reported(tutti, traced):
    tutti("install", traced.write(STEPS), "-d", "t")
    traced.take()
    (traced.marks / "fail.db.stop").touch()
    failed = tutti("run", "maintain", "-d", "t", status=1)
    assert "step.sh exited with status 1" in failed.stderr
    assert traced.take() == ["app-db.remove_target", "db.stop repairs", "app.configure"]
    assert states(tutti)["db"] == "error"


def test_steps_go_on_after_a_kill_and_after_a_failure(traced, serve):
    daemon = serve()
    daemon.deploy("t", traced.write(STEPS))
    daemon.run("t", "install")
    traced.take()
    (traced.marks / "hold.db.configure").touch()
    (traced.marks / "fail.db.start").touch()
    execution = daemon.execute("t", "maintain")
    wait_for(lambda: "db.configure" in traced.lines(), "the held step")
    daemon.restart()
    wait_for(lambda: traced.lines().count("db.configure") == 2, "its second run")
    (traced.marks / "hold.db.configure").unlink()
    daemon.finished(execution, "failed")

    (traced.marks / "fail.db.start").unlink()
    daemon.post(f"/executions/{execution['id']}", {"action": "resume"})
    daemon.finished(execution)
    assert Counter(traced.take()) == Counter(MAINTAINED + ["db.configure", "db.start"])


def test_a_repeated_install_notices_a_changed_attribute_or_script(tutti, traced):
    main = traced.write(PAIR)
    tutti("install", main, "-d", "t")
    traced.write(PAIR + "        attributes: {mood: keen}\n")
    assert "the blueprint" in tutti("install", main, "-d", "t", status=1).stderr
    traced.write(PAIR, {"step.sh": "true"})
    assert "the script step.sh" in tutti("install", main, "-d", "t", status=1).stderr


def test_an_artifact_is_retried_only_if_it_asks(tutti, traced):
    (traced.marks / "fail.app.create").touch()
    inputs = "{inputs: {task_retries: 2, task_retry_interval: 0}}"
    main = traced.write(PAIR + f"        interfaces: {{Standard: {inputs}}}\n")
    tutti("install", main, "-d", "t", status=1)
    assert traced.take().count("app.create") == 3


def test_a_step_inlines_the_built_in_lifecycle(tutti, traced):
    steps = "{all: {activities: [{inline: undeploy}, {inline: deploy}]}}"
    main = traced.write(PAIR + f"    workflows: {{again: {{steps: {steps}}}}}")
    tutti("install", main, "-d", "t")
    installed = traced.take()
    tutti("run", "again", "-d", "t")
    ran = traced.take()
    assert ran[-len(installed):] == installed and ran.index("app.delete") < ran.index("db.stop")


def test_a_workflow_maps_its_operations_outputs_to_attributes(tutti, traced):
    workflows = """
    workflows:
      ask:
        outputs: {answer: [app, mood]}
        steps:
          one:
            target: db
            activities: [{call_operation: Standard.stop}, {call_operation: Standard.create}]
    outputs:
      app: {value: {get_attribute: [app, mood]}}
      db: {value: {get_attribute: [db, mood]}}
    """
    script = '[[ $(ctx operation name) != *stop ]] || export answer="$NODE is keen"'
    tutti("install", traced.write(PAIR + workflows, {"step.sh": script}), "-d", "t")
    tutti("run", "ask", "-d", "t")
    assert tutti.json("outputs", "-d", "t") == {"app": "db is keen", "db": "calm"}


def test_a_step_says_on_which_host_its_operation_runs(tutti, traced, sshd):
    def step(host, following, operation="Standard.stop", **more):
        call = {"call_operation": {"operation": operation, "inputs": {"note": host or "usual"}}}
        fields = {"target": "app", "activities": [call], "on_success": following} | more
        return fields | ({"operation_host": host} if host else {})

    link = {"operation": "Configure.add_source", "target_relationship": "dependency"}
    steps = {
        "a": step(None, ["b"]),
        "b": step("ORCHESTRATOR", ["c"]),
        "c": step("SOURCE", ["d"], **link),
        "d": step("TARGET", [], **link | {"operation": "Configure.add_target"}),
    }
    main = traced.write(
        f"""
        node_templates:
          vm: {json.dumps(machine(sshd, token=PASSWORD))}
          db: {{type: Part}}
          app:
            type: SoftwareComponent
            requirements: [{{host: vm}}, {{dependency: {{node: db, relationship: Uses}}}}]
            interfaces: {{Standard: {{operations: {{stop: step.sh}}}}}}
        workflows: {{visit: {{steps: {json.dumps(steps)}}}}}
        """,
        {"step.sh": '[[ -z $note ]] || echo "ran $note ${SSH_CONNECTION:+not }here"'},
    )
    tutti.env.pop("SSH_CONNECTION", None)
    tutti("install", main, "-d", "t")
    assert re.findall("ran (.*here)", tutti("run", "visit", "-d", "t").stdout) == [
        *("usual not here", "ORCHESTRATOR here", "SOURCE not here", "TARGET here"),
    ]


def test_an_operation_reads_the_states_of_the_moment(tutti, traced):
    note = "{concat: [get_attribute: [SELF, state], ' ', get_attribute: [db, state]]}"
    main = traced.write(
        """
        node_templates:
          db: {type: Part}
          app:
            type: Part
            requirements: [dependency: db]
            interfaces: {Standard: {inputs: {note: %s}}}
        workflows:
          halt:
            steps:
              one: {target: app, activities: [set_state: stopping, call_operation: Standard.stop]}
        """
        % note
    )
    tutti("install", main, "-d", "t")
    tutti("run", "halt", "-d", "t")
    assert traced.take()[3:] == [
        *("app.create creating started", "app.configure configuring started"),
        *("app.start starting started", "app.stop stopping started"),
    ]


def test_only_one_interface_of_type_standard_is_the_lifecycle(tutti, blueprint, tmp_path):
    main = blueprint(
        """
        tosca_definitions_version: tosca_simple_yaml_1_3
        node_types:
          Saved:
            interfaces:
              Backup: {type: Standard, operations: {create: backup.sh, start: backup.sh}}
        topology_template:
          node_templates:
            both: {type: Saved, interfaces: {Standard: {operations: {create: own.sh}}}}
            alone: {type: Saved, requirements: [dependency: both]}
          workflows:
            save: {steps: {one: {target: both, activities: [call_operation: Backup.create]}}}
        """,
        files={f"{name}.sh": f"echo $NODE.{name} >> {tmp_path}/ran" for name in ("own", "backup")},
    )
    tutti("install", main, "-d", "t")
    tutti("run", "save", "-d", "t")
    ran = (tmp_path / "ran").read_text().split()
    assert ran == ["both.own", "alone.backup", "alone.backup", "both.backup"]


def test_a_misspelt_attribute_or_state_in_a_workflow_is_reported(tutti, traced):
    workflows = """
    workflows:
      w:
        preconditions: [{target: db, condition: [assert: [mod: [equal: calm]]]}]
        steps:
          one:
            target: app
            filter: [or: [stat: [equal: started], mood: [equal: calm], state: [equal: created]]]
            activities: [set_state: strated, set_state: started]
    """
    main = traced.write(PAIR + workflows)
    found = tutti.json("validate", main)["diagnostics"]
    for name in ("has no attribute 'mod'", "has no attribute 'stat'", "'strated' is no state"):
        assert [one["severity"] for one in found if name in one["message"]] == ["warning"]
        assert name in tutti("validate", main, "--strict", status=1).stderr
    assert sum("has no attribute" in one["message"] for one in found) == 2


def test_an_update_tells_requirements_apart_by_name(tutti, traced):
    def version(*names):
        needs = ", ".join(f"{{{name}: {{node: db, relationship: Uses}}}}" for name in names)
        nodes = f"db: {{type: Part}}, app: {{type: Part, requirements: [{needs}]}}"
        return traced.write(f"node_templates: {{{nodes}}}")

    tutti("install", version("reads", "writes"), "-d", "t")
    traced.take()
    tutti("update", version("writes"), "-d", "t")
    assert traced.take() == ["app-db.remove_target", "app-db.remove_source"]
