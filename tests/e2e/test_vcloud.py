"""What the vCloud operations make, as the fake cloud sees it."""

import getpass
import os
import re
import subprocess
from pathlib import Path

import pytest
from fakes.vcloud.service import PASSWORD, USER
from fakes.vcloud.state import Disk, Network, VApp, Vdc
from libcloud.compute.drivers.vcloud import VCloudNodeDriver
from support import vcloud
from support.program import ROOT
from support.vcloud import adopted, both_generations, dnat, floating_ip, group, nat, network, node
from support.vcloud import server, volume, whole_stack

site = vcloud.site


def ours(rules):
    return [rule for rule in rules if "tutti:" in rule.get("Description", "")]


def translations(gateway):
    """Tutti's NAT rules, each as one line."""
    fields = "RuleType OriginalIp OriginalPort TranslatedIp TranslatedPort Protocol".split()
    return [" ".join(rule[name] for name in fields if name in rule) for rule in ours(gateway.nat)]


@both_generations
def test_every_implementation_does_its_work(site):
    cloud = site.cloud
    before = cloud.inventory()
    site.config["vdc"] = "main"
    site.deploy(whole_stack())
    site.validate()
    assert site.changes() == []
    site.daemon.run("d", "install")

    web, db = cloud.named(VApp, "web"), cloud.named(VApp, "db")
    assert (web.on, web.vm_name, web.template) == (True, "web", "debian")
    assert web.hardware == {"cpu": 3, "memory": 4096, "cores": 1}
    nics = [(nic["network"], nic["IpAddressAllocationMode"]) for nic in web.nics]
    assert nics == [("back", "DHCP"), ("lan", "POOL")]
    assert (
        web.customization.items()
        >= {
            "AdminPassword": "s3cret-admin",
            "AdminPasswordAuto": "false",
            "ComputerName": "www",
            "ChangeSid": "false",
        }.items()
    )
    assert (db.on, db.address, db.scripts_run) == (True, "10.1.0.10", [])

    key = site.runtime("key")
    installing, removing = web.scripts_run
    assert key["public_key"]["key"] in installing and key["public_key"]["key"] in removing
    key_file = Path(key["private_key"]["path"])
    assert key_file.stat().st_mode & 0o777 == 0o600
    derived = subprocess.check_output(["ssh-keygen", "-yf", key_file], text=True)
    assert derived.strip() == key["public_key"]["key"]

    assert cloud.named(Vdc, "extra") and site.runtime("vdc")["vdc_name"] == "extra"
    disk = cloud.named(Disk, "data")
    assert (disk.megabytes, disk.attached_to) == (512, db)
    assert cloud.named(Network, "back").scope == {
        "IsInherited": "false",
        "Gateway": "10.1.0.1",
        "Netmask": "255.255.255.0",
        "Dns1": "10.1.0.1",
        "StartAddress": "10.1.0.10",
        "EndAddress": "10.1.0.99",
    }
    assert cloud.gateway.pools["back"] == {
        "IsEnabled": "true",
        "DefaultLeaseTime": "3600",
        "MaxLeaseTime": "9000",
        "LowIpAddress": "10.1.0.100",
        "HighIpAddress": "10.1.0.199",
    }
    *of_servers, of_network = [line for line in translations(cloud.gateway) if "SNAT" in line]
    assert of_network == "SNAT 10.1.0.10 - 10.1.0.199 203.0.113.49"
    assert sorted(of_servers) == ["SNAT 10.1.0.10 203.0.113.41", "SNAT 10.1.0.100 203.0.113.45"]
    assert sorted(line for line in translations(cloud.gateway) if "DNAT" in line) == [
        "DNAT 203.0.113.41 2222 10.1.0.10 22 tcp",
        "DNAT 203.0.113.45 any 10.1.0.100 any any",
    ]
    (rule,) = ours(cloud.gateway.firewall)
    assert (
        rule.items()
        >= {
            "Policy": "allow",
            "Tcp": "true",
            "Udp": "true",
            "DestinationIp": "10.1.0.100",
            "DestinationPortRange": "53",
            "SourceIp": "external",
        }.items()
    )

    assert (
        site.runtime("web").items()
        >= {
            "vcloud_vapp_name": "web",
            "ip": "10.1.0.100",
            "networks": {"back": "10.1.0.100", "lan": "192.168.9.2"},
            "ssh_public_ip": "203.0.113.45",
            "ssh_port": "22",
            "cloudify_agent": {"key": str(key_file)},
        }.items()
    )
    assert "ssh_key" not in site.runtime("web")
    assert site.runtime("db")["ssh_port"] == "2222"
    assert [site.runtime(name)["public_ip"][-2:] for name in ("ssh", "address", "outside")] == [
        "41",
        "45",
        "49",
    ]

    site.daemon.run("d", "check_status")
    site.validate()
    site.uninstall()
    assert cloud.inventory() == before and not key_file.exists()
    assert all(each["runtime_properties"] == {} for each in site.daemon.items("/node-instances"))

    log = site.log()
    assert not any(secret in log for secret in (PASSWORD, "s3cret-admin", *cloud.tokens))
    (plugin,) = [each for each in site.tutti.json("plugins") if each["name"] == "vcloud"]
    assert set(re.findall(r"Task succeeded '(.+?)'", log)) == set(plugin["implementations"])
    assert len(cloud.requests("POST", "/sessions")) == 1
    assert bool(cloud.validated) == ("REFERENCE" in os.environ)


def test_the_example_goes_up_and_down_and_libcloud_sees_its_server(site):
    cloud, tutti = site.cloud, site.tutti
    before = cloud.inventory()
    site.daemon.stop()
    (tutti.folder / "vcloud_config.yaml").write_text(str(cloud.config))
    tutti.env |= {"HOME": str(tutti.folder), "VCLOUD_CONFIG_PATH": ""}
    inputs = "-i", "edge_gateway=edge", "-i", "catalog=images", "-i", "template=debian"
    tutti("install", ROOT / "examples/vcloud-web", "-d", "web", "--offline", *inputs)
    assert "http://203.0.113.41:8080/" in tutti("outputs", "-d", "web").stdout

    driver = VCloudNodeDriver(f"{USER}@acme", PASSWORD, False, "127.0.0.1", cloud.port, "1.5")
    (seen,) = driver.list_nodes()
    assert re.fullmatch(r"server_\w+", seen.name) and seen.extra["vms"][0]["name"] == seen.name
    assert (seen.state, seen.private_ips, seen.extra["vdc"]) == ("running", ["10.20.0.10"], "main")
    assert "server of deployment web" in seen.extra["description"]

    tutti("uninstall", "-d", "web")
    assert driver.list_nodes() == [] and cloud.inventory() == before


def test_adopted_things_are_used_and_left_as_they_were(site):
    cloud = site.cloud
    nic = {"network": "lan", "NetworkConnectionIndex": "0", "IsConnected": "true"}
    nic |= {"IpAddress": "192.168.9.7", "IpAddressAllocationMode": "POOL"}
    old = cloud.add(VApp(name="old", vdc=cloud.vdc, template="debian", on=True, nics=[nic]))
    disk = cloud.add(Disk(name="archive", vdc=cloud.vdc, megabytes=1))
    before = cloud.inventory()
    links = "server_connected_to_floating_ip address", "volume_attached_to_server disk"
    site.install(
        {
            "vdc": adopted("VDC", "main"),
            "lan": adopted("Network", "lan"),
            "disk": adopted("Volume", "archive"),
            "address": floating_ip(),
            "old": adopted("Server", "old", *links),
        }
    )
    site.validate()
    assert site.runtime("old")["ip"] == "192.168.9.7" and disk.attached_to is old
    assert "SNAT 192.168.9.7 203.0.113.41" in translations(cloud.gateway)
    site.uninstall()
    assert (old.on, disk.attached_to, cloud.inventory()) == (True, None, before)
    assert {each.path.split("/")[-1] for each in site.changes()} == {
        "attach",
        "detach",
        "configureServices",
    }


def test_nics_come_from_ports_then_networks_then_the_management_network(site):
    site.cloud.add_network("direct", "172.16.0")
    fixed = {
        "ip_allocation_mode": "Manual",
        "ip_address": "10.1.0.5",
        "mac_address": "02:00:00:00:00:05",
    }
    links = "server_connected_to_network direct", "server_connected_to_port port"
    web = server(*links, name="web")
    create = {"implementation": "vcloud.vcloud_server_plugin.server.create"}
    create["inputs"] = {"properties": {"server": {"name": 'a <b> & "é"'}}}
    web["interfaces"] = {"cloudify.interfaces.lifecycle": {"create": create}}
    port = node("Port", "port_connected_to_network back", port=fixed)
    site.install(
        {"back": network(), "port": port, "direct": adopted("Network", "direct"), "web": web}
    )
    vapp = site.cloud.named(VApp, 'a <b> & "é"')
    assert [nic["IpAddress"] for nic in vapp.nics] == ["10.1.0.5", "172.16.0.2", "192.168.9.2"]
    assert vapp.nics[0]["MACAddress"] == "02:00:00:00:00:05"
    assert site.runtime("web")["ip"] == vapp.address == "192.168.9.2"


@pytest.mark.parametrize("customizes_later", [True, False])
def test_the_customisation_scripts_install_and_remove_a_key(site, tmp_path, customizes_later):
    site.cloud.customizes_later = customizes_later
    text = "ssh-ed25519 AAAA it's $(touch pwned) me"
    home = tmp_path / "the home's"
    public = {"key": text + "\n", "user": getpass.getuser(), "home": str(home)}
    settings = {"pre_script": "echo pre >>steps", "post_script": "echo post >>steps\r\n"}
    lockdown = whole_stack()["lockdown"]
    site.install(
        {
            "key": node("KeyPair", public_key=public, private_key={"key": "private"}),
            "web": server("server_connected_to_keypair key", guest_customization=settings),
            "other": server("server_connected_to_keypair key", name="other"),
            "lockdown": lockdown,
            "twice": dict(lockdown),
        }
    )
    assert site.runtime("other")["ssh_key"] == {"key": "private", "user": getpass.getuser()}
    web = site.cloud.named(VApp, site.runtime("web")["vcloud_vapp_name"])
    installing, removing, _ = web.scripts_run

    def boot(script):
        for phase in ("precustomization", "postcustomization"):
            subprocess.run(["sh", "-c", script, "sh", phase], cwd=tmp_path, check=True)
        return keys.read_text().split("\n")

    keys = home / getpass.getuser() / ".ssh/authorized_keys"
    keys.parent.mkdir(parents=True)
    keys.write_text("another")
    assert boot(installing) == boot(installing) == ["another", text, ""]
    assert keys.stat().st_mode & 0o777 == 0o600
    assert (tmp_path / "steps").read_text().split() == ["pre", "post"] * 2
    assert boot(removing) == ["another", ""] and not (tmp_path / "pwned").exists()


def test_servers_share_a_nat_and_a_group_and_leave_one_by_one(site):
    gateway = site.cloud.gateway
    before = site.cloud.inventory()
    links = "server_connected_to_public_nat nat", "server_connected_to_security_group wall"
    site.install(
        {
            "nat": nat(
                {"type": "snat"}, dnat(24, 22), dnat(25, "any", "udp"), public_ip="203.0.113.40"
            ),
            "wall": group({"action": "deny", "protocol": "ICMP", "source": "10.0.0.0/8"}),
            "web": server(*links),
        }
    )
    scale = {"scalable_entity_name": "web", "delta": 1}
    site.daemon.run("d", "scale", parameters=scale)
    # Somebody else has TCP port 25.
    assert [line for line in translations(gateway) if "DNAT" in line] == [
        "DNAT 203.0.113.40 24 192.168.9.2 22 tcp",
        "DNAT 203.0.113.40 25 192.168.9.2 any udp",
        "DNAT 203.0.113.40 26 192.168.9.3 22 tcp",
        "DNAT 203.0.113.40 26 192.168.9.3 25 udp",
    ]
    moved = {"203.0.113.40:24": 26, "203.0.113.40:25": 26}
    assert site.runtime("nat") == {"public_ip": "203.0.113.40", "port_replacement": moved}
    assert [(r["Policy"], r["Icmp"]) for r in ours(gateway.firewall)] == [("drop", "true")] * 2

    site.daemon.run("d", "scale", parameters=scale | {"delta": -1})
    assert len(translations(gateway)) == 3 and len(ours(gateway.firewall)) == 1
    assert site.runtime("nat")["public_ip"] == "203.0.113.40"
    site.uninstall()
    assert site.cloud.inventory() == before


def test_one_deployment_may_share_an_address_but_two_may_not(site):
    link = "server_connected_to_floating_ip address"
    nodes = {"address": floating_ip(public_ip="203.0.113.44"), "a": server(link), "b": server(link)}
    nodes["nat"] = nat(dnat(80, 8080), public_ip="203.0.113.44")
    nodes["c"] = server("server_connected_to_public_nat nat")
    site.install(nodes)
    inbound = [line.split()[2] for line in translations(site.cloud.gateway) if "DNAT" in line]
    assert inbound == ["80", "any"]
    assert "uses it only for outgoing traffic" in site.log()

    taken = "203.0.113.44 is taken on the edge gateway 'edge'"
    assert taken in site.refusal({name: nodes[name] for name in ("address", "a")}, "second")
    assert taken in site.validate("second", "failed")["error"]
    assert taken in site.refusal({name: nodes[name] for name in ("nat", "c")}, "third")


def test_deployments_edit_one_gateway_at_once_and_lose_no_rule(site):
    cloud = site.cloud
    before = cloud.inventory()
    cloud.latency = 0.003
    links = "server_connected_to_floating_ip address", "server_connected_to_security_group wall"
    nodes = {"address": floating_ip(), "wall": group({"source": "host"}), "web": server(*links)}
    names = [f"d{number}" for number in range(5)]
    for name in names:
        site.deploy(nodes, name)

    def run_all(workflow):
        for execution in [site.daemon.execute(name, workflow) for name in names]:
            site.daemon.finished(execution)

    run_all("install")
    assert len({site.runtime("address", name)["public_ip"] for name in names}) == 5
    assert (len(cloud.gateway.nat), len(cloud.gateway.firewall)) == (11, 6)
    # None was refused as busy, and none had to be made again.
    assert [each.reply.status for each in cloud.requests("POST", "configureServices")] == [202] * 10
    run_all("uninstall")
    assert cloud.inventory() == before


def test_heal_rebuilds_a_server_that_someone_deleted(site):
    cloud = site.cloud
    web = server("server_connected_to_floating_ip address", "volume_attached_to_server data")
    site.install({"address": floating_ip(), "data": volume(attach_delay=1), "web": web})
    cloud.entities.remove(*cloud.every(VApp))
    assert "does not exist" in site.daemon.run("d", "check_status", "failed")["error"]
    site.daemon.run("d", "heal")
    (again,) = cloud.every(VApp)
    assert again.on and cloud.named(Disk, "data").attached_to is again
    assert len(translations(cloud.gateway)) == 2


def test_a_related_vdc_holds_the_server_and_is_not_deleted_with_strangers_in_it(site):
    cloud = site.cloud
    web = server("server_connected_to_vdc vdc", management_network="extra-default")
    site.install({"vdc": node("VDC", name="extra"), "web": web})
    vdc = cloud.named(Vdc, "extra")
    assert len(cloud.every(VApp, vdc)) == 1
    stranger = cloud.add(Disk(name="precious", vdc=vdc, megabytes=1))
    assert "still holds precious" in site.uninstall(status="failed")["error"]
    cloud.entities.remove(stranger)
    site.uninstall()
    assert cloud.vdcs == [cloud.vdc]
