"""Deployments on fake clouds."""

import json
import re

from support.waiting import wait_for

LIFECYCLE = "cloudify.interfaces.lifecycle"
# With --offline, no default address can lead off this machine.
SERVE = ("--offline", "--task-retries", 2, "--task-retry-interval", 0)
LEND = ("--lend-credentials-to", "default_tenant")
# A fake acts on a request as soon as it has read it.
PROMPT = {"TUTTI_CLOUD_SETTLING_TIME": "0.5"}


def blueprint_text(plugin, nodes):
    """`nodes` as a blueprint with one input, `config`."""
    main = {
        "tosca_definitions_version": "cloudify_dsl_1_5",
        "imports": ["cloudify/types/types.yaml", f"plugin:cloudify-{plugin}-plugin"],
        "inputs": {"config": {}},
        "node_templates": nodes,
    }
    return json.dumps(main, indent=1)


def with_inputs(template, **inputs_by_operation):
    operations = {
        name: {"inputs": inputs} for name, inputs in inputs_by_operation.items() if inputs
    }
    return template | {"interfaces": {LIFECYCLE: operations}}


def times(count, template):
    return template | {"capabilities": {"scalable": {"properties": {"default_instances": count}}}}


class Stack:
    """A deployment. stack[node] is the runtime properties of a node's one instance."""

    def __init__(self, daemon, main_file, inputs, name="stack"):
        self.daemon = daemon
        self.name = name
        daemon.deploy(name, main_file, inputs)

    def instances(self, **query):
        return self.daemon.items("/node-instances", deployment_id=self.name, **query)

    def __getitem__(self, node):
        (instance,) = self.instances(node_id=node)
        return instance["runtime_properties"]

    def run(self, workflow, **parameters):
        self.daemon.run(self.name, workflow, parameters=parameters)
        return self

    def failure(self, workflow, **parameters):
        return self.daemon.run(self.name, workflow, "failed", parameters=parameters)["error"]

    def start(self, workflow, until):
        """Gives the execution once `until()` holds."""
        execution = self.daemon.execute(self.name, workflow)
        wait_for(until, f"{workflow} to get that far")
        return execution

    def cancel(self, execution):
        self.daemon.post(f"/executions/{execution['id']}", {"action": "kill"})
        self.daemon.finished(execution, "cancelled")

    def outputs(self):
        return self.daemon.get(f"/deployments/{self.name}/outputs")["outputs"]

    def log(self):
        events = self.daemon.items("/events", deployment_id=self.name)
        return "\n".join(event["message"] for event in events)

    def tasks_not_run(self, plugin):
        """Those of a plugin's tasks that have never succeeded in this deployment."""
        return set(plugin["implementations"]) - set(
            re.findall("Task succeeded '(.+?)'", self.log())
        )

    def left_in_instances(self):
        return [
            item["runtime_properties"] for item in self.instances() if item["runtime_properties"]
        ]
