"""Single faults, each at the worst moment."""

import re

import faults
import pytest
from faults import accepted, behind
from stacks import BLUEPRINTS, Stack, node, start_daemon
from support.waiting import wait_for

proxy = faults.proxy


@pytest.fixture(scope="module")
def daemon(tutti, cloud):
    tutti.env["TUTTI_CLOUD_SETTLING_TIME"] = "8"
    return start_daemon(tutti, cloud, "--task-retries", 0)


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
