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
