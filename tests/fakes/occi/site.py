"""A site's servers, volumes and links."""

import itertools
import time
import uuid
from collections import Counter
from urllib.parse import urlsplit

from fakes.occi import text
from fakes.occi.dialects import DIALECTS
from fakes.occi.logins import authenticate
from fakes.occi.text import INFRASTRUCTURE, POOLS, USER_DATA, ZONES, Entity
from fakes.server import FakeServer, Refusal, Reply

KINDS = ["compute", "storage", "network", "storagelink", "networkinterface", "ipreservation"]
# From each state, the actions that it allows and where they lead.
ACTIONS = {
    "active": {"stop": "stopped"},
    "inactive": {"start": "active"},
    "suspended": {"start": "active"},
    "offline": {"online": "online"},
}


def require(condition, status, message):
    if not condition:
        raise Refusal(Reply(status, message))


class FakeOcci(FakeServer):
    """It has the templates "debian" and "small", the zone "north", the network "private", and the
    network "PUBLIC" with the pool "public"."""

    def __init__(self, dialect, auth="none", tls=None, keystone=None):
        super().__init__(tls)
        self.dialect = DIALECTS[dialect]
        self.endpoint = self.url + self.dialect.root
        self.own_name = self.url  # What it calls itself in replies.
        self.auth = auth
        self.keystone = keystone
        self.in_headers = False  # Whether it prefers text/occi.
        self.delay = 0.02  # Of every change of state, those under way too.
        self.entities = {}  # By path under the endpoint.
        self.created = Counter()  # By kind.
        self.mixins = {  # Each one's parent.
            f"{INFRASTRUCTURE}#os_tpl": None,
            f"{INFRASTRUCTURE}#resource_tpl": None,
            f"{INFRASTRUCTURE}/networkinterface#ipnetworkinterface": None,
            USER_DATA: None,
            f"{POOLS}/floatingippool#public": f"{POOLS}#floatingippool",
            f"{ZONES}/zone#north": f"{ZONES}#availability_zone",
        }
        for kind, term in ("os", "debian"), ("resource", "small"):
            self.offer(kind, term)
        self._numbers = itertools.count(10)
        self._seeded = set()
        for name in "private", "PUBLIC":
            self.seed(Entity("network", name))

    # For tests

    def offer(self, kind, term):
        scheme = self.dialect.template_scheme.format(kind)
        self.mixins[scheme + term] = f"{INFRASTRUCTURE}#{kind}_tpl"

    def seed(self, entity):
        """Adds what somebody else has made."""
        self.entities[self.path(entity)] = entity
        self._seeded.add(self.path(entity))
        return entity

    def all(self, kind):
        with self.lock:
            self._settle()
            return [entity for entity in self.entities.values() if entity.kind == kind]

    def links(self, entity):
        links = self.all("storagelink") + self.all("networkinterface")
        return [link for link in links if link.source is entity or link.target is entity]

    def leftovers(self):
        with self.lock:
            self._settle()
            return sorted(set(self.entities) - self._seeded)

    def remove(self, entity):
        for path, other in list(self.entities.items()):
            if any(end is entity for end in (other, other.source, other.target)):
                del self.entities[path]

    def collection(self, kind):
        return getattr(self.dialect, kind, f"/{kind}/")

    def path(self, entity):
        return self.collection(entity.kind) + entity.id

    # Requests

    def handle(self, request):
        assert "OCCI/1.1" in request.headers["User-Agent"]
        authenticate(request, self.auth, self.keystone)
        self._settle()
        require(request.path.startswith(self.dialect.root + "/"), 404, "Not Found")
        path = request.path.removeprefix(self.dialect.root)
        if path == "/-/":
            return self._reply(200, self._model())
        for kind in KINDS:
            if path.rstrip("/") + "/" == self.collection(kind):
                assert request.method != "DELETE" and not request.query, "this would hit them all"
                return self._list(kind) if request.method == "GET" else self._create(request, kind)
        require(path in self.entities, 404, f"Resource not found: '{path}'")
        entity = self.entities[path]
        if request.method == "GET":
            return self._reply(200, self._describe(entity))
        if request.method == "POST":
            self._act(request, entity)
        else:
            self._delete(entity)
        return Reply(self.dialect.done)

    def _begin(self, entity, state):
        entity.becomes, entity.since = state, time.monotonic()

    def _settle(self):
        for entity in list(self.entities.values()):
            if entity.becomes and time.monotonic() >= entity.since + self.delay:
                entity.state, entity.becomes = entity.becomes, None
                if entity.state == "gone":
                    self.remove(entity)

    def _create(self, request, kind):
        categories, attributes = text.read_request(request)
        require(categories["kind"] == [f"{INFRASTRUCTURE}#{kind}"], 400, "Wrong kind")
        for mixin in categories["mixin"]:
            require(mixin in self.mixins, 400, f"The category is not registered: {mixin}")
        number = next(self._numbers)
        name = str(number if self.dialect.name == "rocci" else uuid.uuid4())
        entity = Entity(kind, name, None, attributes, categories["mixin"])
        if kind == "compute":
            self._boot(entity, number)
        elif kind == "storage":
            entity.state = "online" if self.dialect.name == "ooi" else "offline"
            self._begin(entity, "online" if self.dialect.name == "rocci" else None)
        elif kind != "network":
            self._join(entity, number)
        self.entities[self.path(entity)] = entity
        self.created[kind] += 1
        url = self._absolute(self.path(entity))
        if self.dialect.name == "pyssf":
            return Reply(self.dialect.created, "OK", {"Location": url})
        return self._reply(self.dialect.created, [("X-OCCI-Location", url)])

    def _boot(self, server, number):
        server.state = self.dialect.booting
        if self.dialect.name == "pyssf":
            return
        self._begin(server, "active")
        address = {"occi.networkinterface.address": f"192.0.2.{number % 250}"}
        private = self.entities["/network/private"]
        own = [
            Entity("networkinterface", f"{server.id}_nic_0", "active", address, [], server, private)
        ]
        if self.dialect.name == "rocci":
            disk = Entity("storage", "system")
            own.append(Entity("storagelink", f"{server.id}_disk_0", "active", {}, [], server, disk))
        self.entities |= {self.path(link): link for link in own}

    def _join(self, link, number):
        for end in "source", "target":
            path = link.attributes.pop(f"occi.core.{end}")
            assert not urlsplit(path).netloc, "a link's ends are given as paths"
            require(path.startswith(self.dialect.root), 400, f"Invalid {end}")
            found = self.entities.get(path.removeprefix(self.dialect.root))
            require(found, 404, f"Resource not found: '{path}'")
            setattr(link, end, found)
        is_busy = link.source.kind != "compute" or link.source.becomes
        require(not is_busy, self.dialect.conflict, "The server is in the wrong state")
        if link.kind == "storagelink":
            require(not self.links(link.target), self.dialect.conflict, "The volume is in use")
            link.attributes["occi.storagelink.deviceid"] = f"/dev/vd{chr(97 + number % 26)}"
            link.state = self.dialect.attached and "inactive"
            self._begin(link, self.dialect.attached)
        else:
            link.attributes["occi.networkinterface.address"] = f"203.0.113.{number % 250}"
            if link.target.id == "PUBLIC" and self.dialect.name == "ooi":
                link.target = Entity("ipreservation", str(uuid.uuid4()))

    def _act(self, request, entity):
        action = request.query["action"]
        categories, _ = text.read_request(request)
        assert categories["action"] == [f"{INFRASTRUCTURE}/{entity.kind}/action#{action}"]
        state = not entity.becomes and ACTIONS.get(entity.state, {}).get(action)
        require(state, self.dialect.conflict, "This action is currently not applicable")
        self._begin(entity, self.dialect.stopped if state == "stopped" else state)

    def _delete(self, entity):
        is_held = entity.kind == "storage" and self.links(entity)
        require(not is_held, self.dialect.conflict, "The volume is in use")
        if entity.becomes != "gone":
            self._begin(entity, "gone")

    # Replies

    def _absolute(self, path):
        return self.own_name + self.dialect.root + path

    def _reference(self, path):
        return self._absolute(path) if self.dialect.name == "ooi" else path

    def _reply(self, status, lines):
        headers = {"X-Request-Id": str(uuid.uuid4())}
        if not self.in_headers:
            return Reply(status, "".join(f"{name}: {value}\n" for name, value in lines), headers)
        for name in dict(lines):
            headers[name] = ",".join(value for each, value in lines if each == name)
        return Reply(status, "OK", headers | {"Content-Type": "text/occi"})

    def _list(self, kind):
        urls = [self._absolute(self.path(entity)) for entity in self.all(kind)]
        lines = [f"# uri:/{kind}/"] * (self.dialect.name == "pyssf") + urls
        status = 204 if not lines and self.dialect.name == "ooi" else 200
        return Reply(status, "\n".join(lines), {"Content-Type": "text/uri-list"})

    def _model(self):
        place = str if self.dialect.name == "rocci" else self._absolute
        kinds = [
            text.category(
                self.dialect,
                f"{INFRASTRUCTURE}#{kind}",
                "kind",
                location=place(self.collection(kind)),
            )
            for kind in KINDS
        ]
        return kinds + [
            text.category(self.dialect, mixin, "mixin", title="Odd; but, legal", rel=parent)
            for mixin, parent in self.mixins.items()
        ]

    def _attributes(self, entity):
        state = entity.state
        if entity.kind == "storagelink" and self.dialect.name == "rocci":
            state = state if entity.source.state == "active" else "inactive"
        attributes = entity.attributes | {
            "occi.core.id": entity.id,
            f"occi.{entity.kind}.state": state,
        }
        if entity.source:
            attributes["occi.core.source"] = self._reference(self.path(entity.source))
            attributes["occi.core.target"] = self._reference(self.path(entity.target))
        return attributes

    def _describe(self, entity):
        lines = [text.category(self.dialect, f"{INFRASTRUCTURE}#{entity.kind}", "kind")]
        lines += [text.category(self.dialect, mixin, "mixin") for mixin in entity.mixins]
        lines += [("X-OCCI-Attribute", pair) for pair in text.pairs(self._attributes(entity))]
        actions = ACTIONS.get(entity.state, {}) if not entity.source else []
        if self.dialect.name == "ooi":
            actions = {"compute": ["start", "stop"], "storage": ["online"]}.get(entity.kind, [])
        for action in actions:
            uri = self._reference(f"{self.path(entity)}?action={action}")
            rel = f"{INFRASTRUCTURE}/{entity.kind}/action#{action}"
            lines.append(text.link(self.dialect, uri, {"rel": rel}))
        for link in self.links(entity) if entity.kind == "compute" else []:
            own = self._reference(self.path(link))
            fields = {
                "rel": f"{INFRASTRUCTURE}#{link.target.kind}",
                "self": own,
                "category": f"{INFRASTRUCTURE}#{link.kind}",
            }
            uri = own if self.dialect.name == "ooi" else self.path(link.target)
            lines.append(text.link(self.dialect, uri, fields, self._attributes(link)))
        return lines
