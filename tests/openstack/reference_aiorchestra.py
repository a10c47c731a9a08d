"""aiorchestra's own examples and library, unchanged, from the folder that REFERENCE names."""

import base64
import contextlib
import os
import shutil
from pathlib import Path

import faults
import pytest
import yaml
from orchestra import boot_request, files_in, login_of
from orchestra import octavia  # noqa: F401
from stacks import Stack, unique
from support.rest import pack

proxy = faults.proxy

REFERENCE = Path(os.environ["REFERENCE"]).resolve()
LIBRARY = REFERENCE / "definitions/aiorchestra/types.yaml"
TEMPLATES = sorted((REFERENCE / "corpus/aiorchestra").glob("*.yaml"))
PAYLOAD = b"#!/bin/sh\ntrue\n"

# By the last word of a node's type: the inventory's kind, and the attribute with the id.
MADE = {
    "ssh_keypair": ("keypairs", "id"),
    "compute": ("servers", "compute_id"),
    "network": ("networks", "network_id"),
    "subnet": ("subnets", "network_id"),
    "port": ("ports", "port_id"),
    "router": ("routers", "router_id"),
    "floating_ip": ("floatingips", "floating_ip_id"),
    "security_group": ("security_groups", "security_group_id"),
    "load_balancer": ("ports", "vip_port_id"),
}


@pytest.fixture
def values(cloud, site, proxy):
    """By the names that the templates have for their inputs. Any other input is a name to give."""
    login = login_of(faults.behind(proxy, cloud))
    (flavor,) = [item for item in cloud.nova.get("/flavors") if item["name"] == site["flavor"]]
    (outside,) = cloud.neutron.get("/networks", name=site["external_network"])
    values = {f"keystone_{key.removeprefix('auth_')}": value for key, value in login.items()} | {
        "openstack_region": cloud.config.get("region", ""),
        "compute_flavor": flavor["id"],
        "compute_image": cloud.glance.get("/images", key="images", name=site["image"])[0]["id"],
        "external_network_id": outside["id"],
        "lb_algorithm": "ROUND_ROBIN",
        "lb_protocol": "HTTP",
        "local_file_path_for_injection": "~/payload",
        "userdata_script_path": "~/payload",
        "remote_file_path_for_injection": "/etc/payload",
        "subnet_dns_nameserver": ["10.40.0.2"],
        "subnet_ip_version": 4,
    }
    ends = {"cidr": "0/24", "gateway_ip": "1", "pool_start_ip": "10", "pool_end_ip": "99"}
    for number, prefix in enumerate(["", "mgmt_", "inbound_", "outbound_"]):
        values |= {f"{prefix}subnet_{key}": f"10.40.{number}.{end}" for key, end in ends.items()}
    return values


@contextlib.contextmanager
def deployed(daemon, template, inputs, folder):
    """It is uploaded with the library where it looks for it, and uninstalled in the end."""
    for file in (template, LIBRARY):
        copy = folder / file.relative_to(REFERENCE)
        copy.parent.mkdir(parents=True)
        shutil.copy(file, copy)
    stack, main_file = Stack(daemon, unique("example")), template.relative_to(REFERENCE)
    daemon.put(f"/blueprints/{stack.name}", pack(folder), application_file_name=main_file)
    daemon.put(f"/deployments/{stack.name}", {"blueprint_id": stack.name, "inputs": inputs})
    try:
        yield stack
    finally:
        stack.run("uninstall")


def kind_of(node):
    return node["type"].rpartition(".")[2]


def links_of(node):
    for requirement in node.get("requirements", []):
        for target in requirement.values():
            yield target if isinstance(target, str) else target["node"]


def check_link(cloud, kinds, source, target):
    """`source` and `target` are attributes, for their ids; OpenStack is asked about the rest."""
    neutron = cloud.neutron
    match kinds:
        case "subnet", "network":
            subnet = neutron.get(f"/subnets/{source['network_id']}")
            assert subnet["network_id"] == target["network_id"]
            assert target["subnets"] == [subnet["id"]]
        case "subnet", "router":
            ports = neutron.get("/ports", device_id=target["router_id"])
            assert source["network_id"] in [port["fixed_ips"][0]["subnet_id"] for port in ports]
        case "router", "network":
            gateway = neutron.get(f"/routers/{source['router_id']}")["external_gateway_info"]
            assert gateway["network_id"] == target["network_id"]
        case "port", "network":
            assert neutron.get(f"/ports/{source['port_id']}")["network_id"] == target["network_id"]
        case "port", "subnet":
            address = {"subnet_id": target["network_id"], "ip_address": source["ip_address"]}
            assert neutron.get(f"/ports/{source['port_id']}")["fixed_ips"] == [address]
        case "port", "security_group":
            port = neutron.get(f"/ports/{source['port_id']}")
            assert port["security_groups"] == [target["security_group_id"]]
        case "port", "compute":
            assert neutron.get(f"/ports/{source['port_id']}")["device_id"] == target["compute_id"]
        case "compute", "port":
            check_link(cloud, kinds[::-1], target, source)
        case "compute", "ssh_keypair":
            assert cloud.server(source["compute_id"])["key_name"] == target["name"]
        case "floating_ip", "network":
            address = neutron.get(f"/floatingips/{source['floating_ip_id']}")
            assert address["floating_network_id"] == target["network_id"]
        case "floating_ip", "port":
            address = neutron.get(f"/floatingips/{source['floating_ip_id']}")
            assert address["port_id"] == target["port_id"]
        case _:
            assert kinds[1] in ("authorization", "file", "rule")


def has_rule(group, asked):
    """Neutron stores the range of all ports as no range."""
    if (asked["port_range_min"], asked["port_range_max"]) == (1, 65535):
        asked = asked | {"port_range_min": None, "port_range_max": None}
    return any(asked.items() <= rule.items() for rule in group["security_group_rules"])


def check_nodes(cloud, stack, nodes, made):
    facts = {name: stack[name] for name in nodes}
    wanted = set()
    for name, node in nodes.items():
        kind = kind_of(node)
        if kind in MADE and "network_id" not in node.get("properties", {}):
            wanted.add((MADE[kind][0], facts[name][MADE[kind][1]]))
        for target in links_of(node):
            check_link(cloud, (kind, kind_of(nodes[target])), facts[name], facts[target])
        if kind == "compute":
            assert cloud.server(facts[name]["compute_id"])["status"] == "ACTIVE"
        if kind == "load_balancer":
            assert cloud.octavia.get(f"/pools/{facts[name]['id']}")["protocol"] == "HTTP"
        if kind == "security_group":
            group = cloud.neutron.get(f"/security-groups/{facts[name]['security_group_id']}")
            rules = [nodes[target] for target in links_of(node) if kind_of(nodes[target]) == "rule"]
            assert rules and all(has_rule(group, rule["properties"]) for rule in rules)
    found = {(kind, key) for kind, key, name in made if not (name or "").startswith("lb-")}
    # Nova makes a port for a server that was given none.
    assert wanted <= found and {kind for kind, _ in found - wanted} <= {"ports"}


def test_there_are_twenty_four():
    assert len(TEMPLATES) == 24


@pytest.mark.parametrize("file", TEMPLATES, ids=lambda file: file.stem[20:])
def test_it_installs_and_uninstalls(file, tutti, daemon, cloud, proxy, values, tmp_path):
    (tutti.folder / "payload").write_bytes(PAYLOAD)
    template = yaml.safe_load(file.read_text())["topology_template"]
    inputs = {name: values.get(name, name) for name in template["inputs"]}
    before = cloud.inventory()
    with deployed(daemon, file, inputs, tmp_path) as stack:
        stack.run("install")
        check_nodes(cloud, stack, template["node_templates"], cloud.inventory() - before)

        outputs = daemon.get(f"/deployments/{stack.name}/outputs")["outputs"]
        assert set(outputs) == set(template.get("outputs", {}))
        # Those two have no subnet, and so no address.
        assert all(outputs.values()) or file.stem.endswith(("k-network", "network-port"))
        assert cloud.config["password"] not in str(outputs)
        if "remote_file_path_for_injection" in inputs:
            assert files_in(boot_request(proxy, "compute_name")) == {"/etc/payload": PAYLOAD}
        if "userdata_script_path" in inputs:
            assert base64.b64decode(boot_request(proxy, "compute_name")["user_data"]) == PAYLOAD
    assert cloud.inventory() == before
