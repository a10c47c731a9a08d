"""GCP's public blueprints and recorded replies, in the folder that REFERENCE names.

With REFERENCE set, the fake also holds each exchange in test_gcp*.py against Google's discovery
documents.
"""

import json
from email.message import Message

import pytest
from fakes.gcp import PROJECT, ZONE, FakeGcp
from fakes.gcp.discovery import Discovery
from fakes.server import Reply, Request
from support.gcp import adopted, node, to
from support.reference import BLUEPRINTS, IMPORT_MAP, REFERENCE, public_blueprints
from support.rest import pack

PUBLIC = public_blueprints("gcp")
RECORDINGS = {
    file.stem: json.loads(file.read_text())
    for file in sorted((REFERENCE / "specs/gcp/libcloud").glob("*.json"))
}
# Each `kind` that Tutti reads, and the node type that adopts it.
TYPES = {
    "address": "StaticIP",
    "backendService": "BackendService",
    "disk": "Volume",
    "firewall": "SecurityGroup",
    "forwardingRule": "GlobalForwardingRule",
    "httpHealthCheck": "HealthCheck",
    "image": "Image",
    "instance": "Instance",
    "instanceGroup": "InstanceGroup",
    "network": "Network",
    "sslCertificate": "SslCertificate",
    "targetHttpProxy": "TargetProxy",
    "urlMap": "UrlMap",
}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_blueprint_goes_up_and_down(gcp, serve, tmp_path, name):
    options = "--offline", "--task-retries", 0, "--lend-credentials-to", "*"
    daemon = serve(*options, "--import-map", IMPORT_MAP, env={"TUTTI_GCP_ENDPOINT": gcp.url})
    (tmp_path / "key.json").write_text(json.dumps(gcp.key_file()))
    inputs = {"gcp_auth": str(tmp_path / "key.json"), "project": PROJECT, "zone": ZONE}
    folder = BLUEPRINTS / name
    main = PUBLIC[name].relative_to(folder)
    daemon.put("/blueprints/b", pack(folder), application_file_name=str(main))
    body = {"blueprint_id": "b", "inputs": inputs | {"network": "default"}}
    daemon.put("/deployments/d", body)

    daemon.run("d", "install")
    vm = gcp.one("instances")
    (card,) = vm["networkInterfaces"]
    assert card["networkIP"] in daemon.get("/deployments/d/outputs")["outputs"].values()
    assert ("accessConfigs" in card) == (name == "gcp-external-ip")
    assert any(gcp.members.values()) == (name == "gcp-instance-group")
    walls = [wall for wall in gcp.all("firewalls") if wall["targetTags"][0] in vm["tags"]["items"]]
    assert len(walls) == (2 if name == "gcp-security-group" else 0)
    daemon.run("d", "uninstall")
    assert gcp.leftovers() == []


@pytest.mark.parametrize(
    "target, body, words",
    [
        ("global/routers", {"name": "a"}, "no method"),
        ("global/networks?force=1", {"name": "a"}, "unknown parameter"),
        ("global/networks", {"name": "A"}, "does not fit"),
        ("global/networks", {"name": "a", "size": 1}, "no field size"),
        ("global/networks", {"name": "a", "selfLink": "a"}, "for replies only"),
        ("global/networks", {"mtu": 1500}, "name is required"),
        ("zones/a/disks", {"name": "a", "sizeGb": 10}, "must be string"),
        ("global/backendServices", {"protocol": "http"}, "cannot be"),
    ],
)
def test_the_discovery_document_refuses_what_is_wrong(target, body, words):
    headers = Message()
    headers["Content-Type"] = "application/json"
    path = f"/compute/v1/projects/{PROJECT}/{target}"
    with pytest.raises(AssertionError, match=words):
        request = Request("POST", path, headers, json.dumps(body).encode())
        Discovery.of(REFERENCE).check(request, Reply(204))


class Replay(FakeGcp):
    """Gives a recording where `answer(request)` has one, and otherwise acts as the fake."""

    answer = None  # Then no schema is asked, as some recordings are older than they are.

    def handle(self, request):
        return self.answer and self.answer(request) or super().handle(request)

    def check(self, request, reply):
        if not self.answer:
            super().check(request, reply)


@pytest.fixture
def gcp():
    with Replay() as fake:
        yield fake


def recorded(kinds):
    """The objects of these kinds, wherever they lie in a recording."""

    def walk(value):
        if isinstance(value, dict) and value.get("kind", "").removeprefix("compute#") in kinds:
            yield value
        elif isinstance(value, (dict, list)):
            for item in value.values() if isinstance(value, dict) else value:
                yield from walk(item)

    return list(walk(RECORDINGS))


def test_every_recorded_resource_can_be_adopted(gcp, on_gcp):
    objects = {f"r{number}": each for number, each in enumerate(recorded(TYPES))}
    assert len(objects) > 60
    gcp.answer = lambda call: (found := objects.get(call.path.split("/")[-1])) and Reply(200, found)
    kinds = {name: each["kind"].removeprefix("compute#") for name, each in objects.items()}
    stack = on_gcp({name: adopted(TYPES[kind], name) for name, kind in kinds.items()})
    for instance in stack.run("install").instances():
        given, read = objects[instance["node_id"]], instance["runtime_properties"]
        assert read["self_url"] == given.get("selfLink")
        kind = kinds[instance["node_id"]]
        if kind == "instance":
            card = given["networkInterfaces"][0]
            assert read["ip"] == card.get("networkIP")
            assert read["public_ip_address"] == card.get("accessConfigs", [{}])[0].get("natIP")
        elif kind == "disk":
            assert read["gcp_disk"]["source"] == given["selfLink"]
        elif kind == "firewall":
            assert read["targetTags"] == given.get("targetTags", [])
        elif kind == "network":
            assert read["ip_range"] == given.get("IPv4Range")
        elif kind == "backendService":
            assert read["gcp_backends"] == given.get("backends", [])
        elif kind in ("address", "forwardingRule"):
            assert read["gcp_ip"] == given.get("address", given.get("IPAddress"))


def test_every_recorded_operation_is_followed_to_its_end(gcp, on_gcp):
    operations = {f"r{n}": each for n, each in enumerate(recorded(["operation"]))}
    assert len(operations) > 70
    unfinished = set()

    def answer(request):
        if request.method == "DELETE":
            operation = operations[request.path.split("/")[-1]]
            gcp.remove(request.path.partition(f"{PROJECT}/")[2])
            if operation["status"] != "DONE":
                unfinished.add(operation["selfLink"].partition("/projects/")[2])
            return Reply(200, operation)
        if request.path.partition("/projects/")[2] in unfinished:
            return Reply(200, {"status": "DONE"})
        return None

    failed = {name for name, each in operations.items() if "error" in each}
    good = on_gcp({name: node("Volume", name=name) for name in operations.keys() - failed})
    bad = on_gcp({name: node("Volume", name=name) for name in failed}, name="bad")
    gcp.answer = answer
    good.run("install").run("uninstall")
    polled = {call.path.partition("/projects/")[2] for call in gcp.requests("GET", "/operations/")}
    assert len(unfinished) > 20 and unfinished <= polled
    assert "libcloud-demo-europe-np-node' already exists" in bad.run("install").failure("uninstall")


def test_the_recorded_members_and_error_are_read(gcp, on_gcp):
    members = RECORDINGS["zones_us_central1_a_instanceGroups_myname_listInstances"]
    gcp.answer = lambda call: call.path.endswith("listInstances") and Reply(200, members)
    nodes = {"group": node("InstanceGroup")}
    for name in "node-name", "stranger":
        nodes[name] = node("Instance", to("instance_group", "group"), name=name)
    on_gcp(nodes, zone="us-central1-a").run("install")
    assert list(gcp.members.values()) == [["zones/us-central1-a/instances/stranger"]]

    error = Reply(404, RECORDINGS["global_images_family_notfound"])
    gcp.answer = lambda call: call.matches("POST", "/disks") and error
    stack = on_gcp({"disk": node("Volume")}, name="other")
    assert "family/coreos-stable' was not found" in stack.failure("install")
