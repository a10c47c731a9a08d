"""How TOSCA's requirements find their targets, and abstract nodes their templates."""

import pytest
from support.templates import Templates, links


@pytest.fixture
def tosca(tutti):
    return Templates(tutti)


MACHINES = """
    topology_template:
      node_templates:
        small: {type: Compute, capabilities: {host: {properties: {mem_size: 512 MB}}}}
        large:
          type: Compute
          capabilities: {host: {properties: {mem_size: 4 GB}}, os: {properties: {version: 12.10}}}
        disk: {type: BlockStorage}
"""


@pytest.mark.parametrize(
    "requirements, host",
    [
        ("[]", "small"),
        ("[host: large]", "large"),
        ("[host: Compute]", "small"),
        (
            "[host: {node_filter: {capabilities: "
            "[host: {properties: [mem_size: {greater_than: 1 GiB}]}]}}]",
            "large",
        ),
        (
            "[host: {node_filter: {capabilities: "
            "[OperatingSystem: {properties: [version: 12.10]}]}}]",
            "large",
        ),
        *(
            (
                "[host: {node_filter: {capabilities: [os: {properties: [version: %s]}]}}]" % test,
                "large",
            )
            for test in ("12.10.0", "{equal: 12.10.0}", "{valid_values: [12.1, 12.10.0]}")
        ),
    ],
)
def test_a_requirement_finds_its_target(tosca, requirements, host):
    plan = tosca.plan(
        f"{MACHINES}        app: {{type: WebServer, requirements: {requirements}}}", "--deploy"
    )
    assert links(plan, "app") == [("HostedOn", host)]


@pytest.mark.parametrize(
    "requirements, problem",
    [
        ("[host: disk]", "error: node 'disk' does not fit requirement 'host'"),
        ("[host: lagre]", "error: unknown node 'lagre'"),
        ("[hots: large]", "error: unknown requirement 'hots'"),
        ("[host: {node: large, capability: hots}]", "error: unknown capability 'hots'"),
        (
            "[host: {node: large, relationship: HostedIn}]",
            "error: unknown relationship type 'HostedIn'",
        ),
        ("[host: large, dependency: app]", "error: requirements form a cycle: app -> app"),
        (
            "[host: large, host: small]",
            "warning: requirement 'host' takes at most 1 target, and is given 2",
        ),
    ],
)
def test_a_faulty_requirement_is_explained(tosca, requirements, problem):
    text = f"{MACHINES}        app: {{type: WebServer, requirements: {requirements}}}"
    assert tosca.problems(text) == [problem]


def test_a_requirement_that_nothing_fits_is_valid_but_cannot_be_deployed(tosca):
    refusal = tosca.refusal("topology_template: {node_templates: {app: {type: WebServer}}}")
    assert "a node of type tosca.nodes.Compute" in refusal


def test_peers_may_connect_to_each_other_but_cannot_be_deployed(tosca):
    text = """
        node_types:
          Peer:
            capabilities: {line: Endpoint}
            requirements: [peer: {capability: Endpoint, relationship: ConnectsTo}]
        topology_template:
          node_templates:
            a: {type: Peer, requirements: [peer: b]}
            b: {type: Peer, requirements: [peer: a]}
    """
    assert tosca.problems(text) == ["warning: requirements form a cycle: a -> b -> a"]
    assert "part of a cycle" in tosca.refusal(text)


def test_a_capability_takes_no_more_sources_than_its_occurrences(tosca):
    text = """
        node_types:
          Socket: {capabilities: {hole: {type: Attachment, occurrences: [0, 1]}}}
          Plug: {requirements: [socket: Attachment]}
        topology_template:
          node_templates:
            first: {type: Socket}
            second: {type: Socket}
            a: {type: Plug, requirements: [socket: first]}
            b: {type: Plug%s}
    """
    assert links(tosca.plan(text % "", "--deploy"), "b") == [("Root", "second")]
    assert "more sources than" in tosca.problems(text % ", requirements: [socket: first]")[0]


@pytest.mark.parametrize(
    "requirements, fault",
    [
        ("[peer: {node: b, count: 2}, peer: {optional: true}]", None),
        ("[peer: {node: [b, 1], allocation: {seats: 1}}, peer: b]", None),
        ("[peer: b, peer: {optional: true}]", "needs at least 2 mandatory targets, and is given 1"),
        ("[peer: {count: 4}]", "takes at most 3 targets, and is given 4"),
        ("[peer: {count: 2, allocation: {name: x}}]", "cannot be allocated"),
        ("[peer: {count: 2, allocation: {seat: 1}}]", "unknown property 'seat'"),
        ("[peer: {count: 2, node: b, relationship: Other}]", "'Other' does not derive from 'R'"),
        ("[peer: {count: 2, node: shy}]", "admits only sources of type 'B'"),
    ],
)
def test_counts_allocations_and_types_in_2_0(tosca, requirements, fault):
    text = f"""
        capability_types:
          C:
            properties: {{seats: {{type: integer, default: 9}}, name: {{type: string, default: n}}}}
        relationship_types: {{R: {{}}, Other: {{}}}}
        node_types:
          A: {{requirements: [peer: {{capability: C, relationship: R, count_range: [2, 3]}}]}}
          B: {{capabilities: {{door: C}}}}
          Shy: {{capabilities: {{door: {{type: C, valid_source_node_types: [B]}}}}}}
        service_template:
          node_templates:
            a: {{type: A, requirements: {requirements}}}
            b: {{type: B, count: 3}}
            shy: {{type: Shy}}
    """
    problems = tosca.problems(text, version="2.0")
    assert [fault in problem for problem in problems] == ([True] if fault else []), problems


def write_stores(tosca):
    tosca.write(
        "types.yaml",
        """
        node_types:
          Store:
            derived_from: DBMS
            properties: {kind: {type: string}}
            attributes: {url: {type: string}}
        """,
    )
    for kind, port in ("small", 1), ("large", 2):
        tosca.write(
            f"{kind}.yaml",
            f"""
            imports: [types.yaml]
            topology_template:
              inputs:
                label: {{type: string}}
                number: {{type: integer, default: {port}}}
              substitution_mappings:
                node_type: Store
                substitution_filter: {{properties: [kind: {kind}]}}
                properties: {{kind: [label]}}
                attributes: {{url: [where]}}
                capabilities: {{host: [engine, host]}}
                requirements: {{host: [engine, host]}}
              node_templates:
                engine: {{type: DBMS, properties: {{port: {{get_input: number}}}}}}
              outputs:
                where: {{value: {{concat: [get_input: label, ':', get_attribute: [engine, port]]}}}}
            """,
        )


def abstract_store(kind, directives="[substitute]"):
    return f"""
        imports: [types.yaml, small.yaml, large.yaml]
        topology_template:
          node_templates:
            vm: {{type: Compute}}
            store:
              type: Store
              directives: {directives}
              properties: {{kind: {kind}}}
              requirements: [host: vm]
            data: {{type: Database, properties: {{name: d}}, requirements: [host: store]}}
          outputs:
            url: {{value: {{get_attribute: [store, url]}}}}
    """


def test_a_substituted_node_is_deployed_as_the_template_whose_filter_it_passes(tosca, tutti):
    write_stores(tosca)
    plan = tosca.plan(abstract_store("large"))
    assert links(plan, "store.engine") == [("HostedOn", "vm")]
    assert links(plan, "store") == [("HostedOn", "vm"), ("DependsOn", "store.engine")]
    assert links(plan, "data") == [("HostedOn", "store.engine"), ("DependsOn", "store")]

    tutti("install", "main.yaml", "-d", "shop", "--offline")
    assert tutti.json("outputs", "-d", "shop") == {"url": "large:2"}


def test_directives_are_tried_in_order(tosca):
    write_stores(tosca)
    assert "passes the filter of no template" in tosca.refusal(abstract_store("huge"))
    assert "to be selected" in tosca.refusal(abstract_store("small", "[select]"))
    assert (
        "store.engine"
        in tosca.plan(abstract_store("small", "[select, substitute]"), "--deploy")["nodes"]
    )
    assert (
        "store.engine"
        not in tosca.plan(abstract_store("huge", "[substitute, create]"), "--deploy")["nodes"]
    )


def test_the_requirements_of_a_substituted_node_are_mapped_in_order(tosca):
    tosca.write(
        "types.yaml",
        """
        capability_types: {C: {}}
        relationship_types: {R: {}}
        node_types:
          Server: {capabilities: {service: C}}
          Client: {requirements: [service: {capability: C, relationship: R}]}
        """,
        "2.0",
    )
    tosca.write(
        "inner.yaml",
        """
        imports: [types.yaml]
        service_template:
          substitution_mappings:
            node_type: Client
            requirements:
              - [service, 2]: [both, service]
              - service: chosen
          node_templates:
            both: {type: Client}
            last: {type: Client, requirements: [service: chosen]}
            chosen: {type: Server, directives: [select]}
        """,
        "2.0",
    )
    text = """
        imports: [types.yaml, inner.yaml]
        service_template:
          node_templates:
            a: {type: Server}
            b: {type: Server}
            c: {type: Server}
            client:
              type: Client
              directives: [substitute]
              requirements: [service: a, service: b, service: c]
    """
    plan = tosca.plan(text, "--deploy", version="2.0")
    assert links(plan, "client.both") == [("R", "a"), ("R", "b")]
    assert links(plan, "client.last") == [("R", "c")]
    assert "client.chosen" not in plan["nodes"]


def test_a_mapped_capability_has_the_values_of_the_inner_one(tosca, tutti):
    tosca.write("types.yaml", "node_types: {Store: {capabilities: {api: Endpoint}}}")
    tosca.write(
        "inner.yaml",
        """
        imports: [types.yaml]
        node_types: {Engine: {capabilities: {wire: Endpoint}}}
        topology_template:
          substitution_mappings: {node_type: Store, capabilities: {api: [engine, wire]}}
          node_templates:
            engine: {type: Engine, capabilities: {wire: {properties: {port: 53, protocol: udp}}}}
        """,
    )
    main = """
        imports: [types.yaml, inner.yaml]
        topology_template:
          node_templates:
            store:
              type: Store
              directives: [substitute]
              capabilities: {api: {properties: {url_path: /v1}}}
          outputs:
            port: {value: {get_attribute: [store, api, port]}}
            protocol: {value: {get_attribute: [store, api, protocol]}}
            path: {value: {get_attribute: [store, api, url_path]}}
    """
    tutti("install", tosca.write("main.yaml", main), "-d", "t", "--offline")
    assert tutti.json("outputs", "-d", "t") == {"port": 53, "protocol": "udp", "path": "/v1"}


def test_open_requirements_keep_to_the_occurrences_of_a_capability(tosca):
    text = """
        node_types:
          Store: {capabilities: {slot: {type: Node, occurrences: [0, 1]}}}
          User: {requirements: [slot: {capability: Node, node: Store, relationship: DependsOn}]}
        topology_template:
          node_templates:
            s1: {type: Store}
            s2: {type: Store}
            u1: {type: User}
            u2: {type: User}
    """
    plan = tosca.plan(text, "--deploy", "--strict")
    assert links(plan, "u1") + links(plan, "u2") == [("DependsOn", "s1"), ("DependsOn", "s2")]

    crowded = text + "        u3: {type: User}"
    fault = "requirement 'slot' of node 'u3' finds no capability whose 'occurrences' leave room"
    assert tosca.problems(crowded) == [f"warning: {fault}"]
    assert tosca.problems(crowded, "--strict") == [f"error: {fault}"]
    assert links(tosca.plan(crowded, "--deploy"), "u3") == [("DependsOn", "s1")]
