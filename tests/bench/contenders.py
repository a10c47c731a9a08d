"""Installs and uninstalls a graph with Tutti or OpenTofu, each time from nothing."""

import functools
import os
import shutil
import subprocess

from bench.sandbox import sandbox
from bench.timing import cost_of

AT_ONCE = 10


def run_tutti(main_file, instances, workflows, env=None):
    """The cost of each workflow."""
    costs = {}
    with sandbox() as tutti:
        for workflow in workflows:
            source = [main_file] if workflow == "install" else []
            costs[workflow] = cost_of(
                tutti, tutti.binary, workflow, *source, "-d", "graph", "--concurrency", AT_ONCE,
                env=env)
            if workflow == "install":
                states = [instance["state"] for instance in tutti.json("instances", "-d", "graph")]
                assert states == ["started"] * instances, "the install left instances out"
    return costs


@functools.cache
def find_tofu():
    found = shutil.which(os.environ.get("TOFU", "tofu"))
    return found and os.path.abspath(found)


def tofu_version():
    return subprocess.check_output(
        [find_tofu(), "version"], stderr=subprocess.DEVNULL, text=True).splitlines()[0]


def run_tofu(main_file, instances, workflows, env=None):
    """The cost of each workflow. `init` is not timed."""
    costs = {}
    with sandbox() as box:
        module = shutil.copytree(main_file.parent, box.folder / "module")
        box.env = {name: value for name, value in box.env.items() if not name.startswith("TF_")}
        tofu = [find_tofu(), f"-chdir={module}"]
        # With a folder of providers it asks no registry, and terraform_data is built in.
        box.spawn([*tofu, "init", "-input=false", f"-plugin-dir={module}"]).wait(0)
        for workflow in workflows:
            verb = {"install": "apply", "uninstall": "destroy"}[workflow]
            costs[workflow] = cost_of(
                box, *tofu, verb, "-auto-approve", "-input=false", "-no-color",
                f"-parallelism={AT_ONCE}", env=env)
            if workflow == "install":
                made = box.spawn([*tofu, "state", "list"]).wait(0).stdout.splitlines()
                assert len(made) == instances, "the apply left resources out"
    return costs
