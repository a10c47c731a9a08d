"""Values keep, and are held to, the types that a TOSCA template declares for them."""

import pytest
from support.templates import Templates


@pytest.fixture
def tosca(tutti):
    return Templates(tutti)


def outputs_of(tosca, text, *options):
    tosca.tutti("install", tosca.write("main.yaml", text), "-d", "t", "--offline", *options)
    return tosca.tutti.json("outputs", "-d", "t")


def test_a_shell_output_takes_the_type_of_its_attribute(tosca):
    tosca.write("job.sh", "n=8080 ok=true all=[1,2] word=007 odd=many part=3 port=81", None)
    tosca.write("wire.sh", "n=5", None)
    text = """
        data_types: {Limits: {properties: {most: {type: integer}}}}
        relationship_types:
          Wire:
            derived_from: DependsOn
            attributes: {lanes: {type: integer}}
            interfaces:
              Configure:
                operations: {add_target: {implementation: wire.sh, outputs: {n: [SELF, lanes]}}}
        node_types:
          Job:
            capabilities: {api: Endpoint}
            attributes:
              n: {type: integer}
              ok: {type: boolean}
              all: {type: list, entry_schema: integer}
              word: {type: string}
              odd: {type: integer}
              limits: {type: Limits}
        topology_template:
          node_templates:
            base: {type: Root}
            job:
              type: Job
              requirements: [dependency: {node: base, relationship: wire}]
              interfaces:
                Standard:
                  operations:
                    create:
                      implementation: job.sh
                      outputs:
                        n: [SELF, n]
                        ok: [SELF, ok]
                        all: [SELF, all]
                        word: [SELF, word]
                        odd: [SELF, odd]
                        part: [SELF, limits, most]
                        port: [SELF, api, port]
          relationship_templates: {wire: {type: Wire}}
          outputs:
            read:
              value:
                - get_attribute: [job, n]
                - get_attribute: [job, ok]
                - get_attribute: [job, all]
                - get_attribute: [job, word]
                - get_attribute: [job, odd]
                - get_attribute: [job, limits]
                - get_attribute: [job, api, port]
                - get_attribute: [wire, lanes]
    """
    read = outputs_of(tosca, text)["read"]
    assert read == [8080, True, [1, 2], "007", "many", {"most": 3}, 81, 5]


def test_a_file_of_inputs_is_read_as_the_template_is(tosca, tutti):
    given = tosca.write("given.yaml", "ver: 1.10\nword: no\nn: 010\nflag: yes\non: [off]\n", None)
    text = """
        topology_template:
          inputs:
            ver: {type: version}
            word: {type: string}
            n: {type: integer}
            flag: {type: boolean}
            on: {type: list}
          node_templates: {a: {type: Root}}
          outputs:
            all:
              value: [get_input: ver, get_input: word, get_input: n, get_input: flag, get_input: on]
          workflows:
            w:
              inputs: {ver: {type: version, constraints: [equal: 1.10]}}
              steps: {one: {target: a, activities: [set_state: started]}}
    """
    assert outputs_of(tosca, text, "-i", given)["all"] == ["1.10", "no", 10, True, ["off"]]
    tutti("validate", "main.yaml", "-i", given)
    tutti("run", "w", "-d", "t", "-p", "ver: 1.10")


def test_the_inputs_of_an_operation_are_held_to_their_declarations(tosca, tutti):
    tosca.write("job.sh", "", None)
    text = """
        node_types:
          Job:
            interfaces:
              Standard:
                operations:
                  create:
                    implementation: job.sh
                    inputs:
                      n: {type: integer, constraints: [less_than: 10]}
                      size: {type: integer}
                      forgotten: {type: string}
                      spare: {type: string, required: false}
        topology_template:
          inputs: {n: {type: integer, default: 10}, word: {type: string, default: x}}
          node_templates:
            job:
              type: Job
              interfaces:
                Standard:
                  operations: {create: {inputs: {n: {get_input: n}, size: {get_input: word}}}}
    """
    assert sorted(tosca.problems(text)) == [
        "warning: input 'word' is of type string, and the operation takes integer",
        "warning: operation 'Standard.create' of node 'job' lacks the required input 'forgotten'",
    ]
    assert "of node 'job' must be less than 10, but is 10" in tosca.refusal(text)
    tutti("plan", "main.yaml", "--deploy", "-i", "n=9")


@pytest.mark.parametrize(
    "inputs, problems",
    [
        ("{n: 1}", []),
        ("{n: 99}", ["input 'n' of workflow 'inner' must be less than 5, but is 99"]),
        ("{}", ["input 'n' of workflow 'inner' is required, but has no value"]),
        ("{n: 1, typo: 2}", ["input 'typo' of workflow 'inner' is not declared"]),
    ],
)
def test_the_inputs_of_an_inlined_workflow_are_checked(tosca, inputs, problems):
    text = """
        topology_template:
          node_templates: {a: {type: Root}}
          workflows:
            inner:
              inputs: {n: {type: integer, constraints: [less_than: 5]}}
              steps: {one: {target: a, activities: [set_state: started]}}
            outer: {steps: {one: {activities: [inline: {workflow: inner, inputs: %s}]}}}
    """
    assert tosca.problems(text % inputs) == [f"warning: {one}" for one in problems]


def test_a_property_is_held_to_the_input_of_the_template_that_stands_in(tosca):
    tosca.write("types.yaml", "node_types: {Store: {properties: {name: {type: string}}}}")
    inner = """
        imports: [types.yaml]
        topology_template:
          inputs: {name: {type: string, constraints: [max_length: 3]}}
          substitution_mappings: {node_type: Store}
          node_templates: {engine: {type: Root}}
    """
    tosca.write("inner.yaml", inner)
    text = """
        imports: [types.yaml, inner.yaml]
        topology_template:
          node_templates: {db: {type: Store, directives: [substitute], properties: {name: %s}}}
    """
    assert tosca.problems(text % "abc") == []
    fault = "input 'name' of the template for node 'db' must have a length of at most 3"
    assert tosca.problems(text % "abcd") == [f"warning: {fault}"]
    assert tosca.problems(text % "abcd", "--strict") == [f"error: {fault}"]


@pytest.mark.parametrize("target", ["pool", "Pool"])
def test_a_count_from_an_input_is_held_to_the_count_range(tosca, tutti, target):
    text = """
        capability_types: {Slot: {}}
        relationship_types: {Uses: {}}
        node_types:
          Pool: {capabilities: {slot: Slot}}
          Worker:
            requirements: [slot: {capability: Slot, relationship: Uses, count_range: [1, 2]}]
        service_template:
          inputs: {n: {type: integer, default: 3}}
          node_templates:
            pool: {type: Pool, count: 3}
            worker: {type: Worker, requirements: [slot: {node: %s, count: {$get_input: n}}]}
    """
    assert "'slot' of node 'worker' must be at most 2" in tosca.refusal(text % target, "2.0")
    tutti("plan", "main.yaml", "--deploy", "-i", "n=2")
    assert "at least 1" in tutti("plan", "main.yaml", "--deploy", "-i", "n=0", status=1).stderr


def test_a_property_from_an_input_is_read_with_the_defaults_of_its_type(tosca):
    text = """
        data_types: {Pair: {properties: {a: {type: string, default: A}, b: {type: integer}}}}
        node_types:
          Holder: {properties: {pair: {type: Pair}}}
          Reader: {properties: {a: {type: string}}}
        topology_template:
          inputs: {given: {type: map, default: {b: 3}}}
          node_templates:
            reader: {type: Reader, properties: {a: {get_property: [holder, pair, a]}}}
            holder: {type: Holder, properties: {pair: {get_input: given}}}
          outputs:
            pair: {value: {get_property: [holder, pair]}}
            a: {value: {get_property: [reader, a]}}
    """
    assert outputs_of(tosca, text) == {"pair": {"a": "A", "b": 3}, "a": "A"}
