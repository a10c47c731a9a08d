"""The resources of one project, and the rules between them."""

import base64
import itertools
import json
import os
import re
from collections import Counter, defaultdict

from fakes.gcp import kinds
from fakes.gcp.common import LINKS, PROJECT, ZONES, error_reply, path_of, region_of, require
from fakes.gcp.discovery import Discovery
from fakes.gcp.operations import BASE, SCOPE, Operations
from fakes.gcp.storage import Storage
from fakes.gcp.tokens import Tokens
from fakes.server import FakeServer, Reply, route

COLLECTION = f"{SCOPE}/(?P<collection>{'|'.join(kinds.KINDS)})"
RESOURCE = BASE + r"/(?P<path>(?:global|zones/[^/]+|regions/[^/]+)/(?!operations)\w+/[^/]+)"
UNFINISHED = {"instances": "STAGING", "disks": "CREATING", "images": "PENDING"}


class FakeGcp(Tokens, Storage, Operations, FakeServer):
    def __init__(self):
        super().__init__()
        self.resources = {}  # By path: "zones/europe-west1-b/instances/web".
        self.members = defaultdict(list)  # The paths of each group's instances.
        self.inserted = Counter()
        self.page_size = 2
        self._numbers = itertools.count(1)
        self._addresses = Counter()
        self._discovery = "REFERENCE" in os.environ and Discovery.of(os.environ["REFERENCE"])
        self._seeded = set()
        self.seed("global/networks/default", autoCreateSubnetworks=True)

    # For tests

    def seed(self, path, **body):
        """Makes a resource as if someone else had."""
        scope, collection, name = path.rsplit("/", 2)
        body["name"] = name
        kinds.KINDS[collection][2](self, scope, body)
        self.store(path, body)
        self._seeded.add(path)
        return body

    def all(self, collection, scope=""):
        pattern = f"{scope or '.*'}/{collection}/[^/]+"
        return [body for path, body in self.resources.items() if re.fullmatch(pattern, path)]

    def one(self, collection):
        (made,) = (r for r in self.all(collection) if path_of(r["selfLink"]) not in self._seeded)
        return made

    def leftovers(self):
        """What is here and was not seeded."""
        with self.lock:
            self.settle()
            objects = [name for bucket in self.buckets.values() for name in bucket]
            return sorted(set(self.resources) - self._seeded) + objects

    # For the rules in kinds.py

    def new_address(self, network):
        self._addresses[network] += 1
        return f"{network}.{self._addresses[network] % 250 + 1}"

    def new_fingerprint(self):
        return base64.b64encode(next(self._numbers).to_bytes(8, "big")).decode()

    def store(self, path, body):
        scope, collection, _ = path.rsplit("/", 2)
        body |= self.place(scope) | {"id": str(2**63 + next(self._numbers))}
        body |= {"kind": f"compute#{kinds.KINDS[collection][1]}", "selfLink": LINKS + path}
        self.resources[path] = body

    def find(self, path):
        message = f"The resource 'projects/{PROJECT}/{path}' was not found"
        require(path in self.resources, message, 404, "notFound")
        return self.resources[path]

    def ready(self, path):
        message = f"The resource 'projects/{PROJECT}/{path}' is not ready"
        require(path not in self.running, message, reason="resourceNotReady")
        return self.find(path)

    def link(self, given, collections):
        """The whole link to a resource that another one names."""
        form = f"(global|zones/[^/]+)/({collections})/[^/]+"
        require(re.fullmatch(form, path_of(given)), f"Invalid value '{given}': malformed URL.")
        return self.ready(path_of(given))["selfLink"]

    def users(self, path):
        resource = self.resources[path]
        marks = [json.dumps(resource[key]) for key in ("selfLink", "address") if key in resource]
        return [
            other["selfLink"]
            for other in self.resources.values()
            # A disk outlives its image.
            if other is not resource and "sourceImage" not in other
            if any(mark in json.dumps(other) for mark in marks)
        ]

    def require_unused(self, path):
        users = self.users(path)
        message = f"The resource '{path}' is already being used by '{', '.join(users)}'"
        require(not users, message, reason="resourceInUseByAnotherResource")

    # Every request

    def error(self, status, message):
        return error_reply(
            status, {404: "notFound", 429: "rateLimitExceeded"}.get(status, "backendError"), message
        )

    def handle(self, request):
        self.settle()
        has_length = request.method not in ("POST", "PUT") or "Content-Length" in request.headers
        require(has_length, "POST requests require a Content-length header.", 411)
        if "/storage/" in request.path:
            self.authorize(request, "devstorage.read_write")
        elif not request.path.endswith("/token"):
            self.authorize(request, "compute")
        return self.repeated(request) or super().handle(request)

    def check(self, request, reply):
        if self._discovery and not request.path.endswith("/token"):
            self._discovery.check(request, reply)

    def _page(self, request, items):
        first = int(request.query.get("pageToken", 0))
        end = first + min(self.page_size, int(request.query.get("maxResults", 500)))
        page = {"items": items[first:end]} if items else {}
        return Reply(200, page | ({"nextPageToken": str(end)} if end < len(items) else {}))

    def _view(self, path):
        body = dict(self.find(path))
        collection = path.split("/")[-2]
        running = self.running.get(path)
        if running and running.operation["operationType"] == "insert" and collection in UNFINISHED:
            body["status"] = UNFINISHED[collection]
        if collection in ("addresses", "disks") and (users := self.users(path)):
            body |= {"users": users} | ({"status": "IN_USE"} if collection == "addresses" else {})
        return body

    # Any collection

    @route("GET", BASE + "/(?P<level>zones|regions)")
    def list_places(self, request, level):
        names = ZONES if level == "zones" else sorted(set(map(region_of, ZONES)))
        places = [
            {"id": "1", "name": name, "status": "UP", "selfLink": f"{LINKS}{level}/{name}"}
            for name in names
        ]
        return Reply(200, {"items": places})

    @route("GET", BASE + r"/aggregated/(?P<collection>\w+)")
    def list_everywhere(self, request, collection):
        scopes = defaultdict(lambda: {collection: []})
        for body in self.all(collection):
            scopes[path_of(body["selfLink"]).rsplit("/", 2)[0]][collection].append(body)
        return Reply(200, {"items": scopes})

    @route("GET", COLLECTION)
    def list_collection(self, request, scope, collection):
        return self._page(request, self.all(collection, scope))

    @route("POST", COLLECTION)
    def insert(self, request, scope, collection):
        scopes, _, prepare = kinds.KINDS[collection]
        level, _, place = scope.partition("/")
        require(level in scopes.split(), "Not Found", 404, "notFound")
        require(level != "zones" or place in ZONES, f"Unknown zone '{place}'.")
        body = request.json()
        require(re.fullmatch(kinds.NAME, body["name"]), f"Invalid name '{body['name']}'.")
        path = f"{scope}/{collection}/{body['name']}"
        message = f"The resource 'projects/{PROJECT}/{path}' already exists"
        require(path not in self.resources, message, 409, "alreadyExists")
        prepare(self, scope, body)
        self.store(path, body)
        return self.begin(
            request, path, "insert", lambda: self.inserted.update([path]), lambda: self.remove(path)
        )

    @route("GET", RESOURCE)
    def get(self, request, path):
        return Reply(200, self._view(path))

    @route("DELETE", RESOURCE)
    def delete(self, request, path):
        self.ready(path)
        self.require_unused(path)
        return self.begin(request, path, "delete", lambda: self.remove(path))

    def remove(self, path):
        for attached in self.resources.pop(path).get("disks", []):
            if attached.get("autoDelete"):
                del self.resources[path_of(attached["source"])]
        self.members.pop(path, None)
        for members in self.members.values():
            members[:] = [member for member in members if member != path]

    # Edits, which show once their operation is done

    def _edit(self, request, path, owner, **changes):
        def finish():
            owner.update(changes)
            for key in [key for key, value in changes.items() if not value]:
                del owner[key]

        return self.begin(request, path, request.path.rpartition("/")[2], finish)

    @staticmethod
    def _require_fresh(sent, current):
        message = "Supplied fingerprint does not match current fingerprint."
        require(sent.get("fingerprint") == current["fingerprint"], message, 412, "conditionNotMet")

    @route("POST", RESOURCE + "/setTags")
    def set_tags(self, request, path):
        instance, tags = self.ready(path), request.json()
        self._require_fresh(tags, instance["tags"])
        kinds.check_tags(tags["items"])
        require(len(tags["items"]) == len(set(tags["items"])), "Duplicate tags are not allowed.")
        tags["fingerprint"] = self.new_fingerprint()
        return self._edit(request, path, instance, tags=tags)

    @route("POST", RESOURCE + "/(?P<verb>add|delete)AccessConfig")
    def change_access_config(self, request, path, verb):
        cards = {card["name"]: card for card in self.ready(path)["networkInterfaces"]}
        card = cards[request.query["networkInterface"]]
        names = [config["name"] for config in card.get("accessConfigs", [])]
        if verb == "delete":
            require(request.query["accessConfig"] in names, "Invalid access config name.")
            return self._edit(request, path, card, accessConfigs=[])
        require(not names, "At most one access config is currently supported.")
        config = request.json()
        kinds.access_config(self, path.rsplit("/", 2)[0], config)
        return self._edit(request, path, card, accessConfigs=[config])

    @route("POST", RESOURCE + "/attachDisk")
    def attach_disk(self, request, path):
        instance, attached = self.ready(path), request.json()
        kinds.attached_disk(self, path.rsplit("/", 2)[0], attached)
        return self._edit(request, path, instance, disks=[*instance["disks"], attached])

    @route("POST", RESOURCE + "/detachDisk")
    def detach_disk(self, request, path):
        instance = self.ready(path)
        others = [d for d in instance["disks"] if d["deviceName"] != request.query["deviceName"]]
        require(others != instance["disks"], "No attached disk has that device name.")
        return self._edit(request, path, instance, disks=others)

    @route("POST", RESOURCE + "/listInstances")
    def list_instances(self, request, path):
        self.find(path)
        return self._page(request, [{"instance": LINKS + each} for each in self.members[path]])

    @route("POST", RESOURCE + "/(?P<verb>add|remove)Instances")
    def change_members(self, request, path, verb):
        self.ready(path)
        (member,) = (path_of(each["instance"]) for each in request.json()["instances"])
        self.find(member)
        require(member.split("/")[1] == path.split("/")[1], "The instance is in another zone.")
        members = self.members[path]
        if verb == "add":
            require(member not in members, "Already a member.", reason="memberAlreadyExists")
            return self.begin(request, path, "addInstances", lambda: members.append(member))
        require(member in members, "Not a member.", reason="memberNotFound")
        return self.begin(request, path, "removeInstances", lambda: members.remove(member))

    @route("PATCH", RESOURCE)
    def patch_backend_service(self, request, path):
        self._require_fresh(request.json(), self.ready(path))
        patched = self.resources[path] | request.json()
        kinds.backend_service(self, "global", patched)
        return self.begin(request, path, "patch", lambda: self.resources.update({path: patched}))

    @route("POST", RESOURCE + "/start")
    def start_instance(self, request, path):
        return self._edit(request, path, self.ready(path), status="RUNNING")
