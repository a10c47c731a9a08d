"""A deployment of two nodes, `app` after `db`, whose operations a test can hold or break."""

from support.waiting import wait_for

BLUEPRINT = """
    inputs:
      marks: {type: string}
      size: {type: integer, default: 1}
      label: {type: string, default: plain}
    node_types:
      Part:
        derived_from: cloudify.nodes.Root
        properties:
          marks: {default: {get_input: marks}}
          size: {default: 0}
        interfaces:
          cloudify.interfaces.lifecycle: {create: step.sh, start: step.sh, delete: step.sh}
    node_templates:
      db:
        type: Part
      app:
        type: Part
        properties:
          size: {get_input: size}
        relationships:
          - {type: cloudify.relationships.depends_on, target: db}
    outputs:
      size: {value: {get_property: [app, size]}}
      label: {value: {get_input: label}}
      last: {value: {get_attribute: [app, last]}}
    capabilities:
      kind: {value: shop}
"""

STEP = """
    #!/bin/bash
    set -e
    operation=$(ctx operation name)
    step=$(ctx node id).${operation##*.}
    cd "$(ctx node properties marks)"
    ctx instance runtime_properties last "$step"
    echo $$ > "$step.pid"
    echo "$step" >> trace
    while [[ -e $step.hold ]]; do sleep 0.05; done
    if [[ -e $step.fail ]]; then cat "$step.fail" >&2; exit 3; fi
    echo "finished $step"
"""

INSTALL = ["db.create", "db.start", "app.create", "app.start"]


class Shop:
    """A step is "NODE.OPERATION". `arguments` name the blueprint, the deployment and its inputs."""

    def __init__(self, blueprint, marks):
        self.path = blueprint(BLUEPRINT, {"step.sh": STEP})
        self.marks = marks
        marks.mkdir()
        (marks / "trace").touch()
        self.arguments = (self.path, "-d", "shop", "-i", f"marks={marks}")

    @property
    def trace(self):
        """The steps that have begun."""
        return (self.marks / "trace").read_text().split()

    def hold(self, step):
        (self.marks / f"{step}.hold").touch()

    def fail(self, step, output="the disk is on fire\n"):
        (self.marks / f"{step}.fail").write_text(output)

    def release(self, step):
        for kind in ("hold", "fail"):
            (self.marks / f"{step}.{kind}").unlink(missing_ok=True)

    def reached(self, step):
        """Wait until a step has begun, and give its process id."""
        wait_for(lambda: step in self.trace, f"{step} to begin")
        return int((self.marks / f"{step}.pid").read_text())

    def edit(self, old, new, name="blueprint.yaml"):
        file = self.path.with_name(name)
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))
