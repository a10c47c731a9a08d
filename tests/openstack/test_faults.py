"""Kills, lost replies and failing services must leave no orphan and make no twin.

CLOUD_KILLS=50 and PROXY_ROUNDS=5 run long campaigns. SEED repeats one.
"""

import os
import random
import re
from collections import Counter

import pytest
import wiring
from fakes.faulty_proxy import FAULTS, FaultyProxy
from stacks import BLUEPRINTS, Stack, node
from support.kills import survive_kills
from support.waiting import wait_for

PROXY_ROUNDS = int(os.environ.get("PROXY_ROUNDS", 1))

# Where each kind is created.
COLLECTIONS = {
    "servers": "servers",
    "keypairs": "os-keypairs",
    "server_groups": "os-server-groups",
    "networks": "networks",
    "subnets": "subnets",
    "ports": "ports",
    "routers": "routers",
    "floatingips": "floatingips",
    "security_groups": "security-groups",
    "rbac_policies": "rbac-policies",
    "volumes": "volumes",
    "images": "images",
}


@pytest.fixture
def proxy(cloud):
    if not cloud.is_on_loopback:
        pytest.skip("faults are for a cloud on loopback")
    seed = int(os.environ.get("SEED", random.randrange(10**6)))
    print(f"SEED={seed}")
    with FaultyProxy(cloud.urls, seed=seed) as proxy:
        yield proxy


def behind(proxy, cloud):
    return cloud.config | {"auth_url": proxy.url_of(cloud.config["auth_url"])}


def accepted(proxy, collection):
    """How many creates OpenStack has accepted, whatever became of its replies."""
    exchanges = proxy.seen("POST", f"/{collection}$")
    return sum(exchange.status is not None and exchange.status < 300 for exchange in exchanges)


class Campaign:
    """The stack of 25 resources behind the proxy, and what must hold after each workflow."""

    def __init__(self, cloud, site, proxy):
        self.cloud, self.proxy = cloud, proxy
        self.inputs = site | {"config": behind(proxy, cloud), "key_file": "~/campaign.pem"}
        self.before = cloud.inventory()

    def check_installed(self, stack):
        wiring.check_whole(self.cloud, stack, self.before)
        # A twin that was made and deleted again shows only here. One port is Nova's.
        made = Counter({kind: accepted(self.proxy, path) for kind, path in COLLECTIONS.items()})
        assert made == wiring.RESOURCES - Counter(ports=1)

    def check_uninstalled(self):
        assert self.cloud.inventory() == self.before
        self.proxy.exchanges[:] = [e for e in self.proxy.exchanges if e.method != "POST"]


def test_the_stack_survives_kills(daemon, tutti, cloud, site, proxy):
    campaign = Campaign(cloud, site, proxy)
    met = survive_kills(
        daemon,
        BLUEPRINTS / "stack.yaml",
        campaign.inputs,
        installed=lambda: campaign.check_installed(Stack(daemon, "stack")),
        uninstalled=campaign.check_uninstalled,
        progress=lambda: len(proxy.exchanges),
        stride=40,
    )
    print(f"kills: {met}")
    assert not (tutti.folder / "campaign.pem").exists()


def test_the_stack_survives_lost_replies_and_errors(daemon, cloud, site, proxy):
    campaign = Campaign(cloud, site, proxy)
    proxy.rate = 0.2
    injected = Counter()
    with Stack.deployed(daemon, BLUEPRINTS / "stack.yaml", campaign.inputs) as stack:
        # Chance alone might spare a kind.
        for collection in COLLECTIONS.values():
            proxy.order("drop", "POST", f"/{collection}$")
        for _ in range(PROXY_ROUNDS):
            stack.run("install")
            campaign.check_installed(stack)
            stack.run("uninstall")
            injected += proxy.injected
            campaign.check_uninstalled()
            proxy.exchanges.clear()
    print(f"faults: {dict(injected)}")
    assert set(injected) == set(FAULTS)


def test_an_administrators_kinds_survive_lost_replies(daemon, admin, proxy):
    collections = ["users", "projects", "flavors", "os-aggregates"]
    for collection in collections:
        proxy.order("drop", "POST", f"/{collection}$")
        proxy.order("drop", "DELETE", f"/{collection}/[^/]+$")
    proxy.order("drop", "POST", "/os-aggregates/[^/]+/action")
    (host, *_) = admin.nova.get("/os-services", binary="nova-compute")
    inputs = {"config": behind(proxy, admin), "hosts": [host["host"]]}
    with Stack.deployed(daemon, BLUEPRINTS / "admin.yaml", inputs) as stack:
        stack.run("install")
        assert [accepted(proxy, collection) for collection in collections] == [1, 1, 1, 1]
        assert admin.nova.get(f"/os-aggregates/{stack.id('aggregate')}")["hosts"] == inputs["hosts"]
        stack.run("check_status")
    assert proxy.injected == {"drop": 9}
    left = admin.keystone.get("/users") + admin.keystone.get("/projects")
    left += admin.nova.get("/flavors", is_public="none") + admin.nova.get("/os-aggregates")
    assert [item["name"] for item in left if stack.name in item["name"]] == []


def test_a_request_that_lands_late_is_waited_for(cloud, proxy, deploy):
    proxy.order("late", "POST", "/networks$")
    stack = deploy(behind(proxy, cloud), network=node("Network"))
    stack.run("install")
    assert len(proxy.seen("POST", "/networks$")) == 1
    assert len(proxy.seen("GET", r"/networks\?description=")) > 1
    assert cloud.neutron.has(f"/networks/{stack.id('network')}")


def test_an_uninstall_finds_what_a_cancelled_install_never_heard_of(cloud, daemon, proxy, deploy):
    before = cloud.inventory()
    proxy.order("drop", "POST", "/networks$")
    proxy.order("503", "GET", r"/networks\?description=")
    proxy.retry_after = 600
    stack = deploy(behind(proxy, cloud), network=node("Network"))
    install = daemon.execute(stack.name, "install")
    wait_for(lambda: proxy.injected["503"], "the search to be refused")
    daemon.post(f"/executions/{install['id']}", {"action": "cancel"})
    daemon.finished(install, "cancelled")
    assert len(cloud.inventory() - before) == 1 and "external_id" not in stack["network"]
    stack.run("uninstall")
    assert cloud.inventory() == before


def test_routes_are_kept_apart_where_neutron_cannot_do_that_itself(cloud, proxy, deploy):
    def route(number):
        return {"destination": f"10.{number}.0.0/24", "nexthop": "10.5.0.9"}

    proxy.order("404", "PUT", "_extraroutes$", times=6)
    joined = ("subnet_connected_to_router", "router")
    on_router = ("route_connected_to_router", "router")
    stack = deploy(
        behind(proxy, cloud),
        router=node("Router"),
        net=node("Network"),
        subnet=node("Subnet", "net", joined, subnet={"ip_version": 4, "cidr": "10.5.0.0/24"}),
        **{f"r{n}": node("Routes", on_router, "subnet", routes=[route(n)]) for n in (7, 8, 9)},
    )
    stack.run("install")
    stack.run("uninstall", node_ids=["r8"])
    routes = cloud.neutron.get(f"/routers/{stack.id('router')}")["routes"]
    assert sorted(routes, key=str) == [route(7), route(9)] and proxy.injected == {"404": 4}


def test_reboots_and_snapshots_happen_once_though_replies_are_lost(cloud, site, proxy, deploy):
    stack = deploy(
        behind(proxy, cloud),
        server=node("Server", image=site["image"], flavor=site["flavor"], server={"nics": "none"}),
        volume=node("Volume", volume={"size": 1}),
    )
    stack.run("install")
    proxy.order("drop", "POST", "/action$", times=2)
    proxy.order("drop", "POST", "/snapshots$")
    which = {"snapshot_name": "s", "snapshot_incremental": True}
    stack.call("server", "lifecycle.reboot")
    stack.call("server volume", "snapshot.create", **which)
    assert proxy.injected == {"drop": 3}
    assert (accepted(proxy, "action"), accepted(proxy, "snapshots")) == (2, 1)
    assert not [name for name in stack["volume"] if re.match("_.*snapshot", name)]
    stack.call("server", "snapshot.delete", **which)
