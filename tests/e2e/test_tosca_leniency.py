"""Departures from TOSCA 1.x that have a plain meaning, and the bundled OpenStack types."""

import pytest
from support.templates import Templates, links

NODE = "topology_template: {node_templates: {a: {type: T}, b: {type: T}}}\n"


@pytest.fixture
def tosca(tutti):
    return Templates(tutti)


def twice(text):
    """A definition with the same departure under two names."""
    return f"{text.replace('X', 'one')}, {text.replace('X', 'two')}"


DEPARTURES = {
    "stands under 'node_types'": "node_types: {%s}"
    % twice("X: {derived_from: tosca.relationships.Root}"),
    "in place of parameters": "node_types: {%s}"
    % twice("X: {interfaces: {Standard: {create: {inputs: {type: map}}}}}"),
    "read as the default": "node_types: {T: {interfaces: {Standard: {inputs: {%s}}}}}"
    % twice("X: 3"),
    "is added to it here": "relationship_types: {R: {interfaces: {Configure: {%s}}}}"
    % twice("X: {}"),
    "unknown key 'desceription'": "node_types: {%s}" % twice("X: {desceription: text}"),
    "is read as 'tosca.capabilities.network.Bindable'": (
        "node_types: {T: {capabilities: {%s}}}" % twice("X: tosca.capabilities.Bindable")
    ),
    "read as their range": (
        "node_types: {T: {properties: {%s}}}"
        % twice("X: {type: integer, default: 22, constraints: [valid_values: [1, 65535]]}")
    ),
    "where a capability type is wanted": (
        "relationship_types: {%s}" % twice("X: {valid_target_types: [tosca.nodes.DBMS]}")
    ),
    "has no file, and is left out": "node_types: {T: {artifacts: {%s}}}"
    % twice("X: {type: Undefined}"),
    "as one of its properties": "node_types: {T: {artifacts: {%s}}}"
    % twice("X: {type: File, id: 7}"),
    "as an optional property": "artifact_types: {A: {%s}}" % twice("X: {type: string}"),
    "does not derive from the inherited type": (
        "node_types: {%s}"
        % twice("X: {derived_from: Compute, attributes: {networks: {type: list}}}")
    ),
    "is left unfulfilled": "node_types: {T: {requirements: [peer: Node]}}\n" + NODE,
    "does not define the requirement": (
        "topology_template: {node_templates: {a: {type: Root}, %s}}"
        % twice("X: {type: Root, requirements: [auth: {node: a, relationship: DependsOn}]}")
    ),
    "should be a name": (
        "topology_template: {node_templates: {a: {type: Root}, %s}}"
        % twice(
            "X: {type: Root, requirements: "
            "[dependency: {node: a, capability: {properties: {w: 1}}}]}"
        )
    ),
    "the standard's example of that name": "node_types: {%s}"
    % twice("X: {derived_from: tosca.nodes.DBMS.MySQL}"),
}


@pytest.mark.parametrize("message", DEPARTURES)
def test_a_departure_gets_one_warning_and_is_an_error_when_strict(tosca, message):
    (problem,) = tosca.problems(DEPARTURES[message], version="1.0")
    assert problem.startswith("warning: ") and message in problem

    problems = tosca.problems(DEPARTURES[message], "--strict", version="1.0")
    assert len(problems) == 2 and all(problem.startswith("error: ") for problem in problems)


OPENSTACK = """
    imports: [%s]
    topology_template:
      node_templates:
        login:
          type: tosca.nodes.openstack.authorization
          properties:
            {username: u, password: {get_secret: p}, project_name: p, auth_url: 'http://127.0.0.1'}
        net: {type: tosca.nodes.openstack.network, requirements: [auth: login]}
        subnet: {type: tosca.nodes.openstack.network.subnet, requirements: [auth: login, link: net]}
        port:
          type: tosca.nodes.openstack.network.port
          requirements: [auth: login, link: subnet, binding: vm]
        vm:
          type: tosca.nodes.openstack.compute
          capabilities: {host: {properties: {flavor: '1'}}}
          artifacts: {image_ref: {type: tosca.artifacts.openstack.image, properties: {id: i}}}
          requirements: [auth: login]
"""


@pytest.mark.parametrize(
    "address",
    [
        "'plugin:aiorchestra'",
        "../aiorchestra/types.yaml",
        "'https://example.org/aiorchestra/types.yaml'",
    ],
)
def test_the_bundled_openstack_types_keep_to_the_standard(tosca, address):
    plan = tosca.plan(OPENSTACK % address, "--strict")
    assert links(plan, "port") == [("inject_auth", "login"), ("linked", "subnet"), ("bind", "vm")]
    assert plan["nodes"]["vm"]["operations"]["Standard.start"]["inputs"]["task_retries"] == 30


def test_a_template_that_lost_the_openstack_types_is_told_of_the_bundled_ones(tosca, tutti):
    assert (
        "so the bundled OpenStack types are used" in tosca.problems(OPENSTACK % "../types.yaml")[0]
    )
    refusal = tutti("validate", tosca.write("main.yaml", OPENSTACK % ""), status=1).stderr
    assert refusal.count("error:") == 1 and "add plugin:aiorchestra to the imports" in refusal
