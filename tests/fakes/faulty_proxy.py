"""An HTTP proxy on loopback that loses replies and answers with errors, at random or on order.

    with FaultyProxy([cloud_url], rate=0.1, seed=1) as proxy:
        run_something_against(proxy.url_of(cloud_url))
        assert proxy.injected["drop"]

Each origin gets a port of its own. Origins are rewritten in headers and bodies, both ways, so a
client that follows a catalogue or a link stays behind the proxy.
"""

import http.client
import json
import random
import re
import socket
import threading
import time
from collections import Counter
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

# What is done to a request:
#   "drop"         it takes effect, and the connection closes without a reply
#   "late"         the connection closes, and it takes effect `lateness` seconds afterwards
#   "500 after"    it takes effect, and the reply is a 500
#   "429", "500", "503", or any other status: that reply, and no effect
FAULTS = ("drop", "500 after", "429", "500", "503")

HOP_BY_HOP = {"connection", "keep-alive", "transfer-encoding", "content-length", "expect", "host"}


@dataclass
class Exchange:
    method: str
    path: str
    headers: dict
    body: bytes
    fault: str | None
    time: float
    status: int | None = None  # The origin's, if the request reached it.


def origin_of(url):
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


class FaultyProxy:
    """`rate` is the share of requests that meet one of `faults`. It may be changed at any time."""

    def __init__(self, urls, rate=0.0, seed=0, faults=FAULTS, retry_after=0, lateness=1.0):
        self.rate = rate
        self.faults = faults
        self.retry_after = retry_after
        self.lateness = lateness
        self.exchanges = []
        self._random = random.Random(seed)
        self._orders = []
        self._lock = threading.Lock()
        self._servers = {origin: self._listen(origin) for origin in set(map(origin_of, urls))}
        self._ours = {
            origin: f"http://127.0.0.1:{server.server_port}"
            for origin, server in self._servers.items()
        }
        self._theirs = {ours: origin for origin, ours in self._ours.items()}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        for server in self._servers.values():
            server.shutdown()
            server.server_close()

    def url_of(self, url):
        """`url`, by way of the proxy."""
        return _rewrite(url.encode(), self._ours).decode()

    def order(self, fault, method, path, times=1):
        """The next requests of this method, whose path has the regular expression, meet `fault`."""
        with self._lock:
            self._orders += [(fault, method, re.compile(path))] * times

    @property
    def injected(self):
        """How often each fault has happened."""
        return Counter(exchange.fault for exchange in self.exchanges if exchange.fault)

    def seen(self, method, path):
        """The exchanges of this method whose path has the regular expression."""
        return [e for e in self.exchanges if e.method == method and re.search(path, e.path)]

    def _listen(self, origin):
        assert urlsplit(origin).hostname in ("127.0.0.1", "localhost"), "faults are for loopback"
        server = _on_unused_port()
        server.proxy, server.origin = self, origin
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        return server

    def _begin(self, method, path, headers, body):
        with self._lock:
            ordered = [o for o in self._orders if o[1] == method and o[2].search(path)]
            if ordered:
                self._orders.remove(ordered[0])
                fault = ordered[0][0]
            elif self._random.random() < self.rate:
                fault = self._random.choice(self.faults)
            else:
                fault = None
            self.exchanges.append(Exchange(method, path, headers, body, fault, time.monotonic()))
            return self.exchanges[-1]

    def _forward(self, origin, exchange):
        """The origin's status, headers and body."""
        connection = http.client.HTTPConnection(urlsplit(origin).netloc, timeout=120)
        try:
            body = _rewrite(exchange.body, self._theirs)
            headers = dict(_passed_on(exchange.headers.items(), self._theirs))
            connection.request(exchange.method, exchange.path, body or None, headers)
            reply = connection.getresponse()
            content = _rewrite(reply.read(), self._ours)
            exchange.status = reply.status
            return reply.status, _passed_on(reply.getheaders(), self._ours), content
        finally:
            connection.close()

    def _error(self, status):
        headers = [("Content-Type", "application/json")]
        if status in (429, 503):
            headers.append(("Retry-After", str(self.retry_after)))
        body = {"error": {"code": status, "message": "injected by the proxy"}}
        return status, headers, json.dumps(body).encode()


def _rewrite(text, origins):
    pattern = "(?:" + "|".join(map(re.escape, origins)) + r")(?!\d)"
    return re.sub(pattern.encode(), lambda found: origins[found[0].decode()].encode(), text)


def _passed_on(headers, origins):
    return [
        (name, _rewrite(value.encode("latin-1"), origins).decode("latin-1"))
        for name, value in headers
        if name.lower() not in HOP_BY_HOP
    ]


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


_used_ports = set()


def _on_unused_port():
    """A daemon keeps a login's catalog by its URL, and an earlier proxy's leads to closed ports."""
    while True:
        server = _Server(("127.0.0.1", 0), _Handler)
        if server.server_port not in _used_ports:
            _used_ports.add(server.server_port)
            return server
        server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:
            pass  # Tests kill their clients.

    def log_message(self, *_):
        pass

    def relay(self):
        proxy, origin = self.server.proxy, self.server.origin
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            return self.hang_up()
        exchange = proxy._begin(self.command, self.path, dict(self.headers), body)
        fault = exchange.fault or ""
        if fault.isdigit():
            return self.answer(*proxy._error(int(fault)))
        if fault == "late":
            self.hang_up()
            time.sleep(proxy.lateness)
        reply = proxy._forward(origin, exchange)
        if fault == "drop":
            self.hang_up()
        elif fault != "late":
            self.answer(*(proxy._error(500) if fault else reply))

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = relay

    def hang_up(self):
        self.close_connection = True
        try:
            self.connection.shutdown(socket.SHUT_RDWR)
        except OSError:
            pass  # The client was quicker.

    def answer(self, status, headers, body):
        self.send_response_only(status)
        for name, value in headers:
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
