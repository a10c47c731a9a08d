"""One stack of 25 resources goes up, through every operation that it has, and down."""

import hashlib
import json
import stat
import subprocess
import time

import pytest
import wiring
from stacks import BLUEPRINTS, Stack, adopted, node
from support.waiting import wait_for

NEUTRON = "front front_subnet web_port router web_ip old_ip web_group old_group sharing"


@pytest.fixture(scope="module")
def key_file(tutti):
    return tutti.folder / "keys/web.pem"


@pytest.fixture(scope="module")
def before(cloud):
    return cloud.inventory()


@pytest.fixture(scope="module")
def stack(daemon, cloud, site, before):
    inputs = site | {"config": cloud.config, "key_file": "~/keys/web.pem"}
    with Stack.deployed(daemon, BLUEPRINTS / "stack.yaml", inputs) as stack:
        stack.call(f"{NEUTRON} public key spread image data web", "validation.creation")
        assert cloud.inventory() == before
        stack.run("install")
        yield stack


def test_every_resource_is_made_once_and_joined_to_the_others(stack, cloud, before):
    wiring.check_whole(cloud, stack, before)


def test_names_come_from_the_blueprint_or_the_instance(stack, cloud):
    front = cloud.neutron.get(f"/networks/{stack.id('front')}")
    assert front["name"] == stack["front"]["external_name"] == 'front & "ü" (1)'
    assert front["description"].startswith("Mine")
    back = cloud.neutron.get(f"/networks/{stack.id('back')}")
    assert back["name"] == f"network_{stack.name}_{stack.instance('back')['id']}"


def test_runtime_properties_say_what_the_cloud_says(stack, cloud):
    types = {"web": "server", "key": "keypair", "old_ip": "floatingip", "routes": "routes"}
    assert {name: stack[name]["external_type"] for name in types} == types
    assert stack["public"]["external_resource"]["router:external"] is True
    for name in ("web_ip", "old_ip"):
        address = cloud.neutron.get(f"/floatingips/{stack.id(name)}")["floating_ip_address"]
        assert stack[name]["floating_ip_address"] == address

    port = cloud.neutron.get(f"/ports/{stack.id('inner_port')}")
    assert stack["inner_port"]["mac_address"] == port["mac_address"]
    assert stack["web_port"]["fixed_ip_address"] == "10.1.0.10"
    web = stack["web"]
    assert web["ip"] == web["ipv4_address"] == "10.1.0.10"
    assert web["ipv6_address"].startswith("fd00:2::")
    assert set(web["networks"][stack["back"]["external_name"]]) == {
        address["ip_address"] for address in port["fixed_ips"]
    }
    assert web["server"]["meta"] == {"role": "web"}
    assert not {"userdata", "admin_pass"} & set(web["server"])

    (attachment,) = cloud.cinder.get(f"/volumes/{stack.id('data')}")["attachments"]
    assert stack["data"]["device_name"] == attachment["device"]
    assert (stack["data"]["bootable"], stack["system"]["bootable"]) == ("false", "true")
    metadata = cloud.server(stack.id("db"))["metadata"]
    assert metadata["cloudify_management_network_id"] == stack.id("back")


def test_the_private_key_is_private_and_fits(stack, cloud, key_file):
    assert stat.S_IMODE(key_file.stat().st_mode) == 0o600
    public = subprocess.check_output(["ssh-keygen", "-y", "-f", key_file], text=True).split()[:2]
    assert cloud.nova.get(f"/os-keypairs/{stack.id('key')}")["public_key"].split()[:2] == public


def test_the_image_holds_the_file(stack, cloud):
    image = cloud.glance.get(f"/images/{stack.id('image')}")
    assert image["checksum"] == hashlib.md5((BLUEPRINTS / "disk.img").read_bytes()).hexdigest()


def test_each_kind_lists_its_collection(stack):
    nodes = "web key spread front front_subnet web_port router web_ip web_group sharing data image"
    stack.call(nodes, "operations.list")
    for name in nodes.split():
        found = stack[name]
        listed = found[found["external_type"] + "_list"]
        assert found["external_id"] in [item.get("id", item.get("name")) for item in listed], name


def test_lists_take_filters_and_follow_pages(stack, cloud):
    def ids(of, **args):
        stack.call(of, "operations.list", args=args)
        return sorted(item["id"] for item in stack[of][stack[of]["external_type"] + "_list"])

    assert ids("web_port", limit=2) == sorted(port["id"] for port in cloud.neutron.get("/ports"))
    images = cloud.glance.get("/images", key="images", limit=1000)
    assert ids("image", page_size=1) == sorted(image["id"] for image in images)
    assert ids("front", name=stack["front"]["external_name"]) == [stack.id("front")]
    assert ids("web", search_opts={"name": stack["db"]["external_name"]}) == [stack.id("db")]
    assert len(ids("data", limit=2)) == 2


def test_a_router_and_an_image_are_updated(stack, cloud):
    stack.call("router", "operations.update", args={"router": {"description": "Changed"}})
    assert cloud.neutron.get(f"/routers/{stack.id('router')}")["description"] == "Changed"
    assert "args" in stack.call("router", "operations.update", "failed")

    changes = {"name": "renamed", "min_ram": 8, "a/b~c": "d", "remove_props": ["os_distro"]}
    stack.call("image", "operations.update", args=changes)
    image = cloud.glance.get(f"/images/{stack.id('image')}")
    assert (image["name"], image["min_ram"], image["a/b~c"]) == ("renamed", 8, "d")
    assert "os_distro" not in image
    assert stack["image"]["external_name"] == "renamed"


def test_a_server_stops_starts_sleeps_and_reboots(stack, cloud):
    web = stack.id("web")
    for operation, status in (
        ("lifecycle.stop", "SHUTOFF"),
        ("lifecycle.start", "ACTIVE"),
        ("freeze.suspend", "SUSPENDED"),
        ("freeze.resume", "ACTIVE"),
    ):
        stack.call("web", operation)
        assert cloud.server(web)["status"] == status
    stack.call("web", "lifecycle.reboot", reboot_type="hard")
    assert cloud.server(web)["status"] == "ACTIVE"
    actions = cloud.nova.get(f"/servers/{web}/os-instance-actions")
    assert [action["action"] for action in actions].count("reboot") == 1
    assert "gently" in stack.call("web", "lifecycle.reboot", "failed", reboot_type="gently")


@pytest.mark.parametrize("ending", ["increment", "backup"])
def test_a_server_goes_back_to_its_snapshot(stack, cloud, ending):
    web = stack.id("web")
    which = {"snapshot_name": "one", "snapshot_incremental": ending == "increment"}

    def images():
        return cloud.glance.get("/images", key="images", name=f"vm-{web}-one-{ending}")

    stack.call("web", "snapshot.create", snapshot_type="daily", snapshot_rotation=2, **which)
    (image,) = images()
    assert image["status"] == "active"
    assert "already" in stack.call("web", "snapshot.create", "failed", **which)
    if ending == "increment":
        stack.call("web", "snapshot.apply", **which)
        server = cloud.server(web)
        assert (server["status"], server["image"]["id"]) == ("ACTIVE", image["id"])
    stack.call("web", "snapshot.delete", **which)
    assert images() == []
    assert "not found" in stack.call("web", "snapshot.apply", "failed", **which)


def test_a_volume_is_backed_up_and_restored(stack, cloud):
    volume = stack.id("scratch")
    which = {"snapshot_name": "one", "snapshot_incremental": False}
    stack.call("scratch", "snapshot.create", **which)
    (backup,) = cloud.cinder.get("/backups/detail", volume_id=volume)
    assert (backup["name"], backup["status"]) == (f"vol-{volume}-one", "available")
    # A lab's volumes hold no data, and Cinder's times have no fractions.
    wait_for(lambda: time.strftime("%FT%T", time.gmtime()) > backup["updated_at"])
    stack.call("scratch", "snapshot.apply", **which)
    assert cloud.cinder.get(f"/volumes/{volume}")["status"] == "available"
    assert cloud.cinder.get(f"/backups/{backup['id']}")["updated_at"] > backup["updated_at"]
    stack.call("scratch", "snapshot.delete", **which)
    assert cloud.cinder.get("/backups/detail", volume_id=volume) == []


def test_a_volume_in_use_gets_snapshots(stack, cloud):
    volume = stack.id("data")
    for name in ("one", "two"):
        stack.call("data", "snapshot.create", snapshot_name=name, snapshot_incremental=True)
    stack.call("data", "snapshot.delete", snapshot_name="one", snapshot_incremental=True)
    # This one stays, for the uninstall to find.
    (snapshot,) = cloud.cinder.get("/snapshots/detail", volume_id=volume)
    assert (snapshot["name"], snapshot["status"]) == (f"vol-{volume}-two", "available")


def test_what_is_adopted_is_checked_and_left_alone(stack, cloud, deploy, key_file):
    def name(of):
        return stack[of]["external_name"]

    before = cloud.inventory()
    nodes = {
        "front": adopted("Network", name("front")),
        "router": adopted("Router", stack.id("router")),
        "routes": adopted("Routes", name("router")),
        "front_subnet": adopted(
            "Subnet", name("front_subnet"), "front", ("subnet_connected_to_router", "router")
        ),
        "web_group": adopted("SecurityGroup", name("web_group"), rules=[{"port": 1}]),
        "web_ip": adopted("FloatingIP", stack["web_ip"]["floating_ip_address"]),
        "web_port": adopted(
            "Port", name("web_port"), "front", ("port_connected_to_security_group", "web_group")
        ),
        "key": adopted("KeyPair", name("key"), private_key_path=str(key_file)),
        "spread": adopted("ServerGroup", name("spread"), policy="affinity"),
        "web": adopted(
            "Server",
            name("web"),
            "front",
            ("server_connected_to_port", "web_port"),
            ("server_connected_to_keypair", "key"),
            ("server_connected_to_floating_ip", "web_ip"),
            ("server_connected_to_security_group", "web_group"),
        ),
        "data": adopted("Volume", name("data"), ("volume_attached_to_server", "web")),
        "image": adopted("Image", stack.id("image")),
        "sharing": adopted("RBACPolicy", stack.id("sharing")),
    }
    guest = deploy(**nodes)
    guest.run("install")
    assert {name: guest.id(name) for name in nodes} == {name: stack.id(name) for name in nodes}
    assert guest["web"]["ip"] == "10.1.0.10"
    guest.run("uninstall")
    assert cloud.inventory() == before and key_file.exists()
    wiring.check_networks(cloud, stack)
    wiring.check_rules(cloud, stack)
    wiring.check_servers(cloud, stack)


def test_a_link_that_adopted_ends_lack_is_an_error(stack, deploy):
    guest = deploy(
        web=adopted("Server", stack.id("web")),
        back=adopted("Network", stack.id("back")),
        volume=adopted("Volume", stack.id("scratch"), ("volume_attached_to_server", "web")),
        subnet=adopted("Subnet", stack.id("front_subnet"), "back"),
    )
    error = guest.run("install", "failed")
    assert "is not attached" in error and "is not on network" in error
    assert "external_id" not in guest["subnet"]


def test_links_to_adopted_ends_are_made_and_undone(stack, cloud, site, deploy):
    """Only the adopted ends are uninstalled, so no delete can do an unlink's work."""
    address = {"floating_network_id": stack.id("public")}
    spare_ip = cloud.neutron.post("/floatingips", floatingip=address)["id"]
    borrowed = {
        "router": adopted("Router", stack.id("router")),
        "ip": adopted("FloatingIP", stack.id("old_ip")),
        "spare_ip": adopted("FloatingIP", spare_ip),
        "group": adopted("SecurityGroup", stack.id("old_group")),
        "db": adopted("Server", stack.id("db"), ("server_connected_to_port", "port")),
    }
    guest = deploy(
        **borrowed,
        network=node("Network"),
        subnet=node(
            "Subnet",
            "network",
            ("subnet_connected_to_router", "router"),
            subnet={"ip_version": 4, "cidr": "10.3.0.0/24"},
        ),
        port=node("Port", "subnet", ("port_connected_to_floating_ip", "spare_ip")),
        server=node(
            "Server",
            "network",
            "subnet",
            ("server_connected_to_floating_ip", "ip"),
            ("server_connected_to_security_group", "group"),
            server={"image_name": site["image"], "flavor_name": site["flavor"]},
        ),
        volume=node("Volume", ("volume_attached_to_server", "db"), volume={"size": 1}),
    )

    def links():
        neutron = cloud.neutron
        (port,) = neutron.get("/ports", device_id=guest.id("server"))
        interfaces = neutron.get("/ports", device_id=stack.id("router"))
        return {
            "router": guest.id("network") in [port["network_id"] for port in interfaces],
            "ip": neutron.get(f"/floatingips/{stack.id('old_ip')}")["port_id"] == port["id"],
            "spare_ip": neutron.get(f"/floatingips/{spare_ip}")["port_id"] == guest.id("port"),
            "group": stack.id("old_group") in port["security_groups"],
            "port": neutron.get(f"/ports/{guest.id('port')}")["device_id"] == stack.id("db"),
            "volume": cloud.cinder.get(f"/volumes/{guest.id('volume')}")["status"] == "in-use",
        }

    guest.run("install")
    assert all(links().values()), links()
    guest.run("uninstall", node_ids=["ip", "spare_ip", "group"])
    assert [name for name, holds in links().items() if holds] == ["router", "port", "volume"]
    guest.run("uninstall", node_ids=["router", "db"])
    assert not any(links().values()), links()
    cloud.neutron.delete(f"/floatingips/{spare_ip}")


def test_changes_that_others_make_are_drift(stack, cloud):
    def drifted():
        stack.run("check_drift")
        instances = stack.daemon.items("/node-instances", deployment_id=stack.name)
        drift = {
            item["node_id"]: item["system_properties"].get("configuration_drift", {}).get("result")
            for item in instances
        }
        return {name: result for name, result in drift.items() if result}

    assert drifted() == {}
    cloud.neutron.put(f"/networks/{stack.id('back')}", network={"name": "other"})
    rule = {"security_group_id": stack.id("db_group"), "direction": "ingress", "protocol": "udp"}
    rule = cloud.neutron.post("/security-group-rules", security_group_rule=rule)
    drift = drifted()
    assert set(drift) == {"back", "db_group"}
    name = stack["back"]["external_name"]
    assert drift["back"] == {"name": {"expected": name, "actual": "other"}}
    added = {"direction": "ingress", "ethertype": "IPv4", "protocol": "udp"}
    assert drift["db_group"] == {"security_group_rules": {"added": [added], "removed": []}}
    cloud.neutron.put(f"/networks/{stack.id('back')}", network={"name": name})
    cloud.neutron.delete(f"/security-group-rules/{rule['id']}")


def test_heal_rebuilds_a_server_that_someone_deleted_and_starts_one_that_was_stopped(stack, cloud):
    stack.run("check_status")
    lost, kept = stack.id("web"), stack.id("db")
    cloud.nova.delete(f"/servers/{lost}")
    assert "does not exist" in stack.run("check_status", "failed")
    cloud.nova.post(f"/servers/{kept}/action", **{"os-stop": None})
    cloud.server(kept, "SHUTOFF")
    stack.run("heal")
    assert stack.id("web") != lost and stack.id("db") == kept
    wiring.check_networks(cloud, stack)
    wiring.check_servers(cloud, stack)


def test_a_policy_is_found_and_deleted(stack, cloud):
    stack.call("sharing", "operations.find_and_delete", args={"target_tenant": "another"})
    assert cloud.neutron.has(f"/rbac-policies/{stack.id('sharing')}")
    stack.call("sharing", "operations.find_and_delete")
    assert not cloud.neutron.has(f"/rbac-policies/{stack.id('sharing')}")


def test_uninstall_leaves_nothing(stack, cloud, before, key_file):
    stack.run("uninstall", node_ids=["routes"])
    assert cloud.neutron.get(f"/routers/{stack.id('router')}")["routes"] == []
    stack.run("uninstall")
    assert cloud.inventory() == before
    assert not key_file.exists()
    for instance in stack.daemon.items("/node-instances", deployment_id=stack.name):
        assert not {"external_id", "ip"} & set(instance["runtime_properties"])


def test_no_secret_reached_an_event_or_the_log(stack, cloud, daemon):
    said = json.dumps(stack.events()) + daemon.process.stdout + daemon.process.stderr
    assert "Task succeeded" in said
    for secret in (cloud.config["password"], "s3cret-root", "PRIVATE KEY", "gAAAAA"):
        assert secret not in said
