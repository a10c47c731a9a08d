"""An independent client reads back what Tutti made."""

import os

import pytest
from fakes.gcp import PROJECT, ZONE
from libcloud.compute.drivers.gce import GCENodeDriver
from libcloud.http import LibcloudConnection
from support.gcp import everything


@pytest.fixture
def libcloud(gcp, monkeypatch, tmp_path):
    """Whatever host it means to call, it reaches the fake."""
    connect = LibcloudConnection.__init__

    def to_the_fake(self, *_, **__):
        connect(self, "127.0.0.1", gcp.port, secure=False)

    monkeypatch.setattr(LibcloudConnection, "__init__", to_the_fake)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    key = gcp.key_file()
    # Without an auth_type it would look for a metadata server.
    options = {"auth_type": "SA", "credential_file": str(tmp_path / "token"), "project": PROJECT}
    return GCENodeDriver(key["client_email"], key["private_key"], datacenter=ZONE, **options)


def test_libcloud_sees_the_stack_and_then_nothing(on_gcp, libcloud):
    nodes, files = everything()
    nodes["health"]["properties"]["health_check_type"] = "http"  # It knows no other.
    stack = on_gcp(nodes, files).run("install")

    vm = libcloud.ex_get_node("vm")
    assert (vm.state, vm.size, vm.image) == ("running", "n1-standard-1", "os")
    assert vm.private_ips == [stack["vm"]["ip"]]
    assert vm.public_ips == [stack["vm"]["public_ip_address"]]
    assert vm.extra["tags"] == ["vm", "web-tier"]
    assert libcloud.ex_get_volume("data").size == "20"
    assert libcloud.ex_get_network("shop-net").mode == "auto"
    firewall = libcloud.ex_get_firewall("default-ssh")
    assert (firewall.network.name, firewall.source_tags) == ("default", ["ops"])
    assert len(libcloud.list_nodes()) == 3

    rule = libcloud.ex_get_forwarding_rule(stack["entrance"]["gcp_name"], global_rule=True)
    address = libcloud.ex_get_address(stack["address"]["gcp_name"], region="global")
    assert rule.address == address.address
    proxy = rule.targetpool
    assert [each.name for each in proxy.sslcertificates] == [stack["certificate"]["gcp_name"]]
    service = proxy.urlmap.default_service
    assert [each["group"] for each in service.backends] == [stack["group"]["self_url"]]
    assert [each.port for each in service.healthchecks] == [443]

    stack.run("uninstall")
    assert libcloud.list_nodes() == libcloud.list_volumes() == []
