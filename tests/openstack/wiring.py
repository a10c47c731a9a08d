"""What the cloud must hold while blueprints/stack.yaml is installed."""

from collections import Counter

# The port of `db` is Nova's.
RESOURCES = Counter(
    servers=2,
    keypairs=1,
    server_groups=1,
    networks=2,
    subnets=3,
    ports=4,
    routers=1,
    floatingips=3,
    security_groups=3,
    rbac_policies=1,
    volumes=3,
    images=1,
)


def rules_of(cloud, group_id):
    fields = "direction ethertype protocol port_range_min port_range_max".split()
    return Counter(
        (*(rule[field] for field in fields), rule["remote_ip_prefix"] or rule["remote_group_id"])
        for rule in cloud.neutron.get(f"/security-groups/{group_id}")["security_group_rules"]
    )


def check_networks(cloud, stack):
    router = cloud.neutron.get(f"/routers/{stack.id('router')}")
    assert router["external_gateway_info"]["network_id"] == stack.id("public")
    assert router["routes"] == [{"destination": "10.99.0.0/24", "nexthop": "10.1.0.99"}]
    ports = cloud.neutron.get("/ports", device_id=router["id"])
    joined = {address["subnet_id"] for port in ports for address in port["fixed_ips"]}
    assert joined >= {stack.id("front_subnet"), stack.id("back_subnet")}

    subnet = cloud.neutron.get(f"/subnets/{stack.id('back_subnet')}")
    assert (subnet["network_id"], subnet["cidr"]) == (stack.id("back"), "10.2.0.0/24")
    policy = cloud.neutron.get(f"/rbac-policies/{stack.id('sharing')}")
    assert (policy["object_type"], policy["object_id"]) == ("network", stack.id("back"))

    port = cloud.neutron.get(f"/ports/{stack.id('web_port')}")
    assert port["fixed_ips"] == [{"subnet_id": stack.id("front_subnet"), "ip_address": "10.1.0.10"}]
    assert port["security_groups"] == [stack.id("web_group")]
    assert port["device_id"] == stack.id("web")
    assert cloud.neutron.get(f"/floatingips/{stack.id('web_ip')}")["port_id"] == port["id"]
    (db_port,) = cloud.neutron.get("/ports", device_id=stack.id("db"))
    assert stack.id("db_group") in db_port["security_groups"]
    assert cloud.neutron.get(f"/floatingips/{stack.id('db_ip')}")["port_id"] == db_port["id"]


def check_rules(cloud, stack):
    assert rules_of(cloud, stack.id("web_group")) == Counter(
        [
            ("ingress", "IPv4", "tcp", 443, 443, "0.0.0.0/0"),
            ("ingress", "IPv4", "icmp", None, None, "0.0.0.0/0"),
            ("ingress", "IPv6", "tcp", 80, 81, "::/0"),
            ("egress", "IPv4", "udp", 53, 53, "10.0.0.0/8"),
        ]
    )
    way_out = [("egress", family, None, None, None, None) for family in ("IPv4", "IPv6")]
    from_web = [("ingress", "IPv4", "tcp", n, n, stack.id("web_group")) for n in (22, 5432)]
    assert rules_of(cloud, stack.id("db_group")) == Counter(way_out + from_web)
    old = [("ingress", "IPv4", "udp", 7, 9, "192.0.2.0/24")]
    assert rules_of(cloud, stack.id("old_group")) == Counter(way_out + old)


def check_servers(cloud, stack):
    web, db = cloud.server(stack.id("web")), cloud.server(stack.id("db"))
    assert web["status"] == db["status"] == "ACTIVE"
    assert web["key_name"] == stack.id("key")
    assert cloud.nova.get(f"/os-server-groups/{stack.id('spread')}")["members"] == [web["id"]]
    for volume, server in (("data", web), ("system", db)):
        attachments = cloud.cinder.get(f"/volumes/{stack.id(volume)}")["attachments"]
        assert [attachment["server_id"] for attachment in attachments] == [server["id"]]
    assert db["image"] == ""
    assert cloud.glance.get(f"/images/{stack.id('image')}")["status"] == "active"


def check_whole(cloud, stack, before):
    """`before` is the cloud's inventory from before the install."""
    assert Counter(kind for kind, *_ in cloud.inventory() - before) == RESOURCES
    check_networks(cloud, stack)
    check_rules(cloud, stack)
    check_servers(cloud, stack)
