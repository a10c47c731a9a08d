"""What all of the fake's calls share: versions, logins, errors and tasks."""

import base64
import secrets
import time
from urllib.parse import parse_qs
from xml.etree import ElementTree

from fakes.server import FakeServer, Refusal, Reply, route
from fakes.vcloud import documents, schemas
from fakes.vcloud.state import NAMESPACE, Entity, Task

USER, PASSWORD, API_TOKEN = "ada", "pa&ss <w0rd>", "api+token/1"


class Service(FakeServer):
    """A `modern` one has only API 36.0 and later, /cloudapi logins, and prefixes in its XML."""

    def __init__(self, modern=False, org="acme", tls=None):
        super().__init__(tls)
        self.modern = modern
        self.versions = ["36.0", "38.1", "39.0.0-alpha"] if modern else ["1.5", "5.11", "5.6"]
        self.public_url = self.url  # In links.
        self.org = Entity(name=org)
        self.show = documents.Documents(self)
        self.entities = []
        self.tasks = []
        self.tokens = set()
        self.task_time = 0.02
        self.held = set()  # Operations whose tasks do not end.
        self.doomed = {}  # For an operation, the (code, message) that its next task ends with.
        self.page_size = 2
        self.validated = 0

    @property
    def config(self):
        return {"url": self.url, "org": self.org.name, "username": USER, "password": PASSWORD}

    def open_session(self):
        token = ".".join(secrets.token_hex(8) for _ in range(3 if self.modern else 1))
        self.tokens.add(token)
        return token

    def every(self, kind, vdc=None):
        with self.lock:
            found = [each for each in self.entities if isinstance(each, kind)]
        return [each for each in found if vdc is None or each.vdc is vdc]

    def add(self, entity):
        with self.lock:
            self.entities.append(entity)
        return entity

    def xml(self, element, status=200, headers=None):
        kind = {"Content-Type": "application/*+xml", "X-VMWARE-VCLOUD-REQUEST-ID": "req-77"}
        return Reply(status, documents.serialize(element, self.modern), kind | (headers or {}))

    def error(self, status, message, code="BAD_REQUEST"):
        return self.xml(documents.error(status, code, message), status)

    def require(self, condition, message, code="BAD_REQUEST", status=400):
        if not condition:
            raise Refusal(self.error(status, message, code))

    def get(self, kind, href):
        """By its id, or an href."""
        found = [each for each in self.every(kind) if href.endswith(each.id)]
        self.require(found, "No access to entity.", "ACCESS_TO_RESOURCE_IS_FORBIDDEN", 403)
        return found[0]

    def idle(self, entity):
        busy = f"The entity {entity.name} is busy completing an operation."
        self.require(not entity.busy, busy, "BUSY_ENTITY")
        return entity

    def body(self, request, tag, kind):
        assert request.headers["Content-Type"] in (kind, documents.media(kind))
        root = ElementTree.fromstring(request.body)
        assert root.tag == f"{{{NAMESPACE}}}{tag}"
        return root

    def begin(self, operation, owner, effect=lambda: None, also=None):
        """Starts a task, which keeps `owner` and `also` busy."""
        due = time.monotonic() + self.task_time
        task = Task(operation=operation, owner=owner, effect=effect, due=due)
        task.error = self.doomed.pop(operation, None)
        for entity in filter(None, (owner, also)):
            entity.tasks.append(task)
        self.tasks.append(task)
        return self.xml(self.show.task(task), 202)

    def advance(self):
        for task in self.tasks:
            if task.status != "running" or task.operation in self.held:
                continue
            if task.due <= time.monotonic():
                task.status = "error" if task.error else "success"
                if not task.error:
                    task.effect()
                elif task.operation.startswith("create"):
                    task.owner.failed = True

    def version(self, request):
        return request.headers.get("Accept", "").partition(";version=")[2]

    def handle(self, request):
        self.advance()
        if not request.matches(".*", "^/(api/versions|oauth/.*)$"):
            is_listed = self.version(request) in self.versions
            self.require(is_listed, "Unsupported version.", "NOT_ACCEPTABLE", 406)
            bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
            token = bearer if self.modern else request.headers["x-vcloud-authorization"]
            if token not in self.tokens and not request.matches("POST", "/sessions"):
                return Reply(401)
        return super().handle(request)

    def check(self, request, reply):
        for message in (request, reply):
            if "xml" in message.headers.get("Content-Type", "") and message.body:
                self.validated += schemas.validate(message.body)

    def _log_in(self, request):
        expected = base64.b64encode(f"{USER}@{self.org.name}:{PASSWORD}".encode()).decode()
        if request.headers["Authorization"] != "Basic " + expected:
            raise Refusal(Reply(401))
        return self.open_session()

    @route("GET", "/api/versions")
    def get_versions(self, request):
        return self.xml(self.show.versions())

    @route("POST", "/api/sessions")
    def legacy_login(self, request):
        self.require(not self.modern, "Resource not found.", "RESOURCE_NOT_FOUND", 404)
        return self.xml(self.show.session(), 200, {"x-vcloud-authorization": self._log_in(request)})

    @route("POST", "/cloudapi/1.0.0/sessions(?P<provider>/provider)?")
    def login(self, request, provider):
        assert self.modern and bool(provider) == (self.org.name == "System")
        assert "xml" not in request.headers["Accept"]
        return Reply(200, {}, {"X-VMWARE-VCLOUD-ACCESS-TOKEN": self._log_in(request)})

    @route("POST", "/oauth/tenant/(?P<org>[^/]+)/token")
    def exchange_token(self, request, org):
        expected = {"grant_type": ["refresh_token"], "refresh_token": [API_TOKEN]}
        if (org, parse_qs(request.body.decode())) != (self.org.name, expected):
            return Reply(400, {"error": "invalid_grant"})
        return Reply(200, {"access_token": self.open_session(), "token_type": "Bearer"})

    @route("GET", "/api/task/(?P<id>[^/]+)")
    def get_task(self, request, id):
        return self.xml(self.show.task(next(task for task in self.tasks if task.id == id)))
