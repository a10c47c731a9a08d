"""aiorchestra's TOSCA types, through our edition of the library."""

import base64
import contextlib
import json
import re
import subprocess

import faults
import pytest
from orchestra import SITE, boot_request, check_site, files_in, login_of, members_of
from orchestra import octavia  # noqa: F401
from stacks import Stack, executed, unique
from support.kills import survive_kills
from support.program import ROOT
from support.waiting import wait_for

proxy = faults.proxy

CREATED = "os-keypairs networks subnets routers security-groups floatingips loadbalancers".split()
PARTS = ["listeners", "pools", "members"]


@pytest.fixture
def inputs(cloud, site, proxy):
    return site | login_of(faults.behind(proxy, cloud))


@pytest.fixture
def deploy(daemon, cloud, tmp_path):
    """deploy(name=node(...), ...) gives a Stack with a login, and uninstalls it in the end."""
    with contextlib.ExitStack() as stacks:

        def make(password=cloud.config["password"], **nodes):
            login = node("authorization", **login_of(cloud.config) | {"password": password})
            template = {
                "tosca_definitions_version": "tosca_simple_yaml_1_3",
                "imports": ["plugin:aiorchestra"],
                "topology_template": {
                    "node_templates": {"login": login | {"requirements": []}} | nodes
                },
            }
            main_file = tmp_path / unique("template") / "main.yaml"
            main_file.parent.mkdir()
            main_file.write_text(json.dumps(template, indent=1))
            return stacks.enter_context(Stack.deployed(daemon, main_file, {}))

        yield make


def node(kind, *links, **properties):
    """A node template. A link is (requirement, target)."""
    return {
        "type": f"tosca.nodes.openstack.{kind}",
        "properties": properties,
        "requirements": [{name: target} for name, target in (("auth", "login"), *links)],
    }


def server(site, *links, **properties):
    image = {"type": "tosca.artifacts.openstack.image", "id": site["image"]}
    return node("compute", *links, **properties) | {
        "capabilities": {"host": {"properties": {"flavor": site["flavor"]}}},
        "artifacts": {"image_ref": image},
    }


def check_made_once(proxy):
    """A twin that was made and deleted again shows only in the requests."""
    paths = [*CREATED, "servers", "ports"]
    counts = {path: faults.accepted(proxy, path) for path in paths}
    assert counts == dict.fromkeys(CREATED, 1) | {"servers": 2, "ports": 3}


def check_secrets(stack, password, folder):
    key, token = stack["key"]["private_key_content"], stack["login"]["auth_token"]
    (folder / "key").touch(0o600)
    (folder / "key").write_text(key)
    public = subprocess.check_output(["ssh-keygen", "-y", "-f", folder / "key"], text=True)
    assert public.strip() == stack["key"]["public_key"]

    instances = json.dumps(stack.daemon.items("/node-instances", deployment_id=stack.name))
    told = json.dumps(stack.events()) + stack.daemon.process.stderr
    secrets = [password, token, key.splitlines()[1]]
    assert [instances.count(secret) for secret in secrets] == [0, 1, 1]
    assert "adminPass" not in instances
    assert not [secret for secret in secrets if secret in told]


def test_every_implementation_works_though_replies_are_lost(daemon, cloud, proxy, inputs, tmp_path):
    before = cloud.inventory()
    for path in [*CREATED, "servers", "ports", "os-interface", "security-group-rules", *PARTS]:
        proxy.order("drop", "POST", f"/{path}$")
    proxy.order("drop", "PUT", "/add_router_interface$")
    proxy.order("drop", "DELETE", "/loadbalancers/")
    with Stack.deployed(daemon, SITE, inputs) as stack:
        stack.run("install")
        check_site(cloud, stack, before)
        check_made_once(proxy)
        check_secrets(stack, inputs["password"], tmp_path)

        request = boot_request(proxy, "site-server")
        assert request["networks"] == [{"port": stack[n]["port_id"]} for n in ("front", "back")]
        user_data = (SITE.parent / "cloud-config.txt").read_bytes()
        assert base64.b64decode(request["user_data"]) == user_data
        greeting = (SITE.parent / "greeting.txt").read_bytes()
        assert files_in(request) == {"/etc/motd": greeting, "/etc/issue": greeting}

        for delta, count in ((1, 2), (-1, 1)):
            stack.run("scale", scalable_entity_name="worker", delta=delta)
            workers = daemon.items("/node-instances", deployment_id=stack.name, node_id="worker")
            addresses = {worker["runtime_properties"]["private_address"] for worker in workers}
            assert len(addresses) == count
            assert set(members_of(cloud, stack)) == addresses | {stack["back"]["ip_address"]}

        replaced = stack["server"]["compute_id"]
        # Nova's fake hypervisor never forgets a port that was plugged into a deleted server.
        late = stack["late"]["port_id"]
        cloud.nova.delete(f"/servers/{replaced}/os-interface/{late}")
        wait_for(lambda: not cloud.neutron.get(f"/ports/{late}")["device_id"])
        stack.run("heal", node_instance_id=stack.instance("server")["id"])
        assert stack["server"]["compute_id"] != replaced
        check_site(cloud, stack, before)

        stack.run("uninstall")
        assert [stack[name] for name in ("key", "server", "subnet", "balancer")] == [{}] * 4
    assert cloud.inventory() == before and proxy.injected == {"drop": 16}

    library = (ROOT / "plugins/aiorchestra/types.yaml").read_text()
    published = set(re.findall(r"\b(?:openstack_plugin|aiorchestra)\.[\w.]+:\w+", library))
    assert len(published) == 57 and sorted(published - executed) == []


def test_the_site_survives_kills(daemon, cloud, proxy, inputs):
    before = cloud.inventory()

    def installed():
        check_site(cloud, Stack(daemon, "stack"), before)
        check_made_once(proxy)

    def uninstalled():
        assert cloud.inventory() == before
        proxy.exchanges[:] = [e for e in proxy.exchanges if e.method != "POST"]

    met = survive_kills(
        daemon,
        SITE,
        inputs,
        installed=installed,
        uninstalled=uninstalled,
        progress=lambda: len(proxy.exchanges),
        stride=20,
    )
    print(f"kills: {met}")


def test_what_exists_is_used_and_left(cloud, site, deploy):
    first = deploy(
        key=node("ssh_keypair", name="kept"),
        outside=node("network", network_id=site["external_network"]),
        router=node("network.router"),
        network=node("network"),
        subnet=node(
            "network.subnet", ("link", "network"), ("router_link", "router"), cidr="10.31.0.0/24"
        ),
        port=node("network.port", ("link", "subnet")),
        group=node("network.port.security_group"),
        address=node("network.floating_ip", ("link", "outside")),
        server=server(site, ("binding", "port")),
    )
    first.run("install")
    there = cloud.inventory()

    def same(name, key):
        return {key: first[name][key]}

    second = deploy(
        key=node("ssh_keypair", name="kept", use_existing=True),
        router=node("network.router", **same("router", "router_id")),
        network=node("network", **same("network", "network_id")),
        subnet=node(
            "network.subnet",
            ("link", "network"),
            ("router_link", "router"),
            **same("subnet", "network_id"),
        ),
        port=node("network.port", **same("port", "port_id")),
        group=node("network.port.security_group", **same("group", "security_group_id")),
        address=node("network.floating_ip", **same("address", "floating_ip_id")),
        server=server(site, **same("server", "compute_id")),
    )
    second.run("install")
    assert second["key"]["public_key"] == first["key"]["public_key"]
    assert "private_key_content" not in second["key"]
    assert second["server"]["private_address"] == first["port"]["ip_address"]
    second.run("uninstall")
    assert cloud.inventory() == there
    assert cloud.server(first["server"]["compute_id"])["status"] == "ACTIVE"
    assert cloud.neutron.get("/ports", device_id=first["router"]["router_id"])

    third = deploy(network=node("network", is_external=True, **same("network", "network_id")))
    assert "is not external" in third.run("install", "failed")
    fourth = deploy(key=node("ssh_keypair", name="kept"))
    assert "already exists" in fourth.run("install", "failed")
    fourth.run("uninstall")
    assert cloud.inventory() == there


def test_mistakes_are_named(site, deploy):
    mistakes = {
        "has no login": node("network") | {"requirements": []},
        "needs a link to a network or a subnet": node("network.port"),
        "needs a link to an external network": node("network.floating_ip"),
        "the existing router 'absent' was not found": node("network.router", router_id="absent"),
        "needs an artifact image_ref": server(site) | {"artifacts": {}},
        "flavor 'absent' was not found": server(site | {"flavor": "absent"}),
        "absent.txt": node("compute.file", source="absent.txt", destination="/x")
        | {"requirements": []},
    }
    for cause, template in mistakes.items():
        assert cause in deploy(mistake=template).run("install", "failed")

    error = deploy(password="not-the-password").run("install", "failed")
    assert "was refused" in error and "not-the-password" not in error


def test_a_wait_ends_as_task_retries_says(deploy):
    inputs = {"task_retries": 3, "task_retry_interval": 0.1}
    balancer = node("network.load_balancer") | {
        "capabilities": {"client": {"properties": {"network_id": ""}}},
        "interfaces": {"Standard": {"operations": {"create": {"inputs": inputs}}}},
    }
    error = deploy(balancer=balancer).run("install", "failed")
    assert re.search(r"gave up after waiting .* for network_id of the capability 'client'", error)
