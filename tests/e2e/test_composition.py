"""Deployments that are made of others, or that use them."""

from textwrap import dedent

import pytest
from support.waiting import wait_for

DATABASE = """
    tosca_definitions_version: cloudify_dsl_1_5
    imports: [cloudify/types/types.yaml]
    inputs: {name: {default: db}}
    node_templates:
      db:
        type: cloudify.nodes.Root
        interfaces:
          cloudify.interfaces.lifecycle:
            create: {implementation: create.sh, inputs: {name: {get_input: name}}}
            delete: delete.sh
          cloudify.interfaces.validation: {check_status: check.sh}
          admin: {grant: grant.sh}
    capabilities:
      address: {value: {get_attribute: [db, address]}}
"""
PARENT = """
    inputs: {name: {default: first}}
    node_templates:
      database:
        type: cloudify.nodes.ServiceComponent
        properties:
          resource_config:
            blueprint: {id: database, blueprint_archive: database}
            deployment: {id: child, inputs: {name: {get_input: name}}}
          secrets: {db_password: hunter22}
    outputs:
      copied: {value: {get_attribute: [database, capabilities, address]}}
      asked: {value: {get_capability: [child, address]}}
"""
CONSUMER = """
    node_templates:
      database:
        type: cloudify.nodes.SharedResource
        properties: {resource_config: {deployment: {id: shared}}}
      app:
        type: cloudify.nodes.Root
        relationships:
          - type: cloudify.relationships.depends_on_shared_resource
            target: database
            target_interfaces:
              cloudify.interfaces.relationship_lifecycle:
                establish:
                  inputs: {workflow_id: execute_operation, parameters: {operation: admin.grant}}
                unlink:
                  inputs: {workflow_id: check_status}
    outputs:
      address: {value: {get_attribute: [database, capabilities, address]}}
"""


class Database:
    """The child's files. Its create waits while `hold` exists, and fails while `broken` does."""

    def __init__(self, folder):
        self.hold, self.broken, self._log = folder / "hold", folder / "broken", folder / "log"
        self.sick = folder / "sick"  # fails its status check, until it is deleted
        self._log.touch()
        self.scripts = {
            "create.sh": f"""
                while [ -e {self.hold} ]; do sleep 0.02; done
                if [ -e {self.broken} ]; then ctx abort_operation 'no disk'; exit 1; fi
                ctx instance runtime-properties address "$name:5432"
                echo create >> {self._log}
            """,
            "delete.sh": f"rm -f {self.sick}; echo delete >> {self._log}",
            "check.sh": f"[ ! -e {self.sick} ]",
            "grant.sh": f"echo grant >> {self._log}",
        }
        files = self.scripts | {"blueprint.yaml": dedent(DATABASE)}
        self.as_folder = {f"database/{name}": text for name, text in files.items()}

    @property
    def done(self):
        return self._log.read_text().split()


@pytest.fixture
def database(tmp_path):
    return Database(tmp_path)


@pytest.fixture
def parent(blueprint, database):
    return blueprint(PARENT, database.as_folder)


def ids(daemon, path):
    return [item["id"] for item in daemon.items(path, _include="id")]


def held_child(daemon):
    """The child's install, once its create runs."""
    return wait_for(
        lambda: daemon.items("/operations", deployment_id="child", state="started"), "the child"
    )[0]["execution_id"]


def test_a_component_lives_and_dies_with_its_parent(daemon, parent, database):
    daemon.deploy("parent", parent)
    daemon.run("parent", "install")
    outputs = daemon.get("/deployments/parent/outputs")["outputs"]
    assert outputs == {"copied": "first:5432", "asked": "first:5432"}
    assert daemon.get("/secrets/db_password")["value"] == "hunter22"
    assert daemon.get("/deployments/parent")["sub_services_count"] == 1
    assert "'parent'" in daemon.execute("child", "uninstall", expect=400)["message"]
    daemon.run("parent", "check_status")

    daemon.run("parent", "uninstall")
    assert database.done == ["create", "delete"]
    assert ids(daemon, "/deployments") == ids(daemon, "/blueprints") == ["parent"]
    assert daemon.items("/secrets") == []
    daemon.delete("/deployments/parent")


@pytest.mark.sqlite_only
def test_components_work_without_a_daemon(tutti, parent, database):
    tutti("install", parent, "-d", "parent")
    assert tutti.json("outputs", "-d", "parent")["copied"] == "first:5432"
    tutti("uninstall", "-d", "parent")
    assert database.done == ["create", "delete"]


def test_a_kill_makes_no_twin(daemon, parent, database):
    database.hold.touch()
    daemon.deploy("parent", parent)
    install = daemon.execute("parent", "install")
    child = held_child(daemon)
    daemon.restart()
    database.hold.unlink()
    daemon.finished(install)
    installs = daemon.items("/executions", deployment_id="child", workflow_id="install")
    assert [execution["id"] for execution in installs] == [child]


def test_cancel_and_resume_reach_the_child(daemon, parent, database):
    database.hold.touch()
    daemon.deploy("parent", parent)
    install = daemon.execute("parent", "install")
    child = held_child(daemon)
    daemon.post(f"/executions/{install['id']}", {"action": "kill"})
    daemon.finished(install, "cancelled")
    daemon.finished(child, "cancelled")
    database.hold.unlink()
    daemon.post(f"/executions/{install['id']}", {"action": "resume"})
    daemon.finished(install)
    daemon.finished(child)


def test_a_childs_failure_is_the_parents(daemon, parent, database):
    database.broken.touch()
    daemon.deploy("parent", parent)
    install = daemon.run("parent", "install", "failed")
    assert "deployment 'child'" in install["error"] and "no disk" in install["error"]
    daemon.post(f"/executions/{install['id']}", {"action": "resume"})
    daemon.finished(install, "failed")
    database.broken.unlink()
    daemon.post(f"/executions/{install['id']}", {"action": "resume"})
    daemon.finished(install)
    assert database.done == ["create"]


def test_a_parent_resumes_after_its_child_was_mended_directly(daemon, parent, database):
    database.broken.touch()
    daemon.deploy("parent", parent)
    install = daemon.run("parent", "install", "failed")
    database.broken.unlink()
    daemon.run("child", "install")
    daemon.post(f"/executions/{install['id']}", {"action": "resume"})
    daemon.finished(install)
    assert database.done == ["create"]


def test_what_was_there_before_is_left_alone(daemon, blueprint, parent, database):
    daemon.deploy("child", blueprint(DATABASE, database.scripts, folder="own"))
    daemon.upload("database", parent.parent / "database/blueprint.yaml")
    daemon.run("child", "install")
    daemon.deploy("parent", parent)
    assert "'child' already exists" in daemon.run("parent", "install", "failed")["error"]
    daemon.run("parent", "uninstall")
    assert database.done == ["create"]
    assert ids(daemon, "/blueprints") == ["child", "database", "parent"]


def test_scaled_components_share_a_blueprint(daemon, blueprint, database):
    scaled = PARENT.replace("id: child,", "id: child, auto_inc_suffix: true,").replace(
        "  secrets: {db_password: hunter22}",
        "capabilities: {scalable: {properties: {default_instances: 3}}}",
    )
    daemon.deploy("parent", blueprint(scaled, database.as_folder))
    daemon.run("parent", "install")
    assert ids(daemon, "/deployments") == ["child-0", "child-1", "child-2", "parent"]
    daemon.run("parent", "uninstall")
    assert ids(daemon, "/deployments") == ids(daemon, "/blueprints") == ["parent"]


def test_an_update_reaches_the_component(daemon, parent):
    daemon.deploy("parent", parent)
    daemon.run("parent", "install")
    created = daemon.get("/deployments/child")["created_at"]
    update = daemon.post("/deployment-updates/parent/update/initiate", {"inputs": {"name": "next"}})
    daemon.finished(update["execution_id"])
    assert daemon.get("/deployments/parent/outputs")["outputs"]["copied"] == "next:5432"
    assert daemon.get("/deployments/child")["created_at"] == created


def test_healing_the_parent_heals_the_component(daemon, parent, database):
    daemon.deploy("parent", parent)
    daemon.run("parent", "install")
    created = daemon.get("/deployments/child")["created_at"]
    database.sick.touch()
    daemon.run("parent", "check_status", "failed")
    assert daemon.get("/deployments/child", _include="unavailable_instances") == {
        "unavailable_instances": 1
    }
    daemon.run("parent", "heal")
    assert database.done == ["create", "delete", "create"]
    assert daemon.get("/deployments/child")["created_at"] == created


def test_a_blueprint_node_uploads_and_removes(daemon, blueprint, database):
    main = """
        node_templates:
          supplier:
            type: cloudify.nodes.Blueprint
            properties: {resource_config: {id: database, blueprint_archive: database}}
    """
    daemon.deploy("parent", blueprint(main, database.as_folder))
    daemon.run("parent", "install")
    assert ids(daemon, "/blueprints") == ["database", "parent"]
    daemon.run("parent", "uninstall")
    assert ids(daemon, "/blueprints") == ["parent"]


def test_a_blueprint_that_contains_itself_ends(daemon, blueprint):
    main = blueprint(
        """
        node_templates:
          again:
            type: cloudify.nodes.Component
            properties:
              resource_config: {blueprint: {id: loop, external_resource: true}, deployment: {}}
        """
    )
    daemon.deploy("loop", main)
    assert "nested more than" in daemon.run("loop", "install", "failed")["error"]


def test_a_shared_resource_is_kept_while_it_is_used(daemon, blueprint, database):
    daemon.deploy("shared", blueprint(DATABASE, database.scripts, folder="shared"))
    daemon.deploy("app", blueprint(CONSUMER))
    assert "'shared' is not installed" in daemon.run("app", "install", "failed")["error"]
    daemon.run("shared", "install")
    daemon.run("app", "install")
    assert daemon.get("/deployments/app/outputs")["outputs"] == {"address": "db:5432"}
    refusal = daemon.execute("shared", "uninstall", expect=400)
    assert refusal["error_code"] == "dependent_exists_error" and "'app'" in refusal["message"]
    daemon.run("app", "uninstall")
    assert database.done == ["create", "grant"]
    daemon.run("shared", "uninstall")
    daemon.delete("/deployments/shared")


def test_an_on_demand_resource_follows_its_consumers(daemon, blueprint, database):
    labels = "    labels: {csys-obj-type: {values: [on-demand-resource]}}"
    daemon.deploy("shared", blueprint(DATABASE + labels, database.scripts, folder="shared"))
    for name in ["one", "two"]:
        daemon.deploy(name, blueprint(CONSUMER))
        daemon.run(name, "install")
    daemon.run("one", "uninstall")
    assert database.done == ["create", "grant", "grant"]
    daemon.run("two", "uninstall")
    assert database.done[-1] == "delete"


def test_asking_for_a_capability_is_a_use(daemon, blueprint, database):
    daemon.deploy("shared", blueprint(DATABASE, database.scripts, folder="shared"))
    daemon.run("shared", "install")
    alone = "node_templates: {app: {type: cloudify.nodes.Root}}\n"
    asking = alone + "outputs: {a: {value: {get_capability: [shared, address]}}}"
    daemon.deploy("app", blueprint(asking))
    assert daemon.get("/deployments/app/outputs")["outputs"] == {"a": "db:5432"}
    daemon.execute("shared", "uninstall", expect=400)
    daemon.run("shared", "uninstall", force=True)
    assert "app" in daemon.delete("/deployments/shared", expect=400)["message"]

    daemon.upload("alone", blueprint(alone, folder="alone"))
    update = daemon.post("/deployment-updates/app/update/initiate", {"blueprint_id": "alone"})
    daemon.finished(update["execution_id"])
    daemon.delete("/deployments/shared")


def test_a_full_rollback_is_an_uninstall(daemon, parent):
    daemon.deploy("parent", parent)
    daemon.run("parent", "install")
    refusal = daemon.execute("child", "rollback", expect=400, parameters={"full_rollback": True})
    assert refusal["error_code"] == "dependent_exists_error"


PLANTED = """
    node_templates:
      host:
        type: cloudify.nodes.Root
        interfaces: {cloudify.interfaces.lifecycle: {create: plant.sh}}
      database:
        type: cloudify.nodes.Component
        properties:
          resource_config:
            blueprint: {id: database, blueprint_archive: database}
            deployment: {id: child, inputs: {name: INPUT}}
            executions_start_args: {parameters: {extra: PARAMETER}}
        relationships: [{type: cloudify.relationships.depends_on, target: host}]
"""


@pytest.mark.parametrize(
    "place, named", [("INPUT", "input 'name'"), ("PARAMETER", "parameter 'extra'")]
)
def test_data_that_looks_like_a_call_is_not_run(daemon, blueprint, database, place, named):
    plant = """ctx instance runtime-properties name '@{"get_secret": "root"}'"""
    main = PLANTED.replace(place, "{get_attribute: [host, name]}")
    daemon.put("/secrets/root", {"value": "hunter22"})
    daemon.deploy("parent", blueprint(main, database.as_folder | {"plant.sh": plant}))
    error = daemon.run("parent", "install", "failed")["error"]
    assert f"{named} holds data that looks like a call of get_secret" in error
    assert database.done == []

    host = daemon.items("/node-instances", node_id="host")[0]["id"]
    shown = daemon.get(f"/node-instances/{host}", _evaluate_functions=True)
    assert shown["runtime_properties"] == {"name": {"get_secret": "root"}}


def test_a_component_that_others_use_needs_force(daemon, blueprint, parent, database):
    daemon.deploy("parent", parent)
    daemon.run("parent", "install")
    daemon.deploy("app", blueprint(CONSUMER.replace("id: shared", "id: child"), folder="app"))
    daemon.run("app", "install")
    refusal = daemon.execute("parent", "uninstall", expect=400)["message"]
    assert "'child' without force: it is used by 'app'" in refusal
    daemon.run("parent", "uninstall", force=True)
    assert database.done[-1] == "delete"
    assert ids(daemon, "/deployments") == ["app", "parent"]


def test_a_secret_stays_one_in_the_child(daemon, blueprint, database):
    daemon.put("/secrets/word", {"value": "open-sesame"})
    main = PARENT.replace("{get_input: name}", "{get_secret: word}")
    files = database.as_folder | {"database/create.sh": 'echo "got $name ${#name}"'}
    daemon.deploy("parent", blueprint(main, files))
    daemon.run("parent", "install")
    assert daemon.get("/deployments/child")["inputs"] == {"name": {"get_secret": "word"}}
    [line] = [event["message"] for event in daemon.items("/events", message="%> got %")]
    assert "sesame" not in line and line.endswith(" 11")
    daemon.run("parent", "check_drift")
    [component] = daemon.items("/node-instances", node_id="database")
    assert not component["has_configuration_drift"]


def test_a_refused_update_keeps_the_component(daemon, blueprint, parent, database):
    def update(name, main, status):
        daemon.upload(name, blueprint(main, database.as_folder, folder=name))
        body = {"blueprint_id": name}
        started = daemon.post("/deployment-updates/parent/update/initiate", body)
        return daemon.finished(started["execution_id"], status)

    daemon.deploy("parent", parent)
    daemon.run("parent", "install")
    misspelt = PARENT.replace("{name: {get_input", "{nmae: {get_input")
    assert "unknown input 'nmae'" in update("misspelt", misspelt, "failed")["error"]
    update("mended", PARENT, "terminated")
    assert database.done == ["create"]

    update("renamed", PARENT.replace("id: child", "id: other"), "terminated")
    assert ids(daemon, "/deployments") == ["other", "parent"]


# Beside the database: a server that cannot start with the name "bad", and a drift check.
WITH_WEB = DATABASE.replace(
    "    capabilities:",
    """\
      web:
        type: cloudify.nodes.Root
        interfaces:
          cloudify.interfaces.lifecycle:
            start: {implementation: start.sh, inputs: {name: {get_input: name}}}
      probe:
        type: cloudify.nodes.Root
        interfaces:
          cloudify.interfaces.lifecycle:
            check_drift: {implementation: probe.sh, inputs: {name: {get_input: name}}}
    capabilities:""",
).replace("create.sh, inputs: {name: {get_input: name}}", "create.sh, inputs: {name: db}")


class Nested:
    """The installed deployment "parent", whose component is WITH_WEB."""

    def __init__(self, daemon, blueprint, database):
        self.daemon, self.blueprint, self.database = daemon, blueprint, database
        self.versions = 0
        daemon.deploy("parent", self.write(PARENT, WITH_WEB))
        daemon.run("parent", "install")

    def write(self, main, child):
        files = self.database.as_folder | {
            "database/blueprint.yaml": dedent(child),
            "database/start.sh": f'[ "$name" != bad ] && [ ! -e {self.database.broken} ]',
            "database/probe.sh": f"[ ! -e {self.database.sick} ]",
        }
        self.versions += 1
        return self.blueprint(main, files, folder=f"v{self.versions}")

    def update(self, status="terminated", **body):
        started = self.daemon.post("/deployment-updates/parent/update/initiate", body)
        return self.daemon.finished(started["execution_id"], status)

    def move_to(self, main=PARENT, child=WITH_WEB, status="terminated"):
        main_file = self.write(main, child)
        self.daemon.upload(main_file.parent.name, main_file)
        return self.update(status, blueprint_id=main_file.parent.name)

    def child_states(self):
        return {one["state"] for one in self.daemon.items("/node-instances", deployment_id="child")}


@pytest.fixture
def nested(daemon, blueprint, database):
    return Nested(daemon, blueprint, database)


def test_correcting_a_failed_update_keeps_the_childs_data(nested, database):
    nested.update("failed", inputs={"name": "bad"})
    nested.update(inputs={"name": "good"})
    assert database.done == ["create"]
    assert nested.child_states() == {"started"}


def test_a_failed_drift_check_in_the_child_stops_the_update(daemon, nested, database):
    database.sick.touch()
    assert "nothing was updated" in nested.move_to(status="failed")["error"]
    assert daemon.get("/deployments/parent")["blueprint_id"] == "parent"

    nested.update(inputs={"name": "next"})  # now the child's own update answers that check
    assert database.done == ["create"]


def test_a_repeated_update_finishes_the_childs(nested, database):
    database.broken.touch()
    nested.update("failed", inputs={"name": "next"})
    database.broken.unlink()
    nested.update()
    assert nested.child_states() == {"started"}
    assert database.done == ["create"]


def test_an_update_applies_changed_secrets(daemon, nested):
    def secrets():
        names = [secret["key"] for secret in daemon.items("/secrets")]
        return {name: daemon.get(f"/secrets/{name}")["value"] for name in names}

    nested.move_to(PARENT.replace("hunter22", "swordfish, token: abcdefgh"))
    assert secrets() == {"db_password": "swordfish", "token": "abcdefgh"}
    nested.move_to()
    assert secrets() == {"db_password": "hunter22"}


def test_an_update_applies_a_changed_archive_under_the_same_id(daemon, nested, database):
    def supplied():
        return [name for name in ids(daemon, "/blueprints") if name.startswith("database")]

    def answering(value):
        return WITH_WEB + f"      answer: {{value: {value}}}\n"

    nested.move_to()
    assert daemon.items("/executions", deployment_id="child", workflow_id="update") == []
    invalid = nested.move_to(child=answering("{get_input: nowhere}"), status="failed")
    assert "nowhere" in invalid["error"]
    for value in 1, 1, 2:
        nested.move_to(child=answering(value))
        assert daemon.get("/deployments/child/capabilities")["capabilities"]["answer"] == value
        assert supplied() == [daemon.get("/deployments/child")["blueprint_id"]]
    assert len(daemon.items("/executions", deployment_id="child", workflow_id="update")) == 2
    assert database.done == ["create"]

    database.broken.touch()
    nested.move_to(PARENT.replace("{get_input: name}", "next"), answering(3), "failed")
    daemon.run("parent", "uninstall")
    assert supplied() == []


def test_a_blueprint_node_cannot_replace_a_blueprint_in_use(daemon, blueprint, database):
    main = """
        node_templates:
          supplier:
            type: cloudify.nodes.Blueprint
            properties: {resource_config: {id: database, blueprint_archive: database}}
    """
    daemon.deploy("parent", blueprint(main, database.as_folder))
    daemon.run("parent", "install")
    daemon.put("/deployments/user", {"blueprint_id": "database"})
    changed = main.replace("archive: database", "archive: other")
    files = {"other/blueprint.yaml": dedent(DATABASE) + "description: other"}
    files |= {f"other/{name}": text for name, text in database.scripts.items()}
    daemon.upload("v2", blueprint(changed, files, folder="v2"))
    update = daemon.post("/deployment-updates/parent/update/initiate", {"blueprint_id": "v2"})
    assert "a new id" in daemon.finished(update["execution_id"], "failed")["error"]
