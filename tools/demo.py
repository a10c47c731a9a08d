"""Starts a daemon on a scratch store and deploys examples/web-stack through its REST API.

On a terminal the stack stays up until Ctrl-C; otherwise it is uninstalled at once. TUTTI names the
program; by default it is build/bin/tutti.
"""

import base64
import contextlib
import io
import json
import os
import secrets
import shlex
import signal
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

ROOT = Path(__file__).resolve().parent.parent
TUTTI = Path(os.environ.get("TUTTI", ROOT / "build/bin/tutti")).resolve()
NAME = "web-stack"
ENDED = ("terminated", "failed", "cancelled")
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

direct = build_opener(ProxyHandler({}))


class DemoError(Exception):
    pass


def say(text: str) -> None:
    with contextlib.suppress(OSError):  # A closed terminal must not stop the clean-up.
        print(text, flush=True)


class Api:
    def __init__(self, url: str, password: str) -> None:
        self.url = url
        self.password = password
        self.invitation = f"The dashboard is at {url}/ : log in as admin, password {password}"

    def call(self, method: str, path: str, body: Any = None) -> Any:
        if method != "GET":
            say(f"\n> {method} /api/v3.1{path}")
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        login = base64.b64encode(f"admin:{self.password}".encode()).decode()
        headers = {
            "Authorization": f"Basic {login}",
            "Content-Type": "application/json",
            "Tenant": "default_tenant",
        }
        request = Request(f"{self.url}/api/v3.1{path}", data, headers, method=method)
        try:
            with direct.open(request, timeout=120) as reply:
                return json.loads(reply.read() or "null")
        except HTTPError as refusal:
            raise DemoError(json.load(refusal)["message"]) from None


@contextlib.contextmanager
def daemon() -> Iterator[Api]:
    password = secrets.token_hex(8)
    with (
        tempfile.TemporaryDirectory(prefix="tutti-demo-") as data,
        subprocess.Popen(
            [str(TUTTI), "serve", "--listen", "127.0.0.1:0", "--data-dir", data],
            env={**os.environ, "TUTTI_ADMIN_PASSWORD": password},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,  # Ctrl-C is for us: we need the daemon to uninstall.
        ) as process,
    ):
        try:
            assert process.stdout
            announcement = process.stdout.readline()
            if not announcement:
                raise DemoError("the daemon did not start")
            say(f"> tutti serve\n  {announcement.strip()}")
            api = Api(announcement.split()[-1], password)
            say(f"  {api.invitation}")
            yield api
        finally:
            process.terminate()


def archive_of(folder: Path) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.add(folder, arcname=folder.name)
    return buffer.getvalue()


def show(event: Any) -> None:
    kind = event.get("event_type")
    if kind in ("task_started", "workflow_node_event"):
        return
    subject = event["node_instance_id"]
    if event["target_id"]:
        subject = f"{event['source_id']} -> {event['target_id']}"
    operation = (event["operation"] or "").rpartition(".")[2]
    message = "done" if kind == "task_succeeded" else event["message"]
    say(f"  {subject} {operation}: {message}" if subject else f"  {message}")


def follow(api: Api, execution: Any) -> Any:
    seen = 0
    while True:
        execution = api.call("GET", f"/executions/{execution['id']}?_wait=0.1")
        events = api.call("GET", f"/events?execution_id={execution['id']}&_offset={seen}")["items"]
        seen += len(events)
        for event in events:
            show(event)
        if execution["status"] in ENDED:
            return execution


def run_workflow(api: Api, workflow: str) -> None:
    request = {"deployment_id": NAME, "workflow_id": workflow, "ignore_availability": True}
    execution = follow(api, api.call("POST", "/executions", request))
    if execution["status"] != "terminated":
        raise DemoError(f"{workflow} ended as {execution['status']}: {execution['error']}")


def visit(api: Api) -> None:
    outputs = api.call("GET", f"/deployments/{NAME}/outputs")["outputs"]
    say(f"\n> GET /api/v3.1/deployments/{NAME}/outputs")
    for name, value in outputs.items():
        say(f"  {name}: {value if isinstance(value, str) else json.dumps(value)}")
    say(f"\n> GET {outputs['url']}, twice")
    for _ in range(2):
        with direct.open(outputs["url"], timeout=60) as page:
            say(f"  {page.read().decode().strip()}")


def stay_up(api: Api) -> None:
    tutti = shlex.quote(str(TUTTI))
    with contextlib.suppress(KeyboardInterrupt):
        say(
            f"\nThe stack is up.\n{api.invitation}\nOr, in another terminal, try:\n"
            f"  export TUTTI_URL={api.url} TUTTI_USERNAME=admin TUTTI_PASSWORD={api.password}\n"
            f"  {tutti} status -d {NAME}\n"
            f"  {tutti} run scale -d {NAME} -p scalable_entity_name=web -p delta=3\n"
            "Press Ctrl-C to uninstall it."
        )
        while True:
            signal.pause()


def take_down(api: Api) -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    if not api.call("GET", f"/deployments?id={NAME}")["items"]:
        return  # It was uninstalled from the other terminal.
    for execution in api.call("GET", f"/executions?deployment_id={NAME}")["items"]:
        if execution["status"] not in ENDED:
            api.call("POST", f"/executions/{execution['id']}", {"action": "kill"})
            api.call("GET", f"/executions/{execution['id']}?_wait=60")
    run_workflow(api, "uninstall")
    api.call("DELETE", f"/deployments/{NAME}")


def demonstrate(api: Api) -> None:
    api.call("PUT", f"/blueprints/{NAME}", archive_of(ROOT / "examples" / NAME))
    api.call("PUT", f"/deployments/{NAME}", {"blueprint_id": NAME})
    try:
        run_workflow(api, "install")
        visit(api)
        if sys.stdin.isatty() and sys.stdout.isatty():
            stay_up(api)
    finally:
        take_down(api)


def main() -> int:
    for number in STOP_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    try:
        with daemon() as api:
            demonstrate(api)
    except (DemoError, OSError, KeyboardInterrupt) as error:
        print(f"error: {str(error) or 'interrupted'}", file=sys.stderr)
        return 1
    say("\nThe stack is uninstalled, and the daemon has stopped.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
