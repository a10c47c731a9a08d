"""Blueprints of one Compute, `vm`, with nodes on it."""

import json

import pytest

LIFECYCLE = "cloudify.interfaces.lifecycle"
NO_RETRIES = ("--task-retries", 0, "--task-retry-interval", 0)


def on_vm(**operations):
    return {
        "type": "cloudify.nodes.SoftwareComponent",
        "relationships": [{"type": "cloudify.relationships.contained_in", "target": "vm"}],
        "interfaces": {LIFECYCLE: operations},
    }


class Hosted:
    """The deployment `d`."""

    def __init__(self, tutti, blueprint):
        self._tutti = tutti
        self._blueprint = blueprint

    def write(self, agent_config, nodes, files, **vm):
        vm = {"ip": "127.0.0.1", "agent_config": {"install_method": "remote"} | agent_config} | vm
        main = {
            "tosca_definitions_version": "cloudify_dsl_1_5",
            "imports": ["cloudify/types/types.yaml", "plugin:cloudify-fabric-plugin"],
            "node_templates": {"vm": {"type": "cloudify.nodes.Compute", "properties": vm}} | nodes,
        }
        return self._blueprint(json.dumps(main), files)

    def script(self, agent_config, text, name="run.sh", files=None, vm=None, **operation):
        """A blueprint whose node `app` runs `text` to be created."""
        nodes = {"app": on_vm(create={"implementation": name} | operation)}
        return self.write(agent_config, nodes, {name: text} | (files or {}), **(vm or {}))

    def start(self, main_file, *options):
        return self._tutti.start("install", main_file, "-d", "d", *(options or NO_RETRIES))

    def install(self, main_file, *options, status=0):
        return self.start(main_file, *options).wait(status)

    def failure(self, main_file, *options):
        """What a failing install says."""
        return self.install(main_file, *options, status=1).stderr

    def events(self):
        return self._tutti("events", "-d", "d").stdout

    def properties(self, node="app"):
        instances = self._tutti.json("instances", "-d", "d")
        return next(each["runtime_properties"] for each in instances if each["node_id"] == node)


@pytest.fixture
def hosted(tutti, blueprint):
    return Hosted(tutti, blueprint)
