"""Uninstalling and deleting a deployment together with those that name it as their parent."""

import pytest
from support.waiting import wait_for

MEMBER = """
    node_templates:
      part:
        type: cloudify.nodes.Root
        interfaces: {cloudify.interfaces.lifecycle: {delete: delete.sh}}
"""
COMPONENT = """
      inner:
        type: cloudify.nodes.Component
        properties:
          resource_config:
            blueprint: {id: env, external_resource: true}
            deployment: {id: inner}
        relationships: [{type: cloudify.relationships.depends_on, target: part}]
"""
DELETE = """
    cd FOLDER
    name=$(ctx deployment id)
    touch "reached-$name"
    while [ -e "hold-$name" ]; do sleep 0.02; done
    if [ -e "fail-$name" ]; then ctx abort_operation 'told to fail'; exit 1; fi
    echo "$name" >> deleted
"""
RECURSIVE = {"recursive": True}


class Family:
    """`env`, with the children `db` and `app`. `app` uses `db`, and has the child `job`."""

    def __init__(self, daemon, blueprint, folder):
        self._daemon, self._blueprint, self.folder = daemon, blueprint, folder
        (folder / "deleted").touch()
        self.add("env")
        self.add("db", parent="env")
        self.add("app", parent="env", uses="db")
        self.add("job", parent="app")

    def add(self, name, parent=None, uses=None, nodes=""):
        main = MEMBER + nodes + "    capabilities: {port: {value: 1}}\n"
        if parent:
            main += f"    labels: {{csys-obj-parent: {{values: [{parent}]}}}}\n"
        if uses:
            main += f"    outputs: {{port: {{value: {{get_capability: [{uses}, port]}}}}}}\n"
        files = {"delete.sh": DELETE.replace("FOLDER", str(self.folder))}
        self._daemon.deploy(name, self._blueprint(main, files, folder=name))
        self._daemon.run(name, "install")

    @property
    def deleted(self):
        return (self.folder / "deleted").read_text().split()

    @property
    def ids(self):
        return [one["id"] for one in self._daemon.items("/deployments", _include="id")]


@pytest.fixture
def family(daemon, blueprint, tmp_path):
    return Family(daemon, blueprint, tmp_path)


def test_children_go_first_and_users_before_what_they_use(daemon, family):
    daemon.execute("env", "uninstall", expect=400)
    daemon.run("env", "uninstall", parameters=RECURSIVE)
    assert family.deleted == ["job", "app", "db", "env"]
    daemon.delete("/deployments/env", recursive=True)
    assert family.ids == []


def test_the_command_line_uninstalls_and_deletes_them(tutti, daemon, family):
    daemon.stop()
    tutti("uninstall", "-d", "env", "-p", "recursive=true")
    assert family.deleted == ["job", "app", "db", "env"]
    daemon.start()
    assert family.ids == []


def test_a_childs_component_goes_with_that_child(daemon, family):
    family.add("outer", parent="job", nodes=COMPONENT)
    daemon.run("env", "uninstall", parameters=RECURSIVE)
    assert family.deleted == ["inner", "outer", "job", "app", "db", "env"]


def test_a_user_outside_the_family_needs_force(daemon, family):
    family.add("stranger", uses="job")
    refusal = daemon.execute("env", "uninstall", expect=400, parameters=RECURSIVE)
    assert "'job' is used by 'stranger'" in refusal["message"]
    assert family.deleted == []
    daemon.run("env", "uninstall", parameters=RECURSIVE, force=True)
    assert family.deleted == ["job", "app", "db", "env"]


def test_a_failed_child_keeps_what_it_needs_until_the_resume(daemon, family):
    (family.folder / "fail-app").touch()
    uninstall = daemon.run("env", "uninstall", "failed", parameters=RECURSIVE)
    assert "deployment 'app' failed" in uninstall["error"] and "told to fail" in uninstall["error"]
    assert family.deleted == ["job"]
    (family.folder / "fail-app").unlink()
    daemon.post(f"/executions/{uninstall['id']}", {"action": "resume"})
    daemon.finished(uninstall)
    assert family.deleted == ["job", "app", "db", "env"]


def test_it_survives_a_kill(daemon, family):
    (family.folder / "hold-app").touch()
    uninstall = daemon.execute("env", "uninstall", parameters=RECURSIVE)
    wait_for((family.folder / "reached-app").exists)
    daemon.restart()
    (family.folder / "hold-app").unlink()
    daemon.finished(uninstall)
    assert list(dict.fromkeys(family.deleted)) == ["job", "app", "db", "env"]
    assert len(daemon.items("/executions", workflow_id="uninstall")) == 4


def test_a_refused_delete_deletes_no_child(daemon, family):
    for child in ["job", "app", "db"]:
        daemon.run(child, "uninstall", force=True)
    refusal = daemon.delete("/deployments/env", expect=400, recursive=True)
    assert "uninstall it first" in refusal["message"]
    assert family.ids == ["app", "db", "env", "job"]
