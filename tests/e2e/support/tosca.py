"""TOSCA templates whose operations write their names to a trace."""

from textwrap import dedent

import pytest

from support.sshd import USER

# A file `fail.NAME` beside the trace makes that step fail, and `hold.NAME` makes it wait.
STEP = """
    #!/bin/bash
    operation=$(ctx operation name)
    name=${NODE:-$SOURCE_NODE-$TARGET_NODE}.${operation#*.}
    echo "$name${note:+ $note}" >> "$MARKS/trace"
    while [[ -e $MARKS/hold.$name ]]; do sleep 0.05; done
    [[ ! -e $MARKS/fail.$name ]]
"""

CONFIGURE = [
    *(f"{when}_configure_{end}" for when in ("pre", "post") for end in ("source", "target")),
    *(f"{verb}_{end}" for verb in ("add", "remove") for end in ("source", "target")),
    *("link", "unlink", "target_changed"),
]

TYPES = f"""\
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Machine:
    derived_from: tosca.nodes.Compute
    properties:
      credentials: {{type: tosca.datatypes.Credential}}
  Part:
    derived_from: tosca.nodes.Root
    attributes:
      mood: {{type: string, default: calm}}
    capabilities:
      scalable: tosca.capabilities.Scalable
    interfaces:
      Standard:
        operations:
          {{create: step.sh, configure: step.sh, start: step.sh, stop: step.sh, delete: step.sh}}
relationship_types:
  Uses:
    derived_from: tosca.relationships.DependsOn
    interfaces:
      Configure:
        operations: {{{", ".join(f"{name}: step.sh" for name in CONFIGURE)}}}
topology_template:
"""


def machine(sshd, **credential):
    """The template of a Compute that `sshd` stands for."""
    return {
        "type": "Machine",
        "properties": {"credentials": {"user": USER} | credential},
        "attributes": {"public_address": "127.0.0.1"},
        "capabilities": {"endpoint": {"properties": {"port": sshd.port}}},
    }


class Traced:
    def __init__(self, blueprint, marks):
        self._blueprint = blueprint
        self.marks = marks

    def write(self, topology, files=None):
        body = "".join(f"  {line}\n" for line in dedent(topology).splitlines())
        return self._blueprint(TYPES + body, files={"step.sh": STEP} | (files or {}))

    def lines(self):
        trace = self.marks / "trace"
        return trace.read_text().splitlines() if trace.exists() else []

    def take(self):
        """The trace since it was last taken."""
        lines = self.lines()
        (self.marks / "trace").unlink(missing_ok=True)
        return lines


@pytest.fixture
def traced(tutti, blueprint, tmp_path):
    marks = tmp_path / "marks"
    marks.mkdir()
    tutti.env["MARKS"] = str(marks)
    return Traced(blueprint, marks)
