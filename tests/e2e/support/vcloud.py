"""Blueprints for the fake vCloud, and a daemon that deploys them."""

import pytest
from fakes.vcloud import FakeVCloud

from support.clouds import PROMPT, SERVE, blueprint_text
from support.daemon import Daemon


def node(kind, *links, **properties):
    """Each link is "TYPE TARGET", with the type's name after "cloudify.vcloud."."""
    if kind != "KeyPair":
        properties = {"vcloud_config": {"get_input": "config"}} | properties
    pairs = (link.split() for link in links)
    return {
        "type": f"cloudify.vcloud.nodes.{kind}",
        "properties": properties,
        "relationships": [{"type": f"cloudify.vcloud.{t}", "target": to} for t, to in pairs],
    }


def server(*links, management_network="lan", **settings):
    settings = {"catalog": "images", "template": "debian"} | settings
    return node("Server", *links, server=settings, management_network=management_network)


def network(*links, **settings):
    defaults = {"name": "back", "edge_gateway": "edge", "gateway_ip": "10.1.0.1"}
    defaults |= {"netmask": "255.255.255.0", "static_range": "10.1.0.10-10.1.0.99"}
    return node("Network", *links, network=defaults | settings)


def volume(*links, **settings):
    return node("Volume", *links, volume={"name": "data", "size": 512} | settings)


def floating_ip(**settings):
    return node("FloatingIP", floatingip={"edge_gateway": "edge"} | settings)


def nat(*rules, **settings):
    return node("PublicNAT", nat={"edge_gateway": "edge"} | settings, rules=list(rules))


def dnat(original, translated, protocol="tcp"):
    ports = {"original_port": original, "translated_port": translated}
    return {"type": "DNAT", "protocol": protocol, **ports}


def group(*rules):
    return node("SecurityGroup", security_group={"edge_gateway": "edge"}, rules=list(rules))


def adopted(kind, name, *links):
    return node(kind, *links, use_external_resource=True, resource_id=name)


def whole_stack():
    """Every node and relationship type."""
    dhcp = {"dhcp_range": "10.1.0.100-10.1.0.199", "max_lease": 9000}
    port = {"network": "back", "ip_allocation_mode": "dhcp", "primary_interface": True}
    return {
        "vdc": node("VDC", name="extra"),
        "outside": nat({"type": "SNAT"}, public_ip="203.0.113.49"),
        "back": network("net_connected_to_public_nat outside", dhcp=dhcp, dns=["10.1.0.1"]),
        "port": node("Port", "port_connected_to_network back", port=port),
        "key": node("KeyPair", auto_generate=True, private_key={"create_file": True}),
        "address": floating_ip(public_ip="203.0.113.45"),
        "ssh": nat({"type": "SNAT"}, dnat(2222, 22)),
        "wall": group({"protocol": "tcpudp", "destination": "host", "destination_port": 53}),
        "web": server(
            "server_connected_to_port port",
            "server_connected_to_keypair key",
            "server_connected_to_floating_ip address",
            "server_connected_to_security_group wall",
            name="web",
            hardware={"cpu": 3, "memory": 4096},
            guest_customization={"admin_password": "s3cret-admin", "computer_name": "www"},
        ),
        "db": server(
            "server_connected_to_network back",
            "server_connected_to_public_nat ssh",
            "server_connected_to_vdc vdc",
            name="db",
            management_network="",
        ),
        "data": volume("volume_attached_to_server db"),
        "lockdown": {
            "type": "cloudify.nodes.Root",
            "relationships": [
                {"type": "cloudify.vcloud.delete_public_key_from_server", "target": "web"}
            ],
        },
    }


class Site:
    """A fake cloud and a daemon. The deployment is "d" unless it is named."""

    def __init__(self, cloud, tutti):
        self.cloud = cloud
        self.tutti = tutti
        self.config = cloud.config
        self.daemon = Daemon(tutti, *SERVE, env=PROMPT).start()

    def write(self, nodes, name="d"):
        main = self.tutti.folder / name / "blueprint.yaml"
        main.parent.mkdir()
        main.write_text(blueprint_text("vcloud", nodes))
        return main

    def deploy(self, nodes, name="d"):
        self.daemon.deploy(name, self.write(nodes, name), {"config": self.config})

    def install(self, nodes, name="d", status="terminated"):
        self.deploy(nodes, name)
        return self.daemon.run(name, "install", status)

    def refusal(self, nodes, name="d"):
        return self.install(nodes, name, "failed")["error"]

    def uninstall(self, name="d", status="terminated"):
        return self.daemon.run(name, "uninstall", status)

    def validate(self, name="d", status="terminated"):
        parameters = {"operation": "cloudify.interfaces.validation.creation"}
        return self.daemon.run(name, "execute_operation", status, parameters=parameters)

    def runtime(self, node_id, name="d"):
        (instance,) = self.daemon.items("/node-instances", deployment_id=name, node_id=node_id)
        return instance["runtime_properties"]

    def log(self):
        return "\n".join(event["message"] for event in self.daemon.items("/events"))

    def changes(self):
        requests = self.cloud.requests("POST|PUT|DELETE")
        return [each for each in requests if not each.matches("POST", "/sessions|/token")]


@pytest.fixture
def site(request, tutti):
    """An indirect parameter "modern" asks for today's Cloud Director."""
    with FakeVCloud(modern=getattr(request, "param", "") == "modern") as cloud:
        yield Site(cloud, tutti)
        tutti.close()


both_generations = pytest.mark.parametrize("site", ["legacy", "modern"], indirect=True)
