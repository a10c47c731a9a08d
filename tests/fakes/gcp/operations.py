"""Compute Engine's operations: slow, remembered by request id, and able to fail when done."""

import re
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass

from fakes.gcp.common import LINKS, PROJECT, require
from fakes.server import Reply, route

BASE = f"/compute/v1/projects/{PROJECT}"
SCOPE = BASE + r"/(?P<scope>global|zones/[^/]+|regions/[^/]+)"


@dataclass
class Running:
    operation: dict
    started: float
    finish: Callable
    undo: Callable


class Operations:
    def __init__(self):
        super().__init__()
        self.operation_time = 0.02  # It also holds for those that are under way.
        self.remembers_requests = True
        self.operations = {}
        self.running = {}  # By the path of the resource, which is not ready meanwhile.
        self._failures = []

    def fail_operation(self, pattern, code, message, status):
        """The next operation whose "TYPE PATH" matches ends in this error."""
        self._failures.append((pattern, {"code": code, "message": message}, status))

    def begin(self, request, path, kind, finish=lambda: None, undo=lambda: None):
        scope = path.rsplit("/", 2)[0]
        name = f"operation-{len(self.operations)}"
        operation = {
            "kind": "compute#operation",
            "name": name,
            "operationType": kind,
            "status": "PENDING",
            "targetLink": LINKS + path,
            "selfLink": f"{LINKS}{scope}/operations/{name}",
            "clientOperationId": request.query["requestId"],
        } | self.place(scope)
        self.operations[name] = operation
        self.running[path] = Running(operation, time.monotonic(), finish, undo)
        return Reply(200, operation)

    def repeated(self, request):
        """The operation that an earlier request with the same id began."""
        if "requestId" in request.query and self.remembers_requests:
            assert uuid.UUID(request.query["requestId"]).int != 0
            for operation in self.operations.values():
                if operation["clientOperationId"] == request.query["requestId"]:
                    return Reply(200, operation)
        return None

    def settle(self):
        for path, each in list(self.running.items()):
            each.operation["status"] = "RUNNING"
            if time.monotonic() < each.started + self.operation_time:
                continue
            del self.running[path]
            each.operation["status"] = "DONE"
            subject = f"{each.operation['operationType']} {path}"
            failure = next((f for f in self._failures if re.search(f[0], subject)), None)
            if failure:
                self._failures.remove(failure)
                _, error, status = failure
                each.operation |= {"error": {"errors": [error]}, "httpErrorStatusCode": status}
                each.undo()
            else:
                each.finish()

    @staticmethod
    def place(scope):
        return {} if scope == "global" else {scope.partition("s/")[0]: LINKS + scope}

    @route("GET", SCOPE + "/operations/(?P<name>[^/]+)")
    def get_operation(self, request, scope, name):
        link = f"{LINKS}{scope}/operations/{name}"
        operation = self.operations.get(name, {})
        require(operation.get("selfLink") == link, f"'{link}' was not found", 404, "notFound")
        return Reply(200, operation)
