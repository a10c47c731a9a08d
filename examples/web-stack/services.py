"""The stack's three services: services.py data|web|proxy PORT.

Each runs in a folder of its own. It writes its address to `url`, and reads those of the services
that it uses from `peers/` at every request, so they can come and go while it runs.
"""

import itertools
import sys
import time
from functools import cache
from http.client import HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

role, port = sys.argv[1], int(sys.argv[2])
turns = itertools.count()
visits = itertools.count(1)
direct = build_opener(ProxyHandler({}))


def ask_a_peer() -> str:
    """Take the peers in turn, and pass over one that is down."""
    peers = sorted(Path("peers").iterdir())
    first = next(turns) % max(len(peers), 1)
    for peer in peers[first:] + peers[:first]:
        try:
            with direct.open(peer.read_text(), timeout=10) as reply:
                return str(reply.read().decode())
        except (OSError, HTTPException):
            continue
    raise ConnectionError("no peer answers")


def page() -> str:
    if role == "data":
        return str(next(visits))
    if role == "web":
        greeting = Path("greeting").read_text()
        return f"{greeting}! This is {Path.cwd().name}, and you are visitor {ask_a_peer()}.\n"
    return ask_a_peer()


@cache
def ready_at() -> float:
    """Like many a database, the data service is not ready the first time that it is asked."""
    return time.monotonic() + (0.5 if role == "data" else 0)


def health() -> str:
    if ready_at() > time.monotonic():
        raise ConnectionError("warming up")
    return "ok\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        try:
            status, text = 200, health() if self.path == "/health" else page()
        except ConnectionError as error:
            status, text = 503, f"{error}\n"
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
Path("url.new").write_text(f"http://127.0.0.1:{server.server_port}/")
Path("url.new").rename("url")
server.serve_forever()
