"""Blueprints for the fake Google Cloud."""

import random

import pytest
from fakes.gcp import PROJECT, ZONE, FakeGcp
from fakes.gcp.tokens import pem_of, private_key

from support.clouds import LEND, PROMPT, SERVE, Stack, blueprint_text, times, with_inputs

IMAGE = "projects/debian-cloud/global/images/family/debian-12"
# The fake only looks for this line.
CERTIFICATE = "-----BEGIN CERTIFICATE-----\n"
ARCHIVE = random.Random(0).randbytes(600_000)


def site_key():
    return pem_of(private_key("the site's"))


def config_of(gcp):
    return {"auth": gcp.key_file(), "endpoint": gcp.url, "project": PROJECT, "zone": ZONE}


def node(kind, *links, **properties):
    """A link is a target to depend on, or (relationship, target)."""
    if kind == "Instance":
        properties = {"image_id": IMAGE, "agent_config": {"install_method": "none"}} | properties
    return {
        "type": f"cloudify.gcp.nodes.{kind}",
        "properties": {"gcp_config": {"get_input": "config"}} | properties,
        "relationships": [
            {"type": "cloudify.relationships.depends_on", "target": link}
            if isinstance(link, str)
            else {"type": f"cloudify.gcp.relationships.{link[0]}", "target": link[1]}
            for link in links
        ],
    }


def adopted(kind, name, *links, **properties):
    return node(kind, *links, use_external_resource=True, resource_id=name, **properties)


def to(what, target):
    return f"instance_connected_to_{what}", target


def url_of(name):
    return {"get_attribute": [name, "self_url"]}


def everything():
    """The nodes and files of a blueprint that has every type and relationship."""
    rule = {"name": "ssh", "allowed": [{"IPProtocol": "tcp", "ports": [22]}], "sourceTags": ["ops"]}
    web = {"ip_protocol": "tcp", "port": [80, "8000-8080"], "cidr_ip": "0.0.0.0/0"}
    nodes = {
        "network": with_inputs(
            node("Network"), create={"network": {"name": "Shop_Net", "mtu": 1500}}
        ),
        "ssh": with_inputs(node("FirewallRule"), create={"firewall_rule": rule}),
        "open": node("SecurityGroup", rules=[web | {"target_tags": ["Web_Tier"]}]),
        "key": node("KeyPair", user="ada", private_key_path="keys/ada.pem"),
        "image": with_inputs(node("Image"), create={"image_name": "os", "image_path": "os.tar.gz"}),
        "boot": node("Volume", "image", image={"get_attribute": ["image", "gcp_name"]}),
        "outside": node("ExternalIP"),
        "group": node("InstanceGroup", named_ports=[{"name": "http", "port": 80}]),
        "vm": node(
            "Instance",
            ("file_system_contained_in_compute", "boot"),
            to("keypair", "key"),
            to("security_group", "open"),
            to("ip", "outside"),
            to("instance_group", "group"),
            name="vm",
            image_id="",
        ),
        "workers": times(2, node("Instance", to("instance_group", "group"))),
        "data": node("Volume", to("disk", "vm"), name="data", size=20),
        "app": {
            "type": "cloudify.nodes.Root",
            "relationships": [
                {"type": "cloudify.gcp.relationships.contained_in_compute", "target": "vm"}
            ],
        },
        "health": node("HealthCheck", health_check_type="https", additional_settings={"port": 443}),
        "service": node(
            "BackendService", "health", ("uses_as_backend", "group"), health_check=url_of("health")
        ),
        "routes": node("UrlMap", "service", default_service=url_of("service")),
        "certificate": node(
            "SslCertificate",
            certificate={"type": "text", "data": CERTIFICATE},
            private_key={"type": "file", "data": "site.key"},
        ),
        "proxy": node(
            "TargetProxy",
            "routes",
            "certificate",
            target_proxy_type="https",
            url_map=url_of("routes"),
            ssl_certificate=url_of("certificate"),
        ),
        "address": node("StaticIP"),
        "entrance": node(
            "GlobalForwardingRule",
            "proxy",
            "address",
            port_range="443",
            target_proxy=url_of("proxy"),
            ip_address={"get_attribute": ["address", "gcp_ip"]},
        ),
    }
    return nodes, {"os.tar.gz": ARCHIVE, "site.key": site_key()}


@pytest.fixture
def gcp():
    with FakeGcp() as fake:
        yield fake


@pytest.fixture
def gcp_daemon(serve, gcp):
    return serve(*SERVE, *LEND, env=PROMPT | {"TUTTI_GCP_ENDPOINT": gcp.url})


@pytest.fixture
def on_gcp(gcp, gcp_daemon, blueprint):
    """on_gcp(nodes, files, **changes_to_gcp_config) makes a deployment."""

    def deploy(nodes, files=None, name="stack", **config):
        main = blueprint(blueprint_text("gcp", nodes), files, folder=name)
        return Stack(gcp_daemon, main, {"config": config_of(gcp) | config}, name)

    return deploy
