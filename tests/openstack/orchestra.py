"""What the tests of aiorchestra's TOSCA types share."""

import base64
import copy
import json
from collections import Counter
from pathlib import Path

import pytest

SITE = Path(__file__).parent / "templates/site.yaml"

# Of the ports, one is the worker's and one the balancer's.
RESOURCES = Counter(
    keypairs=1,
    networks=1,
    subnets=1,
    routers=1,
    security_groups=1,
    floatingips=1,
    servers=2,
    ports=5,
)


@pytest.fixture(scope="module", autouse=True)
def octavia(login, cloud):
    """Adds `cloud.octavia`, and gives a member that the tests made the role that it asks for."""
    urls = [
        point["url"].rstrip("/").removesuffix("/v2")
        for entry in cloud.keystone.get("/auth/catalog")
        for point in entry["endpoints"]
        if (entry["type"], point["interface"]) == ("load-balancer", "public")
        and cloud.config.get("region") in (None, point["region"])
    ]
    if not urls:
        pytest.skip("the cloud has no Octavia")
    if login.is_admin:
        for role in login.keystone.get("/roles", name="load-balancer_member"):
            member = f"/projects/{cloud.project_id}/users/{cloud.user_id}"
            login.keystone.put(f"{member}/roles/{role['id']}")
    cloud.octavia = copy.copy(cloud.neutron)
    cloud.octavia.url = urls[0] + "/v2/lbaas"


def login_of(config):
    """The properties of an authorization node."""
    login = {key: config[key] for key in ("auth_url", "username", "password")}
    return login | {"project_name": config.get("project_name") or config["tenant_name"]}


def members_of(cloud, stack):
    members = cloud.octavia.get(f"/pools/{stack['balancer']['id']}/members")
    return {member["address"]: (member["protocol_port"], member["weight"]) for member in members}


def boot_request(proxy, name):
    """What Nova was asked for. It does not show a server's files afterwards."""
    requests = [json.loads(exchange.body)["server"] for exchange in proxy.seen("POST", "/servers$")]
    return [request for request in requests if request["name"] == name][-1]


def files_in(request):
    return {file["path"]: base64.b64decode(file["contents"]) for file in request["personality"]}


def check_site(cloud, stack, before):
    """OpenStack has all that site.yaml describes, once, and joined as it says."""
    neutron = cloud.neutron
    made = Counter(kind for kind, *_ in cloud.inventory() - before)
    # Octavia makes a group for the balancer's port, in this project or in its own.
    assert made - Counter(security_groups=1) <= RESOURCES <= made
    network, subnet_id = stack["network"], stack["subnet"]["network_id"]
    assert network["subnets"] == [subnet_id]

    subnet = neutron.get(f"/subnets/{subnet_id}")
    wanted = {
        "name": "site-subnet",
        "network_id": network["network_id"],
        "gateway_ip": "10.30.0.254",
        "allocation_pools": [{"start": "10.30.0.10", "end": "10.30.0.99"}],
        "dns_nameservers": ["10.30.0.2"],
        "enable_dhcp": False,
    }
    assert {key: subnet[key] for key in wanted} == wanted

    router = neutron.get(f"/routers/{stack['router']['router_id']}")
    assert router["external_gateway_info"]["network_id"] == stack["outside"]["network_id"]
    assert len(neutron.get("/ports", device_id=router["id"], network_id=subnet["network_id"])) == 1

    group = neutron.get(f"/security-groups/{stack['group']['security_group_id']}")
    rules = [rule for rule in group["security_group_rules"] if rule["protocol"]]
    rules = sorted((rule["direction"], rule["protocol"], rule["port_range_max"]) for rule in rules)
    assert rules == [("egress", "udp", 53), ("ingress", "tcp", 22)]

    server = cloud.server(stack["server"]["compute_id"])
    assert (server["status"], server["key_name"]) == ("ACTIVE", "site-key")
    assert cloud.nova.get("/os-keypairs/site-key")["public_key"] == stack["key"]["public_key"]
    ports = {port["name"]: port for port in neutron.get("/ports", device_id=server["id"])}
    assert {name: port["id"] for name, port in ports.items()} == {
        name: stack[name]["port_id"] for name in ("front", "back", "late")
    }
    assert ports["front"]["security_groups"] == [group["id"]]
    assert ports["front"]["fixed_ips"][0]["ip_address"] == "10.30.0.200"
    assert stack["server"]["private_address"] == "10.30.0.200"

    address = neutron.get(f"/floatingips/{stack['address']['floating_ip_id']}")
    assert address["port_id"] == ports["front"]["id"]
    assert stack["server"]["access_ip"] == address["floating_ip_address"]

    (balancer,) = cloud.octavia.get("/loadbalancers", vip_subnet_id=subnet_id)
    assert balancer["vip_address"] == stack["balancer"]["vip_address"]
    listener = cloud.octavia.get(f"/listeners/{balancer['listeners'][0]['id']}")
    pool = cloud.octavia.get(f"/pools/{listener['default_pool_id']}")
    assert (listener["protocol"], listener["protocol_port"]) == ("HTTP", 8080)
    assert (pool["id"], pool["lb_algorithm"]) == (stack["balancer"]["id"], "LEAST_CONNECTIONS")
    assert members_of(cloud, stack) == {
        stack["back"]["ip_address"]: (8080, 3),
        stack["worker"]["private_address"]: (8080, 1),
    }
