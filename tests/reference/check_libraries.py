"""Hold the bundled type libraries against the files that their authors published.

Each pair must define the same things, descriptions aside, but for the differences listed here.
Then the program plans a node of every type twice: with the bundled library, and with the published
file as a local import. The two plans must agree.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[2]
CLOUDS = ["openstack", "gcp", "vcloud", "occi"]
BASE_TYPES = {3: "types_1_3.yaml", 4: "types_1_4.yaml", 5: "types.yaml"}
DISK = "cloudify.gcp.relationships.instance_connected_to_disk"
# Operations that no cloud's published file maps, and that ours may.
ADDED_OPERATIONS = ("check_status", "check_drift", "heal")

# Patterns for the paths at which a library differs on purpose. Each must match something.
NOTHING_TO_INSTALL = "plugins/*/source"
AGENT_CONFIG = [
    f"data_types/cloudify.datatypes.AgentConfig/properties/{name}"
    for name in ("bastion", "host_key", "passphrase", "boot_timeout")
]
RECURSIVE = "workflows/uninstall/parameters/recursive"
DIFFERENCES = {
    "openstack": [
        NOTHING_TO_INSTALL,
        "data_types/*.types.configuration/properties/application_credential_*",
        "data_types/*.types.configuration/properties/cloud",
        "data_types/*.types.configuration/properties/interface",
    ],
    "vcloud": [NOTHING_TO_INSTALL],
    "gcp": [
        NOTHING_TO_INSTALL,
        "plugins/gcp_plugin/package_name",
        f"relationships/{DISK}/*/unlink/inputs/instance_name/default/*",
    ],
    "occi": [NOTHING_TO_INSTALL, "data_types/*.CloudConfig/properties/*/required"],
    # Older versions gain what is optional in newer ones.
    "types.yaml": AGENT_CONFIG,
    "types_1_4.yaml": [*AGENT_CONFIG, RECURSIVE],
    "types_1_3.yaml": [
        *AGENT_CONFIG,
        RECURSIVE,
        "node_types/cloudify.nodes.PasswordSecret",
        "plugins/*_installer",
        "relationships/cloudify.relationships.depends_on/*/update",
        "workflows/heal/parameters/*_reinstall",
        "workflows/heal/parameters/check_status",
        "workflows/heal/parameters/node_instance_id/required",
    ],
}


def load(path, minor_version=5):
    def applies(line):
        mark = re.search(r"# (since|until) 1_(\d)$", line)
        if not mark:
            return True
        bound = int(mark[2])
        return minor_version >= bound if mark[1] == "since" else minor_version <= bound

    return yaml.safe_load("\n".join(filter(applies, path.read_text().splitlines())))


def meaning(value, path=()):
    """`value` without descriptions, and with every operation and workflow in its long form."""
    is_operation = len(path) == 5 and path[2].endswith("interfaces")
    if isinstance(value, str) and is_operation:
        value = {"implementation": value}
    if isinstance(value, str) and len(path) == 2 and path[0] == "workflows":
        value = {"mapping": value}
    if not isinstance(value, dict) or path[-1:] == ("default",):
        return value
    return {
        key: meaning(item, (*path, key))
        for key, item in value.items()
        if key not in ("dsl_definitions", "tosca_definitions_version")
        and not (key == "description" and isinstance(item, str))
        and not (key == "inputs" and is_operation and not item)
    }


def without_added(operations):
    return {
        name: operation
        for name, operation in operations.items()
        if name.rpartition(".")[2] not in ADDED_OPERATIONS
    }


def as_published(library):
    for node_type in library["node_types"].values():
        for name, interface in list(node_type.get("interfaces", {}).items()):
            node_type["interfaces"][name] = without_added(interface)
            if interface and not node_type["interfaces"][name]:
                del node_type["interfaces"][name]
    return library


def as_json(value):
    """For comparing, since to Python False is 0."""
    return json.dumps(value, sort_keys=True)


def differences(ours, theirs, path=""):
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in sorted({*ours, *theirs}):
            pair = ours.get(key, "(absent)"), theirs.get(key, "(absent)")
            yield from differences(*pair, f"{path}/{key}" if path else key)
    elif as_json(ours) != as_json(theirs):
        yield path, f"{path}: ours is {ours!r}, theirs is {theirs!r}"


def compare_definitions(ours, theirs, intended):
    found = dict(differences(meaning(ours), meaning(theirs)))
    for path, message in found.items():
        if not any(fnmatchcase(path, pattern) for pattern in intended):
            yield message
    for pattern in intended:
        if not any(fnmatchcase(path, pattern) for path in found):
            yield f"{pattern} is listed as a difference, but is none"


def least_values(definitions, data_types):
    """A value for each property that must have one."""
    values = {}
    for name, definition in definitions.items():
        kind = definition.get("type")
        if kind in data_types:
            values[name] = least_values(data_types[kind]["properties"], data_types)
        elif "default" not in definition and definition.get("required", True):
            values[name] = 1 if kind == "integer" else "x"
    return values


def one_of_everything(library):
    """A node of each type, and a pair of hosts for each relationship."""
    data_types = library.get("data_types", {})
    nodes = {
        name.replace(".", "_"): {
            "type": name,
            "properties": least_values(node_type.get("properties", {}), data_types),
        }
        for name, node_type in library["node_types"].items()
    }
    for node in nodes.values():
        if node["type"].endswith("WindowsServer"):  # Its default lacks this required field.
            node["properties"]["agent_config"] = {"install_method": "none"}
    nodes["target"] = {"type": "cloudify.nodes.Compute"}
    for name in library["relationships"]:
        links = [{"type": name, "target": "target"}]
        nodes[name.replace(".", "_")] = {"type": "cloudify.nodes.Compute", "relationships": links}
    return nodes


def plan(tutti, folder, library, nodes):
    blueprint = {
        "tosca_definitions_version": "cloudify_dsl_1_3",
        "imports": ["cloudify/types/types.yaml", library],
        "node_templates": nodes,
    }
    main = folder / "blueprint.yaml"
    main.write_text(yaml.safe_dump(blueprint))
    done = subprocess.run(
        [tutti, "plan", main, "--json", "--offline"], capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        sys.exit(f"{library} was refused:\n{done.stderr}")
    return json.loads(done.stdout)


def compare_plans(tutti, cloud, published):
    nodes = one_of_everything(load(published))
    bundled = f"plugin:cloudify-{cloud}-plugin"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(published, folder / "published.yaml")
        if nodes.get(DISK.replace(".", "_")):  # Usable only as mended.
            plan(tutti, folder, bundled, nodes)
            del nodes[DISK.replace(".", "_")]
        ours = plan(tutti, folder, bundled, nodes)
        theirs = plan(tutti, folder, "published.yaml", nodes)
    for node in ours["nodes"].values():
        node["operations"] = without_added(node["operations"])
    if set(ours["nodes"]) != set(nodes):
        yield "the plan does not hold the blueprint's nodes"
    yield from (message for _, message in differences(ours, theirs))


def checks(reference, tutti):
    releases = reference / "corpus/cloudify/blueprints/imports/cloudify"
    for minor_version, name in BASE_TYPES.items():
        ours = load(ROOT / "engine/cloudify/library/types.yaml", minor_version)
        yield name, compare_definitions(ours, load(releases / "7.1" / name), DIFFERENCES[name])
    for cloud in CLOUDS:
        published = reference / "definitions" / cloud / "plugin.yaml"
        ours = as_published(load(ROOT / "plugins" / cloud / "plugin.yaml"))
        yield cloud, compare_definitions(ours, load(published), DIFFERENCES[cloud])
        yield f"{cloud} plan", compare_plans(tutti, cloud, published)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="the folder with definitions/ and corpus/")
    parser.add_argument("--tutti", type=Path, default=ROOT / "build/bin/tutti")
    options = parser.parse_args()

    passed = failed = 0
    for name, check in checks(options.reference, options.tutti.resolve()):
        problems = list(check)
        for problem in problems:
            print(f"FAIL {name}: {problem}")
        passed += not problems
        failed += bool(problems)
    print(f"libraries: {passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
