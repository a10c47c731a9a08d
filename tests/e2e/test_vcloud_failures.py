"""Wrong blueprints, a failing vCloud, and a Tutti that is killed."""

from collections import Counter
from copy import deepcopy

import pytest
from fakes.server import LATE_SERVER_ERROR, LOST_REPLY, UNAVAILABLE, Fault, rate_limit
from fakes.vcloud.state import Disk, Network, VApp, Vdc, find
from support import vcloud
from support.kills import survive_kills
from support.vcloud import adopted, dnat, floating_ip, group, nat, network, node, server
from support.vcloud import volume, whole_stack
from support.waiting import wait_for

site = vcloud.site


def with_server(kind, related):
    return {"x": related, "web": server(f"server_connected_to_{kind} x")}


WRONG = {
    "has no catalog 'image'; did you mean 'images'?": server(catalog="image"),
    "the catalog 'images' has no template 'arch'; it has debian": server(template="arch"),
    "'x.server.hardware.cpu' must be a whole number from 1 to 64, not 0": server(
        hardware={"cpu": 0}
    ),
    "is connected to no network or port": server(management_network=""),
    "the VDC 'main' has no network 'wan'": server(management_network="wan"),
    "which XML cannot carry": server(guest_customization={"pre_script": "\x1b"}),
    "'x.server' must be a map, not a string": node("Server", server="big"),
    "there is a network 'lan' already": network(name="lan"),
    "has no edge gateway 'egde'": network(edge_gateway="egde"),
    "must be within 10.1.0.0/24": network(static_range="10.2.0.1-10.2.0.9"),
    "must be an ascending range": network(static_range="10.1.0.9-10.1.0.2"),
    "overlaps the static_range": network(dhcp={"dhcp_range": "10.1.0.99-10.1.0.120"}),
    "must be a mask such as": network(netmask="255.0.255.0"),
    "'x.volume.size' is required, in MB": volume(size=None),
    "the existing disk 'nothing' was not found": adopted("Volume", "nothing"),
    "'x.resource_id' is required": adopted("Server", ""),
    "'x.name' is required": node("VDC"),
    "has no file 'id_rsa'": node("KeyPair", private_key={"path": "id_rsa"}),
}
WRONG_NEIGHBOURS = {
    "must be an IPv4 address, not '1.2.3'": ("floating_ip", floating_ip(public_ip="1.2.3")),
    "'x.rules' must list at least one rule": ("public_nat", nat()),
    "'x.rules[0].original_port'": ("public_nat", nat(dnat("http", 80))),
    "must be one of allow, deny, drop": ("security_group", group({"action": "permit"})),
    "must be from 1 to 65535": ("security_group", group({"destination_port": 70000})),
    "a CIDR block, any, internal": ("security_group", group({"source": "10.0.0.0/33"})),
    "'x.port.ip_address' is required": (
        "port",
        node("Port", port={"network": "lan", "ip_allocation_mode": "manual"}),
    ),
}


def test_a_wrong_node_is_refused_before_anything_is_made(site):
    cases = {complaint: {"x": wrong} for complaint, wrong in WRONG.items()}
    cases |= {complaint: with_server(*wrong) for complaint, wrong in WRONG_NEIGHBOURS.items()}
    # The network may be one that the blueprint is yet to make, and keys are not known yet.
    only_at_install = ("has no network", "XML")
    for number, (complaint, nodes) in enumerate(cases.items()):
        name = f"d{number}"
        assert complaint in site.refusal(nodes, name)
        if not any(words in complaint for words in only_at_install):
            assert complaint in site.validate(name, "failed")["error"]
        site.uninstall(name)
    assert site.changes() == []


def test_what_a_gateway_cannot_do_is_refused_before_the_server_is_made(site):
    cloud = site.cloud
    cloud.add_network("static", "10.5.0", cloud.gateway)
    port = node("Port", port={"network": "static", "ip_allocation_mode": "dhcp"})
    assert "no DHCP pool for the network 'static'" in site.refusal(with_server("port", port), "a")
    find(cloud.gateway.services, "FirewallService/IsEnabled").text = "false"
    assert "is switched off" in site.refusal(with_server("security_group", group({})), "b")
    nodes = {
        "x": nat(dnat(80, 80)),
        "lan": adopted("Network", "lan", "net_connected_to_public_nat x"),
    }
    assert "must be one SNAT rule" in site.refusal(nodes, "c")
    assert site.changes() == []


@pytest.mark.parametrize("site", ["modern"], indirect=True)
def test_an_nsx_t_gateway_is_refused_before_anything_is_made(site):
    site.cloud.gateway.nsx_t = True
    for name, nodes in {
        "a": {"x": network()},
        "b": with_server("floating_ip", floating_ip()),
    }.items():
        assert "the edge gateway 'edge' is backed by NSX-T" in site.refusal(nodes, name)
        site.uninstall(name)
    assert site.changes() == []
    site.install({"web": server()})


def test_an_error_carries_vclouds_words_and_its_request_id(site):
    error = site.refusal({"data": volume(size=200_000)})
    assert "400: The requested operation will exceed the storage quota. (request req-77)" in error
    assert len(site.changes()) == 1


def test_a_vapp_that_failed_is_replaced_on_resuming(site):
    cloud = site.cloud
    cloud.doomed["createVApp"] = ("INTERNAL_SERVER_ERROR", "No host has the memory.")
    execution = site.install({"web": server(name="web")}, status="failed")
    assert "No host has the memory." in execution["error"] and cloud.named(VApp, "web").failed
    site.daemon.post(f"/executions/{execution['id']}", {"action": "resume"})
    site.daemon.finished(execution)
    assert cloud.named(VApp, "web").on


def test_busy_entities_and_limits_are_waited_out(site):
    cloud = site.cloud
    for operation in ("createNetwork", "configure", "powerOn"):
        cloud.doomed[operation] = ("BUSY_ENTITY", "The entity is busy completing an operation.")
    limit = cloud.error(400, "Too many simultaneous operations.", "OPERATION_LIMITS_EXCEEDED")
    faults = [
        cloud.inject(Fault(400, body=limit.body), "POST", "instantiateVAppTemplate", times=5),
        cloud.inject(rate_limit(1), "PUT"),
        cloud.inject(UNAVAILABLE, "GET", "/task/", times=5),
    ]
    back = network(dhcp={"dhcp_range": "10.1.0.100-10.1.0.199"})
    site.install(with_server("network", back))
    assert [fault.hits for fault in faults] == [5, 1, 5] and cloud.doomed == {}
    assert cloud.every(VApp)[0].on and "back" in cloud.gateway.pools
    assert not cloud.named(Network, "back").failed and "[retry" not in site.log()


def test_a_rule_that_an_outsider_overwrites_is_added_again(site):
    cloud = site.cloud
    stale = deepcopy(cloud.gateway.services)
    cloud.held.add("configure")
    site.deploy(with_server("floating_ip", floating_ip()))
    execution = site.daemon.execute("d", "install")
    wait_for(lambda: cloud.gateway.busy)
    with cloud.lock:
        cloud.begin("configure", cloud.gateway, lambda: setattr(cloud.gateway, "services", stale))
        cloud.task_time = 0
        cloud.tasks[-1].due = 0
        cloud.held.clear()
    site.daemon.finished(execution)
    assert len(cloud.requests("POST", "configureServices")) == 2 and len(cloud.gateway.nat) == 3


def test_a_network_in_use_or_a_forbidden_disk_is_not_taken_for_deleted(site):
    cloud = site.cloud
    site.install({"back": network()})
    cloud.add(VApp(name="stranger", vdc=cloud.vdc, networks=[cloud.named(Network, "back")]))
    assert "attempt 3 of 3" in (error := site.uninstall(status="failed")["error"])
    assert "as it is in use" in error

    site.install({"data": volume()}, "other")
    cloud.inject(Fault(403), "GET", "/api/disk/")
    assert "answered 403" in site.uninstall("other", "failed")["error"]
    site.uninstall("other")
    assert cloud.every(Disk) == []


def check_whole_stack(cloud):
    for kind, names in {VApp: "db web", Disk: "data", Network: "back extra-default lan"}.items():
        assert sorted(each.name for each in cloud.every(kind)) == names.split()
    assert all(vapp.on for vapp in cloud.every(VApp)) and cloud.named(Vdc, "extra")
    assert cloud.named(Disk, "data").attached_to is cloud.named(VApp, "db")
    gateway = cloud.gateway
    assert (len(gateway.nat), len(gateway.firewall), len(gateway.pools)) == (6, 2, 2)


def creations(cloud):
    return Counter(task.operation for task in cloud.tasks if task.operation.startswith("create"))


EACH_ONCE = Counter(createVApp=2, createDisk=1, createNetwork=1, createVdc=1)


@pytest.mark.parametrize("fault", [LOST_REPLY, LATE_SERVER_ERROR], ids=["lost", "500"])
def test_no_reply_to_a_change_is_needed(site, fault):
    cloud = site.cloud
    before = cloud.inventory()
    site.config["vdc"] = "main"
    endings = "instantiate instantiateVAppTemplate disk networks configureServices reconfigureVm"
    endings += " powerOn undeploy attach detach networkConnectionSection/ cpu"
    faults = [cloud.inject(fault, "POST|PUT", f"/{ending}$") for ending in endings.split()]
    faults += [
        cloud.inject(fault, "DELETE", f"/{kind}/") for kind in ("vApp", "disk", "network", "vdc")
    ]
    site.install(whole_stack())
    check_whole_stack(cloud)
    site.uninstall()
    assert cloud.inventory() == before and creations(cloud) == EACH_ONCE
    assert all(each.hits == 1 for each in faults)


def test_an_uninstall_finds_what_a_killed_install_had_asked_for(site):
    cloud = site.cloud
    before = cloud.inventory()
    cloud.held.add("createVApp")
    site.deploy({"web": server()})
    execution = site.daemon.execute("d", "install")
    wait_for(lambda: cloud.every(VApp))
    site.daemon.post(f"/executions/{execution['id']}", {"action": "kill"})
    site.daemon.finished(execution, "cancelled")
    cloud.held.clear()
    site.uninstall()
    assert cloud.inventory() == before


def test_a_stack_survives_kills(site):
    cloud = site.cloud
    before = cloud.inventory()

    def installed():
        check_whole_stack(cloud)
        assert creations(cloud) == EACH_ONCE

    def uninstalled():
        assert cloud.inventory() == before
        cloud.tasks.clear()

    survive_kills(
        site.daemon,
        site.write(whole_stack()),
        {"config": cloud.config | {"vdc": "main"}},
        installed=installed,
        uninstalled=uninstalled,
        progress=lambda: len(cloud.log),
        stride=60,
    )
