"""The public blueprints that were written for this plugin, from the folder that REFERENCE names."""

import contextlib
import json
import os
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from stacks import Stack, start_daemon
from support.guests import Guests

BLUEPRINTS = Path(os.environ["REFERENCE"]).resolve() / "corpus/cloudify/blueprints"
ROWS = [line.split("\t") for line in (BLUEPRINTS / "manifest.tsv").read_text().splitlines()]
MAIN_FILES = {row[0]: BLUEPRINTS / row[1] for row in ROWS if "openstack:used" in row}
NEEDS_ADMIN = ("openstack-external-admin-resources", "openstack-network-rbac")


@pytest.fixture(scope="module")
def guests(tutti):
    return Guests(tutti, MAIN_FILES["openstack-nodecellar-dsl14"], "--offline")


@pytest.fixture(scope="module")
def daemon(tutti, cloud, guests):
    """Some of the blueprints hold no credentials, and rely on the manager's."""
    (tutti.folder / "openstack_config.json").write_text(json.dumps(cloud.config))
    return start_daemon(tutti, cloud, "--task-retries", 0)


@pytest.fixture(scope="module")
def existing(cloud, site, tutti):
    """What the blueprints expect to find: a routed network, one without a router, and a key."""
    neutron = cloud.neutron
    with contextlib.ExitStack() as undo:

        def make(service, path, **body):
            made = service.post(path, **body)
            undo.callback(service.delete, f"{path}/{made.get('id', made['name'])}")
            return made.get("id")

        found = {"public": neutron.get("/networks", name=site["external_network"])[0]["id"]}
        for name, stem in (("routed", "10.20.0"), ("plain", "10.21.0")):
            found[name] = make(neutron, "/networks", network={"name": name})
            subnet = {"network_id": found[name], "cidr": f"{stem}.0/24", "ip_version": 4}
            # The addresses that blueprints ask for lie below it.
            subnet["allocation_pools"] = [{"start": f"{stem}.100", "end": f"{stem}.200"}]
            found[f"{name}_subnet"] = make(neutron, "/subnets", subnet=subnet)
        gateway = {"external_gateway_info": {"network_id": found["public"]}}
        router = f"/routers/{make(neutron, '/routers', router=gateway)}"
        interface = {"subnet_id": found["routed_subnet"]}
        neutron.put(f"{router}/add_router_interface", **interface)
        undo.callback(neutron.put, f"{router}/remove_router_interface", **interface)

        key = tutti.folder / "existing"
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        public = key.with_suffix(".pub").read_text()
        cloud.nova.post("/os-keypairs", keypair={"name": "existing", "public_key": public})
        undo.callback(cloud.nova.delete, "/os-keypairs/existing")
        yield found


@contextlib.contextmanager
def administered(admin):
    """What openstack-external-admin-resources names."""
    stem = "openstack_plugin_test_"
    keystone, nova = admin.keystone, admin.nova
    with contextlib.ExitStack() as undo:

        def make(service, path, **body):
            made = service.post(path, **body)
            undo.callback(service.delete, f"{path}/{made['id']}")
            return made["id"]

        make(keystone, "/users", user={"name": stem + "user"})
        project = make(keystone, "/projects", project={"name": stem + "project"})
        (role,) = keystone.get("/roles", name="admin")
        keystone.put(f"/projects/{project}/users/{admin.user_id}/roles/{role['id']}")
        make(nova, "/flavors", flavor={"name": stem + "flavor", "ram": 64, "vcpus": 1, "disk": 1})
        make(nova, "/os-aggregates", aggregate={"name": stem + "image"})
        formats = {"container_format": "bare", "disk_format": "raw", "visibility": "public"}
        image = make(admin.glance, "/images", name=stem + "image", **formats)
        admin.glance.call("PUT", f"/images/{image}/file", b"any bytes")
        yield


def values_for(name, login, cloud, site, existing):
    """By the names that the blueprints have for their inputs and secrets."""
    config = (login if name in NEEDS_ADMIN else cloud).config
    network = "plain" if name == "openstack-server-networks" else "routed"
    images = cloud.glance.get("/images", key="images", name=site["image"])
    values = {
        "username openstack_username keystone_username": config["username"],
        "password openstack_password keystone_password": config["password"],
        "auth_url openstack_auth_url keystone_url": config["auth_url"],
        "tenant_name keystone_tenant_name openstack_admin_tenant_name": config.get("project_name")
        or config["tenant_name"],
        "region openstack_region": config.get("region", ""),
        "external_network_name": site["external_network"],
        "floating_network_id": existing["public"],
        "image ubuntu_trusty_image centos_core_image": images[0]["id"],
        "flavor small_image_flavor large_image_flavor": site["flavor"],
        "key_name key_pair_name": "existing",
        "private_key_path": "~/existing",
        "agent_user": "ubuntu",
        "network_name public_network_name public_subnet_name router_name": "routed",
        "fixed_ip": "10.21.0.50" if network == "plain" else "10.20.0.50",
        "second_fixed_ip": "10.20.0.51",
        "admin_project_id": cloud.project_id,
    }
    if name != "openstack-hello-world":  # Where these two are names to give.
        values |= {"network_id": existing[network], "subnet_id": existing[f"{network}_subnet"]}
    values = {key: value for keys, value in values.items() for key in keys.split()}
    return values | {"rbac_policy_tenant_name": values["tenant_name"]}


def check_against_the_cloud(stack, cloud):
    """What instances name exists, and is joined as they say. Gives the ids of what they made."""
    known = {item[1] for item in cloud.inventory()}
    made = set()
    for instance in stack.daemon.items("/node-instances", deployment_id=stack.name):
        facts = instance["runtime_properties"]
        kind, name = facts.get("external_type"), facts.get("external_id")
        assert instance["state"] == "started"
        if kind not in (None, "user", "project", "flavor", "aggregate"):
            assert name in known, instance["id"]
        if kind == "server":
            server = cloud.server(name)
            assert server["status"] == "ACTIVE" and facts["ip"] in str(server["addresses"])
        if kind == "floatingip":
            assert cloud.neutron.get(f"/floatingips/{name}")["port_id"]
        if kind and "external_resource" not in facts:
            made.add(name)
    return made


@pytest.fixture(scope="module")
def runs(request, tutti, daemon, guests, login, cloud, site, existing):
    """A future for each chosen blueprint. Each mostly waits, so several run at once."""
    values = values_for("openstack-hello-world", login, cloud, site, existing)
    for key in ("keystone_username", "keystone_password", "keystone_tenant_name", "keystone_url"):
        daemon.put(f"/secrets/{key}", {"value": values[key]})
    example_key = threading.Lock()

    def run(name):
        user = login if name in NEEDS_ADMIN else cloud
        values = values_for(name, login, cloud, site, existing)
        declared = tutti.json("plan", MAIN_FILES[name], "--offline")["inputs"]
        inputs = {key: values[key] for key in declared if key in values}
        with contextlib.ExitStack() as held:
            if "example-key" in MAIN_FILES[name].read_text():
                held.enter_context(example_key)
            if name == "openstack-external-admin-resources":
                held.enter_context(administered(user))
            with Stack.deployed(daemon, MAIN_FILES[name], inputs) as stack:
                stack.run("install")
                made = check_against_the_cloud(stack, user)
                if name == "openstack-nodecellar-dsl14":
                    hosts = {call["node"]: call["host_ip"] for call in guests.calls}
                    assert hosts["mongod"] == stack["mongod_host"]["ip"]
                    assert hosts["nodecellar"] == stack["nodejs_host"]["ip"]
                if name == "openstack-router":
                    router = cloud.neutron.get(f"/routers/{stack.id('external_router_add_route')}")
                    assert [route["nexthop"] for route in router["routes"]] == ["192.168.123.123"]
            assert not made & {item[1] for item in user.inventory()}

    tests = " ".join(item.name for item in request.session.items)
    chosen = [name for name in MAIN_FILES if f"[{name}]" in tests]
    allowed = [name for name in chosen if login.is_admin or name not in NEEDS_ADMIN]
    with ThreadPoolExecutor(4) as pool:
        yield {name: pool.submit(run, name) for name in reversed(allowed)}


def test_there_are_eleven():
    assert len(MAIN_FILES) == 11


@pytest.mark.parametrize("name", MAIN_FILES)
def test_it_installs_and_uninstalls(name, runs):
    if name not in runs:
        pytest.skip("it takes an administrator")
    runs[name].result()
