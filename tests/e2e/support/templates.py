"""Writes TOSCA templates, and reads what tutti makes of them."""

import textwrap

VERSIONS = {"2.0": "tosca_2_0"} | {
    f"1.{minor}": f"tosca_simple_yaml_1_{minor}" for minor in range(4)
}


class Templates:
    def __init__(self, tutti):
        self.tutti = tutti

    def write(self, name, text, version="1.3"):
        """A file that begins with the version, unless that is None."""
        path = self.tutti.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        first = f"tosca_definitions_version: {VERSIONS[version]}\n" if version else ""
        path.write_text(first + textwrap.dedent(text))
        return path

    def plan(self, text, *options, version="1.3"):
        return self.tutti.json(
            "plan", self.write("main.yaml", text, version), "--offline", *options
        )

    def problems(self, text, *options, version="1.3"):
        """Each diagnostic, as "error: MESSAGE" or "warning: MESSAGE"."""
        return self.problems_of(self.write("main.yaml", text, version), *options)

    def problems_of(self, path, *options):
        verdict = self.tutti.json("validate", path, "--offline", *options, status=None)
        return [f"{found['severity']}: {found['message']}" for found in verdict["diagnostics"]]

    def refusal(self, text, version="1.3"):
        """Why a template that is valid cannot be deployed."""
        path = self.write("main.yaml", text, version)
        self.tutti("validate", path, "--offline")
        return self.tutti("plan", path, "--offline", "--deploy", status=1).stderr


def links(plan, node):
    return [
        (link["type"].split(".")[-1], link["target"])
        for link in plan["nodes"][node]["relationships"]
    ]
