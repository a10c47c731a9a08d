"""OCCI's public blueprints and recorded exchanges, in the folder that REFERENCE names."""

import http.client
import json
import re
from urllib.parse import urlsplit

import pytest
import yaml
from fakes.occi import DIALECTS, FakeOcci
from fakes.occi.text import INFRASTRUCTURE, Entity
from fakes.server import FakeServer, Reply
from support.clouds import LEND, Stack
from support.guests import Guests
from support.occi import ATTACHED, link, server, volume
from support.reference import IMPORT_MAP, REFERENCE, public_blueprints

PUBLIC = public_blueprints("occi")
SPECS = REFERENCE / "specs/occi"
TRANSCRIPTS = {f.stem: json.loads(f.read_text()) for f in sorted(SPECS.glob("transcripts/*.json"))}
# An input's value, by the end of its name or else by its type.
BY_NAME = {
    "os_tpl": "debian",
    "resource_tpl": "small",
    "availability_zone": "north",
    "occi_network": "/network/PUBLIC",
    "network_pool": "http://schemas.openstack.org/network/floatingippool#public",
}
BY_TYPE = {"string": "x", "integer": 1, "boolean": False, "float": 0.5}


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_blueprint_goes_up_and_down(running, pki, serve, tutti, name, dialect):
    occi = running(FakeOcci(dialect, "x509", pki.server_context()))
    inputs = {"occi_endpoint": occi.endpoint, "occi_auth": "x509", "occi_voms": True}
    inputs |= {"occi_user_cred": pki["proxy.pem"], "occi_ca_path": pki["authorities"]}
    for key, declared in yaml.safe_load(PUBLIC[name].read_text())["inputs"].items():
        if "default" not in declared:
            named = (value for end, value in BY_NAME.items() if key.endswith(end))
            inputs[key] = next(named, BY_TYPE[declared["type"]])
    options = "--offline", "--import-map", IMPORT_MAP
    guests = Guests(tutti, PUBLIC[name], *options)
    stack = Stack(serve(*options, *LEND, "--task-retries", 0), PUBLIC[name], inputs).run("install")

    states = [each["runtime_properties"] for each in stack.instances()]
    made = [state for state in states if "occi_resource_url" in state]
    assert len(made) == occi.created["compute"] + occi.created["storage"] > 0
    assert {each.state for each in occi.all("compute")} == {"active"}
    assert all(occi.links(each) for each in occi.all("storage"))
    addresses = {state["ip"] for state in made if "ip" in state}
    assert guests.calls and addresses <= {call["host_ip"] for call in guests.calls}
    stack.run("uninstall")
    assert occi.leftovers() == []


# The fake speaks as the recorded servers did.


def reply_of(response):
    headers = {}
    for name, value in response["headers"]:
        if name.lower() not in ("content-length", "transfer-encoding", "connection"):
            headers.setdefault(name.title(), []).append(value)
    return Reply(response["status"], (response["body"] or "").encode(), headers)


def text_of(reply):
    """Its rendering as lines, whichever of the two forms it is in."""
    lines = [reply.body.decode()]
    if reply.headers.get("Content-Type", [""])[0].startswith("text/occi"):
        lines += [f"{name}: {v}" for name, values in reply.headers.items() for v in values]
    return "\n".join(lines)


def manner(reply):
    """What a client can tell dialects apart by."""
    text = text_of(reply)
    links = re.findall(r'^Link: <(http)?[^>]*>;\s*rel="[^"]*#(storage|ipreservation)"', text, re.M)
    return {
        "status": reply.status,
        "location": ("Location" in reply.headers, "X-OCCI-Location" in text),
        "states": re.findall(
            r'(?m)^X-OCCI-Attribute: occi.(?:compute|storage\w*).state="(\w+)"', text
        ),
        "links": sorted(links),
    }


def location_in(reply):
    found = reply.headers.get("Location") or re.findall(r"X-OCCI-Location: (\S+)", text_of(reply))
    return found and found[0].rpartition("/")[2]


@pytest.mark.parametrize(
    "dialect, transcript, least",
    [("ooi", "ooi", 20), ("pyssf", "pyssf", 20), ("rocci", "rocci-server-text", 6)],
)
def test_the_fake_answers_the_recorded_requests_in_the_same_manner(
    running, dialect, transcript, least
):
    occi = running(FakeOcci(dialect))
    if dialect == "rocci":
        occi.seed(Entity("compute", "4096", "suspended"))
    ids, compared = {}, 0
    for exchange in TRANSCRIPTS[transcript]:
        sent, recorded = exchange["request"], reply_of(exchange["response"])
        accept = dict(sent["headers"]).get("Accept", "")
        # Tutti asks for no JSON and sets no filter, and rOCCI's recordings are of no one history.
        if (
            "json" in accept
            or accept == "text/occi"
            or re.search("filter|describes", exchange["step"])
        ):
            continue
        target, body = sent["uri"].split("/", 3)[3], sent["body"] or ""
        for theirs, ours in ids.items():
            target, body = target.replace(theirs, ours), body.replace(theirs, ours)
        for term, scheme in re.findall(r'Category: (.+);scheme="(.+)";class="mixin"', body):
            if term != "nope":
                occi.mixins.setdefault(scheme + term, None)
        occi.delay = 3600 if "just created" in exchange["step"] else 0
        connection = http.client.HTTPConnection(urlsplit(occi.url).netloc)
        headers = {"Content-Type": "text/plain", "User-Agent": "OCCI/1.1"}
        connection.request(sent["method"], "/" + target, body, headers)
        answer = connection.getresponse()
        ours = reply_of(
            {
                "status": answer.status,
                "headers": answer.getheaders(),
                "body": answer.read().decode(),
            }
        )
        connection.close()
        if sent["method"] == "POST" and location_in(recorded):
            # The longer first: ooi's links are named after their ends.
            ids = {location_in(recorded): location_in(ours)} | ids
        if "?action" in target:
            assert ours.status == recorded.status, exchange["step"]
        else:
            assert manner(ours) == manner(recorded), exchange["step"]
        compared += 1
    assert compared >= least


# Tutti reads what they said.


def recordings():
    """Every reply in a text rendering, with the method that it answered."""
    for transcript in TRANSCRIPTS.values():
        for exchange in transcript:
            reply = reply_of(exchange["response"])
            if "json" not in reply.headers.get("Content-Type", [""])[0]:
                yield exchange["request"]["method"], reply
    for file in sorted(SPECS.glob("rocci-core/*.txt")):
        yield "GET", Reply(200, file.read_bytes(), {"Content-Type": ["text/plain"]})


def kind_of(reply):
    text = text_of(reply)
    kinds = re.findall(rf'(\w+); ?scheme="{INFRASTRUCTURE}#"; ?class="kind"', text)
    return "model" if len(kinds) > 2 else kinds[0] if kinds else None


def of_kind(kind):
    return [reply for method, reply in recordings() if method != "HEAD" and kind_of(reply) == kind]


def attribute(reply, name):
    lines = re.findall(r"(?im)^X-OCCI-Attribute: .*", text_of(reply))
    found = re.search(rf'{name}="([^"]*)"', "\n".join(lines))
    return found and found[1]


class Replay(FakeServer):
    """Gives the reply under the first of `replies` that matches: (method, pattern of the path)."""

    def __init__(self):
        super().__init__()
        self.endpoint = self.url
        self.replies = {}

    def handle(self, request):
        matches = (reply for key, reply in self.replies.items() if request.matches(*key))
        return next(matches, Reply(418, "not recorded"))


@pytest.fixture
def replay(running):
    return running(Replay())


def set_state(stack, node, state="started", **properties):
    (instance,) = stack.instances(node_id=node)
    change = {"version": instance["version"], "runtime_properties": properties, "state": state}
    stack.daemon.patch(f"/node-instances/{instance['id']}", change)


def call(stack, node, operation):
    """Runs one operation, and gives its error."""
    parameters = {"operation": f"cloudify.interfaces.{operation}", "node_ids": [node]}
    return stack.daemon.run(stack.name, "execute_operation", None, parameters=parameters)["error"]


def test_every_recorded_server_and_volume_is_read(replay, on_occi):
    stack = on_occi(replay, {"compute": server(), "storage": volume()})
    read = 0
    for kind in "compute", "storage":
        for reply in of_kind(kind):
            replay.replies = {("GET", ""): reply}
            set_state(stack, kind, occi_resource_url=f"{replay.url}/{kind}/1")
            state = attribute(reply, f"occi.{kind}.state") or ""
            if state in ("active", "online"):
                assert not call(stack, kind, "lifecycle.start")
                addresses = re.findall(r'networkinterface.address="(.*?)"', text_of(reply))
                assert sorted(stack[kind].get("networks", [])) == sorted(addresses)
            else:
                assert call(stack, kind, "validation.check_status").endswith(
                    f"in the state {state}"
                )
            read += 1
    assert read > 40


def test_every_recorded_model_gives_templates_and_collections(replay, on_occi):
    models = of_kind("model")
    assert len(models) >= 5
    for number, model in enumerate(models):
        text, chosen = text_of(model), {}
        for parent in "os_tpl", "resource_tpl":
            form = (
                rf'([\w-]+); ?scheme="([^"]+)"; ?class="mixin";(?:[^,\n]|, )*?rel="[^"]*#{parent}"'
            )
            chosen[parent] = (re.findall(form, text) or [(parent, f"{INFRASTRUCTURE}#")])[-1]
        replay.replies = {("GET", "/-/"): model}
        stack = on_occi(replay, {"vm": server({k: v[0] for k, v in chosen.items()})}, f"m{number}")
        assert "/compute/ answered 418" in stack.failure("install")
        for term, scheme in chosen.values():
            assert f'Category: {term};scheme="{scheme}"' in replay.log[-1].body.decode()


def test_every_other_recorded_reply_is_read(replay, on_occi):
    stack = on_occi(replay, {"data": volume(), "vm": server()})
    model = {("GET", "/-/"): of_kind("model")[0]}
    counts = {"created": 0, "listed": 0, "refused": 0, "other": 0}
    for method, reply in recordings():
        named = " ".join(reply.headers.get("Location", [])) + " " + reply.body.decode()
        paths = [urlsplit(url).path for url in re.findall(r"https?://[^\s,]+", named)]
        replay.log.clear()
        set_state(stack, "data")
        if reply.status >= 400:
            replay.replies = model | {("POST", ""): reply}
            assert reply.body.decode().strip() in call(stack, "data", "lifecycle.create")
            counts["refused"] += 1
        elif method == "POST" and location_in(reply) and not kind_of(reply):
            replay.replies = model | {("POST", ""): reply}
            assert not call(stack, "data", "lifecycle.create")
            assert stack["data"]["occi_resource_url"] == replay.url + paths[0]
            counts["created"] += 1
        elif method == "GET" and not re.search("(?i)scheme=|Attribute:|Link:", text_of(reply)):
            # A delete after an unanswered create looks at each resource of the list.
            ledger = {"mark": "m", "unanswered": 1, "missed_at": 1}
            set_state(stack, "data", occi_resource_title="t", _occi_resource_url=ledger)
            replay.replies = model | {("GET", "/storage/$"): reply, ("GET", ""): Reply(404)}
            assert not call(stack, "data", "lifecycle.delete")
            assert [request.path for request in replay.log[2:]] == paths
            counts["listed"] += 1
        elif kind_of(reply) not in ("compute", "storage", "model"):
            # Networks, links and odd categories must not get in the way of a server's own lines.
            head = f'Category: compute;scheme="{INFRASTRUCTURE}#";class="kind"\n'
            tail = '\nX-OCCI-Attribute: occi.compute.state="active"'
            body = head.encode() + reply.body + tail.encode()
            replay.replies = {("GET", ""): Reply(200, body, reply.headers)}
            set_state(stack, "vm", occi_resource_url=f"{replay.url}/compute/1")
            assert not call(stack, "vm", "lifecycle.start")
            addresses = re.findall(r'(?m)^Link: .*networkinterface.address="(.*?)"', text_of(reply))
            assert stack["vm"].get("networks", []) == addresses
            counts["other"] += 1
    assert min(counts.values()) >= 8, counts


def test_every_recorded_storage_link_is_read(replay, on_occi):
    """From a server that shows one, and from the link itself."""
    stack = on_occi(replay, {"vm": server(), "data": volume(link(ATTACHED, "vm"))})
    servers = [reply for reply in of_kind("compute") if "#storagelink" in text_of(reply)]
    links = of_kind("storagelink")
    online = next(r for r in of_kind("storage") if attribute(r, "storage.state") == "online")
    assert len(servers) >= 8 and len(links) >= 2
    for number, reply in enumerate(servers):
        described = links[number % len(links)]
        own = re.findall(r'self="([^"]+)"; ?category="[^"]*#storagelink', text_of(reply))[-1]
        target = re.findall(r'/storage/(?!link)([\w-]+)[>"]', text_of(reply))[-1]
        path = urlsplit(own).path
        replay.replies = {("GET", re.escape(path)): described, ("GET", "/compute/1"): reply}
        replay.replies |= {("GET", "/storage/"): online}
        set_state(stack, "vm", occi_resource_url=f"{replay.url}/compute/1")
        set_state(stack, "data", "configured", occi_resource_url=f"{replay.url}/storage/{target}")
        stack.run("install")
        assert stack["data"]["occi_storage_link_url"] == replay.url + path
        assert stack["data"]["device"] == attribute(described, "occi.storagelink.deviceid")
