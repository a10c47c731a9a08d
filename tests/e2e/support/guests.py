"""Stands in for the guests of a cloud that runs none.

    guests = Guests(tutti, main_file, "--import-map", ...)  # Before a daemon starts.
    tutti("install", main_file, ...)
    assert guests.calls[0]["host_ip"] == ...

From then on every process of `tutti` records scripts, fabric tasks and whatever else the blueprint
maps outside a cloud's plugin. It runs none of them, and dials no host.
"""

import json
import tempfile
from pathlib import Path

from support.program import BINARY

PLUGINS = BINARY.parents[1] / "tests/recorder/plugins"
ALWAYS = {
    "script_runner.tasks.run",
    "fabric_plugin.tasks.run_script",
    "fabric_plugin.tasks.run_commands",
}
# Plugins as blueprints name them. A task of theirs that no executor serves must stay an error.
NEVER = {"openstack", "gcp_plugin", "gcp", "vcloud", "occi", "cfy_extensions"}


def mapped_tasks(plan):
    """Each (plugin, task) of a plan's operations."""
    for node in plan["nodes"].values():
        tables = [node["operations"]]
        for link in node["relationships"]:
            tables += [link["source_operations"], link["target_operations"]]
        for table in tables:
            for operation in table.values():
                yield operation["implementation"].split(".", 1)


class Guests:
    def __init__(self, tutti, blueprint=None, *plan_options):
        assert (PLUGINS / "recorder.so").is_file(), f"build the target 'recorder' for {PLUGINS}"
        tasks = set(ALWAYS)
        if blueprint:
            plan = tutti.json("plan", blueprint, *plan_options)
            tasks |= {task for plugin, task in mapped_tasks(plan) if plugin not in NEVER}
        self._log = Path(tempfile.mkdtemp(dir=tutti.data.parents[1])) / "calls"
        self._log.touch()
        tutti.env |= {
            "TUTTI_PLUGINS_DIR": str(PLUGINS),
            "RECORDER_TASKS": " ".join(sorted(tasks)),
            "RECORDER_LOG": str(self._log),
        }

    @property
    def calls(self):
        """In order, each with task, operation, deployment, node, instance, host_ip and inputs."""
        return [json.loads(line) for line in self._log.read_text().splitlines()]
