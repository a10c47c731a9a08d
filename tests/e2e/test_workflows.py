"""Day-two workflows with real scripts: update, and being killed in the middle."""

import json

import pytest
from support.waiting import wait_for

# Logs "VERSION NODE OPERATION SIZE". A file "hold-NODE-OPERATION" makes it wait until the file has
# gone, and "fail-NODE-OPERATION" makes it fail once.
OPERATION = """
    #!/bin/bash
    set -eu
    operation=$(ctx operation name)
    name="$node-${operation##*.}"
    if [ -e "$folder/hold-$name" ]; then
        touch "$folder/reached"
        while [ -e "$folder/hold-$name" ]; do sleep 0.05; done
    fi
    if rm "$folder/fail-$name" 2>/dev/null; then ctx abort_operation "told to fail"; fi
    echo "VERSION $node ${operation##*.} $size" >> "$folder/trace"
"""

TYPES = """
    inputs:
      folder: {type: string}
      size: {default: 1}
    dsl_definitions:
      run: &run
        implementation: operation.sh
        inputs:
          folder: {default: {get_input: folder}}
          node: {default: {get_property: [SELF, name]}}
          size: {default: {get_property: [SELF, size]}}
      link: &link
        implementation: operation.sh
        inputs:
          folder: {default: {get_input: folder}}
          node: {default: link}
          size: {default: 0}
    node_types:
      Part:
        derived_from: cloudify.nodes.Root
        properties: {name: {}, size: {default: 1}}
        interfaces:
          cloudify.interfaces.lifecycle: {create: *run, start: *run, delete: *run}
      Updatable:
        derived_from: Part
        interfaces:
          cloudify.interfaces.lifecycle: {update: *run}
    relationships:
      linked:
        derived_from: cloudify.relationships.connected_to
        source_interfaces:
          cloudify.interfaces.relationship_lifecycle: {establish: *link, unlink: *link}
    node_templates:
"""

STACK = """
      web: {type: Part, properties: {name: web, size: {get_input: size}}}
      lb: {type: Part, properties: {name: lb}, relationships: [{type: linked, target: web}]}
"""


class Site:
    """The deployment "site", installed from `nodes`."""

    def __init__(self, tutti, blueprint, nodes=STACK):
        self.tutti = tutti
        self.blueprint = blueprint
        self.trace = tutti.folder / "trace"
        tutti("install", self.version("v1", nodes), "-d", "site", "-i", f"folder={tutti.folder}")
        self.ran()

    def version(self, name, nodes=STACK):
        files = {"operation.sh": OPERATION.replace("VERSION", name)}
        return self.blueprint(TYPES + nodes, files, folder=name)

    def __call__(self, *arguments, **options):
        return self.tutti(*arguments, "-d", "site", **options)

    def ran(self):
        """The operations that have finished since the last call."""
        lines = self.trace.read_text().splitlines()
        self.trace.write_text("")
        return lines

    def instances(self):
        return self.tutti.json("instances", "-d", "site")

    def states(self):
        return sorted(f"{one['node_id']} {one['state']}" for one in self.instances())

    def fail(self, operation):
        (self.tutti.folder / f"fail-{operation}").touch()

    def kill_during(self, operation, *arguments):
        hold = self.tutti.folder / f"hold-{operation}"
        reached = self.tutti.folder / "reached"
        hold.touch()
        others = set(self.tutti.family.living())
        command = self.tutti.start(*arguments, "-d", "site")
        wait_for(lambda: reached.exists() or command.status is not None)
        assert command.status is None, command
        command.kill()
        wait_for(lambda: set(self.tutti.family.living()) <= others, "the script to be ended")
        hold.unlink()
        reached.unlink()


@pytest.fixture
def site(tutti, blueprint):
    return Site(tutti, blueprint)


REINSTALL_WEB = [
    "v1 link unlink 0",
    "v1 web delete 1",
    "v2 web create 2",
    "v2 web start 2",
    "v2 link establish 0",
]


def test_an_update_takes_down_with_the_old_scripts_and_inputs(client, blueprint):
    site = Site(client, blueprint)
    site("update", site.version("v2"), "-i", "size=2")
    assert site.ran() == REINSTALL_WEB

    site("update", site.version("v3"))
    assert site.ran() == []
    site("uninstall")
    assert site.ran() == ["v3 link unlink 0", "v3 lb delete 1", "v3 web delete 2"]


def test_an_update_adds_removes_and_updates_in_place(tutti, blueprint):
    nodes = """
      DB: {type: Part, properties: {name: DB}}
      app:
        type: Updatable
        properties: {name: app, size: {get_input: size}}
        relationships: [{type: linked, target: DB}]
    """
    site = Site(tutti, blueprint, nodes.replace("DB", "mysql"))
    site("update", site.version("v2", nodes.replace("DB", "postgres")), "-i", "size=2")
    assert site.ran() == [
        "v1 link unlink 0",
        "v1 mysql delete 1",
        "v2 postgres create 1",
        "v2 postgres start 1",
        "v2 app update 2",
        "v2 link establish 0",
    ]
    assert site.states() == ["app started", "postgres started"]


def test_a_drift_check_runs_the_new_script_and_the_takedown_the_old(tutti, blueprint):
    nodes = """
      web:
        type: Part
        properties: {name: web, size: {get_input: size}}
        interfaces: {cloudify.interfaces.lifecycle: {check_drift: drift.sh}}
    """

    def version(name, answer):
        files = {
            "operation.sh": OPERATION.replace("VERSION", name),
            "drift.sh": f"#!/bin/bash\nctx returns {answer}",
        }
        return blueprint(TYPES + nodes, files, folder=name)

    version("v1", "@false")
    site = Site(tutti, blueprint, nodes)
    site("update", version("v2", "@true"), "-i", "size=2")
    assert site.ran() == ["v1 web delete 1", "v2 web create 2", "v2 web start 2"]
    site("update", version("v3", "@false"), "-i", "size=3")
    assert site.ran() == []


def test_a_preview_shows_the_change_and_makes_none(site):
    before = site.instances()
    shown = site("update", site.version("v2"), "-i", "size=2", "--preview").stdout
    assert "web.properties.size: 1 -> 2" in shown
    assert "lifecycle.create.inputs.size: 1 -> 2" in shown
    assert "5 operations would run" in shown
    assert site.ran() == []
    assert site.instances() == before


@pytest.mark.parametrize("operation", ["web-delete", "web-create", "link-establish"])
def test_a_failed_update_is_finished_by_the_next(site, operation):
    site.fail(operation)
    site("update", site.version("v2"), "-i", "size=2", status=1)
    site("update", site.version("v2"), "-i", "size=2")
    assert site.ran()[-3:] == REINSTALL_WEB[-3:]
    assert site.states() == ["lb started", "web started"]


@pytest.mark.parametrize("operation", ["web-delete", "web-start"])
def test_a_killed_update_resumes(site, operation):
    site.kill_during(operation, "update", site.version("v2"), "-i", "size=2")
    site("resume")
    assert site.ran() == REINSTALL_WEB


@pytest.mark.parametrize("operation", ["web-delete", "web-start"])
def test_a_killed_heal_resumes(site, operation):
    web = next(one["id"] for one in site.instances() if one["node_id"] == "web")
    site.kill_during(operation, "run", "heal", "-p", f"node_instance_id={web}")
    site("resume")
    assert site.ran() == [
        "v1 link unlink 0",
        "v1 web delete 1",
        "v1 web create 1",
        "v1 web start 1",
        "v1 link establish 0",
    ]


def scale(delta):
    return "run", "scale", "-p", "scalable_entity_name=web", "-p", f"delta={delta}"


def test_a_killed_scale_resumes_without_scaling_twice(site):
    site.kill_during("web-start", *scale(1))
    site("resume")
    assert site.ran() == ["v1 web create 1", "v1 web start 1", "v1 link establish 0"]
    assert site.states() == ["lb started", "web started", "web started"]

    site.kill_during("web-delete", *scale(-1))
    site("resume")
    assert site.ran() == ["v1 link unlink 0", "v1 web delete 1"]
    assert site.states() == ["lb started", "web started"]


def test_a_failed_scale_out_leaves_nothing_even_if_killed_while_clearing_up(site):
    before = site.instances()
    site.fail("web-start")
    site.kill_during("web-delete", *scale(2))
    assert "told to fail" in site("resume", status=1).stderr
    assert site.ran().count("v1 web delete 1") == 2
    assert site.instances() == before

    site("resume")
    assert site.states() == ["lb started"] + ["web started"] * 3


def test_a_misspelt_parameter_value_runs_nothing(site):
    refused = site("run", "scale", "-p", "scalable_entity_name=wab", status=1)
    assert "did you mean 'web'?" in refused.stderr
    assert site.ran() == []


def test_an_update_that_lacks_an_executor_takes_nothing_down(site):
    plugin = "    plugins: {acme: {executor: central_deployment_agent, install: false}}"
    unserved = "interfaces: {cloudify.interfaces.lifecycle: {configure: acme.tasks.tune}}"
    nodes = STACK.replace("web: {type: Part,", f"web: {{type: Part, {unserved},") + plugin
    before = site.instances()
    refused = site("update", site.version("v2", nodes), status=1)
    assert "no executor serves 'tasks.tune', which node 'web'" in refused.stderr
    assert site.ran() == []
    assert site.instances() == before


def failed(site, operation, *arguments):
    """The id of an execution that has failed at `operation`."""
    site.fail(operation)
    return json.loads(site(*arguments, "--json", status=1).stdout)["execution"]["id"]


@pytest.mark.parametrize("stopped", ["scale", "update", "reinstall"])
def test_an_execution_that_was_overtaken_is_not_resumed(site, stopped):
    if stopped == "scale":
        site(*scale(1))
        old = failed(site, "web-delete", *scale(-1))
    elif stopped == "update":
        old = failed(site, "web-delete", "update", site.version("v2"), "-i", "size=2")
    else:
        old = failed(site, "web-start", "run", "reinstall")
    site("run", "install")
    site.ran()
    before = site.instances()
    refusal = site("resume", "--execution", old, status=1).stderr
    assert "'install' has changed" in refusal and f"start '{stopped}' anew" in refusal
    assert site.ran() == []
    assert site.instances() == before


def test_workflows_that_change_nothing_leave_an_execution_resumable(site):
    old = failed(site, "web-start", "run", "reinstall")
    site("run", "execute_operation", "-p", "operation=create")
    site("run", "uninstall", "--dry-run")
    site("run", "scale", "-p", "scalable_entity_name=wab", status=1)
    site("resume", "--execution", old)
    assert site.states() == ["lb started", "web started"]


@pytest.mark.parametrize("subgraph_retries", [0, 1])
def test_a_scale_out_is_rolled_back_beside_a_branch_that_never_ends(
    tutti, blueprint, tmp_path, subgraph_retries
):
    main = blueprint(
        """
        node_templates:
          broken:
            type: cloudify.nodes.Root
            interfaces: {cloudify.interfaces.lifecycle: {create: abort.sh}}
          stubborn:
            type: cloudify.nodes.Root
            interfaces:
              cloudify.interfaces.lifecycle: {create: {implementation: retry.sh, max_retries: -1}}
        groups: {both: {members: [broken, stubborn]}}
        policies: {scaling: {type: cloudify.policies.scaling, targets: [both]}}
        """,
        {
            "abort.sh": f"[ ! -e {tmp_path}/trouble ] || ctx abort_operation hopeless",
            "retry.sh": f"[ ! -e {tmp_path}/trouble ] || ctx retry_operation again",
        },
    )
    tutti("install", main, "-d", "d")
    (tmp_path / "trouble").touch()
    options = "-d", "d", "--wait-after-fail", 1, "--subgraph-retries", subgraph_retries
    ended = tutti("run", "scale", "-p", "scalable_entity_name=both", *options, status=1)
    assert "hopeless" in ended.stderr
    assert len(tutti.json("instances", "-d", "d")) == 2
