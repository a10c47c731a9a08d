"""A client for the REST API."""

import base64
import http.client
import io
import json
import tarfile
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from support.waiting import PATIENCE, wait_for

ENDED = ("terminated", "failed", "cancelled")


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self):
        return json.loads(self.body) if self.body else None


def basic(user, password):
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


def pack(folder):
    """A tar.gz of `folder`, under one top folder."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.add(folder, arcname="blueprint")
    return buffer.getvalue()


class Api:
    """Paths are under /api/v3.1, and other keyword arguments are the query."""

    def __init__(self, url, password):
        self.url = url
        self.headers = {
            "Authorization": basic("admin", password),
            "Tenant": "default_tenant",
            "Content-Type": "application/json",
        }

    def request(self, method, path, body=None, headers=None, prefix="/api/v3.1", **query):
        """Any reply. A body that is not bytes goes as JSON; a header set to None is left out."""
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
        sent = {k: v for k, v in (self.headers | (headers or {})).items() if v is not None}
        target = prefix + path + ("?" + urlencode(query, doseq=True) if query else "")
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=PATIENCE)
        try:
            connection.request(method, target, body, sent)
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read())
        finally:
            connection.close()

    def call(self, method, path, body=None, expect=None, **query):
        """The JSON of a reply whose status is `expect`, or else any success."""
        reply = self.request(method, path, body, **query)
        wanted = range(200, 300) if expect is None else [expect]
        assert reply.status in wanted, f"{method} {path}: {reply.status} {reply.body[:2000]!r}"
        return reply.json()

    def get(self, path, **query):
        return self.call("GET", path, **query)

    def put(self, path, body=None, **query):
        return self.call("PUT", path, body, **query)

    def post(self, path, body=None, **query):
        return self.call("POST", path, body, **query)

    def patch(self, path, body=None, **query):
        return self.call("PATCH", path, body, **query)

    def delete(self, path, body=None, **query):
        return self.call("DELETE", path, body, **query)

    def items(self, path, **query):
        return self.get(path, _get_all_results=True, **query)["items"]

    def upload(self, name, main_file, expect=201):
        main_file = Path(main_file)
        return self.put(
            f"/blueprints/{name}",
            pack(main_file.parent),
            expect=expect,
            application_file_name=main_file.name,
        )

    def deploy(self, name, main_file, inputs=None):
        """Upload a blueprint and create a deployment, both called `name`."""
        self.upload(name, main_file)
        body = {"blueprint_id": name, "inputs": inputs or {}}
        return self.put(f"/deployments/{name}", body, expect=201)

    def execute(self, deployment, workflow, expect=201, **fields):
        body = {"deployment_id": deployment, "workflow_id": workflow, **fields}
        return self.post("/executions", body, expect=expect)

    def finished(self, execution, status="terminated"):
        """Wait for the end of an execution (or of its id); check how it ended unless None."""
        name = execution if isinstance(execution, str) else execution["id"]

        def ended():
            current = self.get(f"/executions/{name}", _wait=1)
            return current if current["status"] in ENDED else None

        final = wait_for(ended, f"execution {name} to end")
        assert status in (None, final["status"]), f"{final['status']}: {final['error']}"
        return final

    def run(self, deployment, workflow, status="terminated", **fields):
        return self.finished(self.execute(deployment, workflow, **fields), status)
