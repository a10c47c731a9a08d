"""Deployments under test, and a record of the implementations that have succeeded in them."""

import contextlib
import re
import uuid
from pathlib import Path

from support.clouds import LEND, blueprint_text, with_inputs
from support.daemon import Daemon
from support.rest import ENDED
from support.waiting import wait_for

BLUEPRINTS = Path(__file__).parent / "blueprints"
LONGEST_RUN = 600  # Seconds. A real cloud is slower than a lab.

executed = set()


def unique(name):
    return f"tutti-{name}-{uuid.uuid4().hex[:6]}"


def start_daemon(tutti, cloud, *options):
    """It lends its home folder, for key files. It stays on loopback if the cloud is there."""
    reach = ["--offline", "--allow-imports-from", "127.0.0.1"] if cloud.is_on_loopback else []
    return Daemon(tutti, *LEND, *reach, *options).start()


def node(kind, *links, inputs=None, **properties):
    """A node template. A link is a target, or (relationship, target); `inputs` go to create."""
    if kind.endswith("Server"):
        properties.setdefault("agent_config", {"install_method": "none"})
    template = {
        "type": f"cloudify.openstack.nodes.{kind}",
        "properties": {"openstack_config": {"get_input": "config"}} | properties,
        "relationships": [
            {"type": "cloudify.relationships.depends_on", "target": link}
            if isinstance(link, str)
            else {"type": f"cloudify.openstack.{link[0]}", "target": link[1]}
            for link in links
        ],
    }
    return with_inputs(template, create=inputs)


def adopted(kind, name, *links, **properties):
    return node(kind, *links, use_external_resource=True, resource_id=name, **properties)


def write_blueprint(folder, nodes):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "blueprint.yaml").write_text(blueprint_text("openstack", nodes))
    return folder / "blueprint.yaml"


class Stack:
    """A deployment. stack[node] is the runtime properties of a node's one instance."""

    def __init__(self, daemon, name):
        self.daemon = daemon
        self.name = name

    @classmethod
    @contextlib.contextmanager
    def deployed(cls, daemon, main_file, inputs):
        """Whatever happens, it is uninstalled in the end."""
        stack = cls(daemon, unique("test"))
        daemon.deploy(stack.name, main_file, inputs)
        try:
            yield stack
        finally:
            instances = daemon.items("/node-instances", deployment_id=stack.name)
            if any(item["state"] not in ("uninitialized", "deleted") for item in instances):
                stack.run("uninstall")

    def instance(self, name):
        (found,) = self.daemon.items("/node-instances", deployment_id=self.name, node_id=name)
        return found

    def __getitem__(self, name):
        return self.instance(name)["runtime_properties"]

    def id(self, name):
        return self[name]["external_id"]

    def events(self, **query):
        return self.daemon.items("/events", deployment_id=self.name, **query)

    def run(self, workflow, status="terminated", **parameters):
        """The execution's error, if it has one."""
        execution = self.daemon.execute(self.name, workflow, parameters=parameters)
        path = f"/executions/{execution['id']}"
        wait_for(lambda: self.daemon.get(path, _wait=1)["status"] in ENDED, workflow, LONGEST_RUN)
        execution = self.daemon.finished(execution, status)
        for event in self.events(execution_id=execution["id"]):
            if found := re.match(r"Task succeeded '([^']+)'", event["message"]):
                executed.add(found[1])
        return execution["error"]

    def update(self, folder, nodes):
        blueprint = unique("update")
        self.daemon.upload(blueprint, write_blueprint(folder, nodes))
        path = f"/deployment-updates/{self.name}/update/initiate"
        self.daemon.finished(self.daemon.post(path, {"blueprint_id": blueprint})["execution_id"])

    def call(self, nodes, operation, status="terminated", **inputs):
        """Runs one operation, named as in `validation.creation`, on these nodes."""
        return self.run(
            "execute_operation",
            status,
            operation=f"cloudify.interfaces.{operation}",
            node_ids=nodes.split(),
            operation_kwargs=inputs,
            allow_kwargs_override=True,
        )
