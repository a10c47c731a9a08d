"""Writes one graph of nodes as a Cloudify blueprint, a TOSCA template or an OpenTofu module.

Beside it goes edges.tsv, in which each line has a node and one that it needs. When TOPOLOGY_TRACE
names a file, a script ends by adding its operation and its node's label there.
"""

import argparse
import random
from pathlib import Path

LAYER = 50
NAP = 0.2
SHAPES = ("layered", "chain", "wide")
# The shell command that creates a node. With None, nodes have no operations at all.
WORK = {"none": None, "script": ":", "sleep": f"sleep {NAP}"}
MAIN_FILES = {"cloudify": "blueprint.yaml", "tosca": "service.yaml", "tofu": "main.tf"}

SCRIPT = """\
#!/bin/sh
{command}
if [ -n "$TOPOLOGY_TRACE" ]; then echo {operation} "$label" >>"$TOPOLOGY_TRACE"; fi
"""
CLOUDIFY_TYPE = """\
tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
node_types:
  Part:
    derived_from: cloudify.nodes.Root
    properties:
      label: {type: string}
"""
CLOUDIFY_OPERATIONS = """\
    interfaces:
      cloudify.interfaces.lifecycle:
        create:
          implementation: scripts/create.sh
          inputs: &inputs
            label: {default: {get_property: [SELF, label]}}
        delete:
          implementation: scripts/delete.sh
          inputs: *inputs
"""
CLOUDIFY_GROUP = """\
groups:
  pair: {{members: [n0, n1]}}
policies:
  pairs:
    type: cloudify.policies.scaling
    targets: [pair]
    properties: {{default_instances: {pairs}}}
"""
TOSCA_TYPE = """\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Part:
    derived_from: tosca.nodes.Root
    properties:
      label: {type: string}
"""
TOSCA_OPERATIONS = """\
    interfaces:
      Standard:
        inputs:
          label: {type: string, default: {get_property: [SELF, label]}}
        operations:
          create: scripts/create.sh
          delete: scripts/delete.sh
"""
# Without `interpreter` it would be two processes, a shell and the script.
TOFU_PROVISIONER = """\
  provisioner "local-exec" {{
    when = {when}
    command = "scripts/{operation}.sh"
    interpreter = ["/bin/sh"]
    environment = {{ label = "{node}" }}
  }}
"""


def make_graph(nodes, shape, seed):
    """Each node's name, with the names of those that it needs."""
    chance = random.Random(seed)

    def needs(number):
        if shape == "chain" and number:
            return [number - 1]
        if shape == "layered" and (layer := number - number % LAYER):
            return chance.sample(range(layer - LAYER, layer), 2)
        return []

    return {f"n{number}": [f"n{other}" for other in needs(number)] for number in range(nodes)}


def as_cloudify(graph, has_scripts):
    yield CLOUDIFY_TYPE + CLOUDIFY_OPERATIONS * has_scripts + "node_templates:\n"
    for node, needs in graph.items():
        yield f"  {node}:\n    type: Part\n    properties:\n      label: {node}\n"
        if needs:
            yield "    relationships:\n"
        for other in needs:
            yield f"      - type: cloudify.relationships.depends_on\n        target: {other}\n"


def as_tosca(graph, has_scripts):
    yield TOSCA_TYPE + TOSCA_OPERATIONS * has_scripts + "topology_template:\n  node_templates:\n"
    for node, needs in graph.items():
        yield f"    {node}:\n      type: Part\n      properties:\n        label: {node}\n"
        if needs:
            yield "      requirements:\n"
        for other in needs:
            yield f"        - dependency: {other}\n"


def as_tofu(graph, has_scripts):
    for node, needs in graph.items():
        yield f'resource "terraform_data" "{node}" {{\n  input = "{node}"\n'
        if needs:
            yield f"  depends_on = [{', '.join('terraform_data.' + other for other in needs)}]\n"
        if has_scripts:
            yield TOFU_PROVISIONER.format(when="create", operation="create", node=node)
            yield TOFU_PROVISIONER.format(when="destroy", operation="delete", node=node)
        yield "}\n"


def write_graph(folder, nodes, shape="layered", command=None, language="cloudify", seed=1):
    """Returns the main file."""
    graph = make_graph(nodes, shape, seed)
    spell = {"cloudify": as_cloudify, "tosca": as_tosca, "tofu": as_tofu}[language]
    folder.mkdir(parents=True, exist_ok=True)
    main_file = folder / MAIN_FILES[language]
    main_file.write_text("".join(spell(graph, command is not None)))
    edges = (f"{node}\t{other}\n" for node, needs in graph.items() for other in needs)
    (folder / "edges.tsv").write_text("".join(edges))
    if command is not None:
        (folder / "scripts").mkdir(exist_ok=True)
        for operation, line in (("create", command), ("delete", ":")):
            script = folder / f"scripts/{operation}.sh"
            script.write_text(SCRIPT.format(operation=operation, command=line))
            script.chmod(0o755)
    return main_file


def write_scaling_group(folder, pairs, command=None):
    """A blueprint whose group `pair` has a node, and another that needs it."""
    main_file = write_graph(folder, 2, "chain", command)
    main_file.write_text(main_file.read_text() + CLOUDIFY_GROUP.format(pairs=pairs))
    return main_file


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--nodes", type=int, required=True)
    parser.add_argument("--format", choices=MAIN_FILES, required=True)
    parser.add_argument("--shape", choices=SHAPES, default="layered")
    parser.add_argument("--work", choices=WORK, default="none")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    write_graph(given.folder, given.nodes, given.shape, WORK[given.work], given.format, given.seed)


if __name__ == "__main__":
    main()
