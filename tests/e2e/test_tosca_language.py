"""The grammar of TOSCA, from a template's text to its plan or its diagnostics."""

import pytest
from support.program import ROOT
from support.templates import VERSIONS, Templates, links


@pytest.fixture
def tosca(tutti):
    return Templates(tutti)


def with_property(definition, value, version):
    section = "service_template" if version == "2.0" else "topology_template"
    return f"""
        data_types:
          Pair: {{properties: {{a: {{type: integer}}, b: {{type: version, default: '1.0'}}}}}}
        node_types:
          T: {{properties: {{p: {definition}}}}}
        {section}:
          node_templates:
            n: {{type: T, properties: {{p: {value}}}}}
    """


@pytest.mark.parametrize("version", [version for version in VERSIONS if version != "2.0"])
def test_the_normative_types_answer_to_three_names_in_every_version(tosca, version):
    plan = tosca.plan(
        """
        topology_template:
          node_templates:
            disk: {type: tosca.nodes.BlockStorage, properties: {size: 1 GB}}
            vm: {type: 'tosca:Compute', capabilities: {host: {properties: {num_cpus: 2}}}}
            web: {type: WebServer, requirements: [host: vm]}
        """,
        "--strict",
        version=version,
    )
    assert plan["nodes"]["disk"]["type"] == "tosca.nodes.Storage.BlockStorage"
    assert ("tosca.nodes.Abstract.Compute" in plan["nodes"]["vm"]["type_hierarchy"]) == (
        version >= "1.2"
    )
    assert links(plan, "web") == [("HostedOn", "vm")]
    assert plan["nodes"]["web"]["host"] == "vm"


def test_the_simple_profile_is_bundled_for_2_0(tosca):
    plan = tosca.plan(
        """
        imports: [{profile: 'org.oasis-open.simple:2.0', namespace: s}]
        service_template:
          node_templates:
            vm: {type: 's:Compute'}
            db: {type: 's:DBMS', requirements: [host: vm]}
        """,
        "--strict",
        version="2.0",
    )
    assert plan["nodes"]["db"]["host"] == "vm"


@pytest.mark.parametrize(
    "version, definition, written, value",
    [
        ("1.3", "{type: version}", "1.10", "1.10"),
        ("1.3", "{type: Pair}", "{a: 1}", {"a": 1, "b": "1.0"}),
        ("1.3", "{type: list, entry_schema: Pair}", "[{a: 1, b: 2.20}]", [{"a": 1, "b": "2.20"}]),
        ("1.3", "{type: string}", "no", "no"),
        ("1.3", "{type: boolean}", "yes", True),
        ("1.3", "{type: integer}", "010", 10),
        ("1.3", "{type: string}", "$HOME", "$HOME"),
        ("1.3", "{type: string, default: d}", "null", "d"),
        ("1.3", "{type: scalar-unit.size, constraints: [less_than: 1 GiB]}", "1 gb", "1 gb"),
        ("1.3", "{type: version, constraints: [greater_than: 1.9]}", "1.10", "1.10"),
        ("2.0", "{type: string}", "$$HOME", "$HOME"),
        ("2.0", "{type: map, entry_schema: string}", "{$$a: b}", {"$a": "b"}),
        ("2.0", "{type: integer}", "0o17", 15),
        ("2.0", "{type: nil}", "null", None),
    ],
)
def test_values_are_read_by_their_types(tosca, version, definition, written, value):
    plan = tosca.plan(with_property(definition, written, version), version=version)
    assert plan["nodes"]["n"]["properties"]["p"] == value


@pytest.mark.parametrize(
    "version, definition, written, fault",
    [
        ("1.3", "{type: string}", "1.10", "must be a string"),
        ("1.3", "{type: Pair}", "{b: '1.0'}", "lacks the required field 'a'"),
        ("1.3", "{type: PortDef}", "0", "must be in the range"),
        ("1.3", "{type: scalar-unit.size, constraints: [less_than: 1 GB]}", "1 GiB", "less than"),
        ("1.3", "{type: string, constraints: [patern: a]}", "a", "unknown constraint 'patern'"),
        ("1.3", "{type: string, constraints: [pattern: '(']}", "a", "bad pattern"),
        ("1.3", "{type: string, validation: true}", "a", "'validation' belongs to TOSCA 2.0"),
        ("1.3", "{type: string}", "{concat: []}", "concat: expected"),
        ("1.3", "{type: string}", "{get_input: x}", "unknown input 'x'"),
        ("2.0", "{type: boolean}", "True", "lower case"),
        ("2.0", "{type: version}", "1.10", "must be a string"),
        ("2.0", "{type: string}", "null", "needs a value"),
        ("2.0", "{type: string, value: a}", "b", "has a fixed value"),
        ("2.0", "{type: integer, validation: {$less_than: [$value, 2]}}", "2", "less than 2"),
        ("2.0", "{type: integer, validation: [a]}", "2", "must be a call"),
        ("2.0", "{type: map, entry_schema: integer}", "{$sum: [1], b: 2}", "the only key"),
        ("2.0", "{type: integer}", "$value", "only in a validation clause"),
        ("2.0", "{type: string, type: string}", "a", "duplicate key"),
    ],
)
def test_a_value_that_does_not_fit_is_refused(tosca, version, definition, written, fault):
    problems = tosca.problems(with_property(definition, written, version), version=version)
    assert problems[0].startswith("error: ") and fault in problems[0]


def test_data_that_looks_like_a_cloudify_function_stays_data(tosca):
    plan = tosca.plan(with_property("{type: map}", "{merge: [a, b]}", "1.3"), "--deploy")
    assert plan["nodes"]["n"]["properties"]["p"] == {"tosca.literal": ['{"merge":["a","b"]}']}


def test_a_pattern_that_cannot_be_matched_in_linear_time_is_not_enforced(tosca):
    text = with_property("{type: string, constraints: [pattern: '.*(?<!-)']}", "a-", "1.3")
    assert tosca.problems(text) == ["warning: this pattern is not enforced"]


def test_nothing_follows_from_an_unknown_parent(tosca):
    text = """
        node_types: {T: {derived_from: Gone, properties: {a: 1, b: {default: 2}}}}
        topology_template:
          node_templates:
            n: {type: T, properties: {c: 3}, requirements: [host: m], interfaces: {Own: {}}}
            m: {type: WebServer, requirements: [host: o]}
            o: {type: T}
          outputs: {x: {value: {get_attribute: [n, d]}}}
    """
    assert tosca.problems(text) == ["error: unknown node type 'Gone'"]


def test_a_timeout_of_zero_is_none(tosca):
    plan = tosca.plan(
        """
        topology_template:
          node_templates:
            n:
              type: Root
              interfaces: {Standard: {create: {implementation: {primary: a.sh, timeout: 0}}}}
    """
    )
    assert plan["nodes"]["n"]["operations"]["Standard.create"]["timeout"] is None


def test_the_template_of_the_manual_deploys(tutti):
    page = (ROOT / "docs/tosca.md").read_text()
    (tutti.folder / "service.yaml").write_text(page.split("```yaml\n")[1].split("```")[0])
    tutti("install", "service.yaml", "-d", "shop", "--strict")
    assert tutti.json("outputs", "-d", "shop") == {"address": "localhost:5432"}


def test_a_refinement_adds_to_the_clauses_that_it_inherits(tosca):
    text = """
        node_types:
          A: {properties: {p: {type: integer, default: 1, constraints: [less_than: 10]}}}
          B: {derived_from: A, properties: {p: {constraints: [greater_than: 5]}}}
        topology_template:
          node_templates:
            high: {type: B, properties: {p: 10}}
            low: {type: B, properties: {p: 5}}
            fits: {type: B, properties: {p: 7}}
            unset: {type: B}
    """
    assert tosca.problems(text) == [
        "error: property 'p' must be less than 10, but is 10",
        "error: property 'p' must be greater than 5, but is 5",
        "error: node 'unset' lacks the required property 'p'",
    ]


def test_a_validation_clause_may_read_another_property(tosca):
    text = """
        node_types:
          T:
            properties:
              low: {type: integer}
              high:
                type: integer
                validation: {$greater_than: [$value, $get_property: [SELF, low]]}
        service_template:
          node_templates:
            good: {type: T, properties: {low: 1, high: 2}}
            bad: {type: T, properties: {low: 2, high: 1}}
    """
    assert tosca.problems(text, version="2.0") == [
        "error: property 'high' fails its validation against another property"
    ]


def test_a_scalar_type_has_the_units_of_its_ancestors(tosca):
    text = """
        data_types:
          Mass: {derived_from: scalar, units: {g: 1}, prefixes: {'': 1, k: 1000}}
          Load:
            derived_from: Mass
            prefixes: {M: 1000000}
            validation: {$less_than: [$value, 2 Mg]}
        service_template:
          node_templates: {}
          inputs:
            light: {type: Load, default: 1999 kg}
            heavy: {type: Load, default: 2000 kg}
    """
    (problem,) = tosca.problems(text, version="2.0")
    assert problem.startswith("error: input 'heavy' must be less than")


def test_operations_take_inputs_from_type_interface_and_template(tosca):
    tosca.write("lib/run.sh", "", None)
    tosca.write(
        "lib/types.yaml",
        """
        node_types:
          T:
            interfaces:
              Standard:
                inputs: {a: {type: integer, default: 1}, unset: {type: string}}
                operations:
                  create:
                    implementation: {primary: run.sh, timeout: 9}
                    inputs: {b: {type: integer, default: 2}, c: {type: integer, default: 3}}
        """,
    )
    plan = tosca.plan(
        """
        imports: [lib/types.yaml]
        topology_template:
          node_templates:
            n:
              type: T
              interfaces:
                tosca.interfaces.node.lifecycle.Standard:
                  inputs: {b: 20}
                  create: {inputs: {d: {type: integer, value: 4}}}
        """,
        "--strict",
    )
    ((name, operation),) = plan["nodes"]["n"]["operations"].items()
    assert (name, operation["timeout"]) == ("Standard.create", 9)
    assert operation["inputs"] == {"a": 1, "b": 20, "c": 3, "d": 4}


def test_a_copy_keeps_what_it_does_not_change(tosca):
    plan = tosca.plan(
        """
        topology_template:
          node_templates:
            a: {type: BlockStorage, properties: {size: 1 GB, name: first}}
            b: {copy: a, properties: {name: second}}
    """
    )
    assert plan["nodes"]["b"]["properties"] == plan["nodes"]["a"]["properties"] | {"name": "second"}


@pytest.mark.parametrize(
    "call, fault",
    [
        ("get_attribute: [HOST, private_address]", None),
        ("get_property: [HOST, host, num_cpus]", None),
        ("get_property: [SELF, host, port]", None),
        ("get_attribute: [SELF, name]", None),
        ("get_attribute: [vm, networks, public, addresses, 0]", None),
        ("get_operation_output: [vm, Standard, create, id]", None),
        ("get_secret: token", None),
        ("get_attribute: [HOST, colour]", "no host of node 'db' has 'colour'"),
        ("get_property: [vm, private_address]", "node 'vm' has no property 'private_address'"),
        ("get_property: [vm, host, cpus]", "capability 'host' of node 'vm' has no property 'cpus'"),
        ("get_attribute: [vm, networks, public, adresses]", "unknown field 'adresses'"),
        ("get_property: [TARGET, name]", "TARGET can be used only in a relationship"),
        ("get_artifact: [SELF, dump]", "unknown artifact 'dump'"),
        ("get_operation_output: [vm, Standard, craete, id]", "unknown operation 'craete'"),
        ("get_nodes_of_type: Comptue", "unknown node type 'Comptue'"),
    ],
)
def test_what_a_call_of_1_x_names_must_exist(tosca, call, fault):
    text = f"""
        topology_template:
          node_templates:
            vm: {{type: Compute}}
            dbms: {{type: DBMS, requirements: [host: vm]}}
            db:
              type: Database
              properties: {{name: d}}
              requirements: [host: dbms]
              interfaces: {{Standard: {{inputs: {{x: {{{call}}}}}}}}}
    """
    assert tosca.problems(text) == ([f"error: {fault}"] if fault else [])


@pytest.mark.parametrize(
    "path, fault",
    [
        ("a, RELATIONSHIP, peer, 0, TARGET, CAPABILITY, door, width", None),
        ("a, ALL, RELATIONSHIP, peer, CAPABILITY, width", None),
        ("b, CAPABILITY, door, RELATIONSHIP, ALL, SOURCE, anything", None),
        ("a, RELATIONSHIP, pear, TARGET, size", "unknown requirement 'pear'"),
        ("a, RELATIONSHIP, peer, TARGET, size", "node 'b' has no property 'size'"),
        ("a, RELATIONSHIP, peer, size", "relationship 'R' has no property 'size'"),
        ("b, CAPABILITY, door", "the path ends at 'door', and names nothing of it"),
        ("SELF, size", "SELF can be used only in a node or a relationship"),
        ("HOST, size", "TOSCA 2.0 has no HOST"),
    ],
)
def test_a_tosca_path_is_followed(tosca, path, fault):
    text = f"""
        capability_types: {{C: {{properties: {{width: {{type: integer, default: 1}}}}}}}}
        relationship_types: {{R: {{}}}}
        node_types:
          A: {{requirements: [peer: {{capability: C, relationship: R}}]}}
          B: {{capabilities: {{door: C}}}}
        service_template:
          node_templates: {{a: {{type: A, requirements: [peer: b]}}, b: {{type: B}}}}
          outputs: {{o: {{value: {{$get_property: [{path}]}}}}}}
    """
    assert tosca.problems(text, version="2.0") == ([f"error: {fault}"] if fault else [])


@pytest.mark.parametrize(
    "steps, fault",
    [
        ("a: {target: all, activities: [call_operation: Standard.stop], on_success: [b]}", None),
        (
            "a: {target: app, target_relationship: host, "
            "activities: [call_operation: Configure.add_target]}",
            None,
        ),
        ("a: {target: vn, activities: [set_state: started]}", "unknown node or group 'vn'"),
        (
            "a: {target: vm, activities: [call_operation: Standard.halt]}",
            "unknown operation 'Standard.halt'",
        ),
        ("a: {target: vm, activities: [set_status: up]}", "unknown activity 'set_status'"),
        ("a: {target: vm, activities: [set_state: started], on_failure: [c]}", "unknown step 'c'"),
        (
            "a: {target: vm, activities: [set_state: started], on_success: [a]}",
            "steps form a cycle: a -> a",
        ),
        ("a: {activities: [inline: w]}", "workflows form a cycle: w -> w"),
        ("a: {activities: [set_state: started]}", "'a' lacks the required key 'target'"),
    ],
)
def test_the_steps_of_a_workflow_are_checked(tosca, steps, fault):
    text = f"""
        topology_template:
          node_templates:
            vm: {{type: Compute}}
            app: {{type: WebServer, requirements: [host: vm]}}
          groups: {{all: {{type: Root, members: [vm, app]}}}}
          workflows:
            w:
              steps:
                {steps}
                b: {{target: vm, activities: [delegate: deploy]}}
    """
    assert tosca.problems(text) == ([f"error: {fault}"] if fault else [])


def test_groups_and_policies_take_only_the_types_that_they_list(tosca):
    text = """
        group_types: {Machines: {members: [Compute]}}
        policy_types: {Spread: {targets: [Machines], properties: {zones: {type: integer}}}}
        topology_template:
          node_templates: {vm: {type: Compute}, other: {type: Root}}
          groups: {all: {type: Machines, members: [vm, other]}}
          policies:
            - good: {type: Spread, targets: [all], properties: {zones: 2}}
            - bad: {type: Spread, targets: [vm]}
    """
    assert tosca.problems(text) == [
        "error: 'other' is of type 'tosca.nodes.Root', "
        "and 'Machines' takes only 'tosca.nodes.Compute'",
        "error: 'bad' lacks the required property 'zones'",
        "error: 'vm' is of type 'tosca.nodes.Compute', and 'Spread' takes only 'Machines'",
    ]


def test_what_has_no_instance_is_read_as_a_constant(tosca):
    text = """
        policy_types:
          P: {properties: {zones: {type: list}, last: {type: string}}}
        topology_template:
          relationship_templates: {spare: {type: AttachesTo, properties: {location: /data}}}
          policies:
            - spread: {type: P, properties: {zones: [a, b], last: {get_property: [SELF, %s]}}}
          outputs:
            place: {value: {get_attribute: [spare, location]}}
            zone: {value: {get_property: [spread, last]}}
    """
    outputs = tosca.plan(text % "zones, 1")["outputs"]
    assert outputs == {"place": {"value": "/data"}, "zone": {"value": "b"}}
    assert "is defined by itself" in tosca.problems(text % "last")[0]


def test_types_cannot_multiply_a_short_text_without_limit(tosca):
    chain = "".join(f"  T{n + 1}: {{derived_from: T{n}}}\n" for n in range(120))
    assert "deeper than the limit" in tosca.problems(f"node_types:\n  T0: {{}}\n{chain}")[0]

    doubling = "".join(
        f"  D{n + 1}: {{properties: {{a: {{type: D{n}, default: {{}}}}, "
        f"b: {{type: D{n}, default: {{}}}}}}}}\n"
        for n in range(60)
    )
    first = "  D0: {properties: {text: {type: string, default: %s}}}\n" % ("x" * 1_000_000)
    assert "more than the limit" in tosca.problems(f"data_types:\n{first}{doubling}")[0]
