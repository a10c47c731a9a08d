"""A base for stateful fake HTTP and HTTPS servers on loopback.

    class Shop(FakeServer):
        @route("GET", r"/things/(?P<name>[^/]+)")
        def get_thing(self, request, name):
            return Reply(200, self.things[name])

    with Shop() as shop:
        shop.inject(LOST_REPLY, "POST", "/things")
"""

import json
import re
import socket
import ssl
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Reply:
    """A body that is neither text nor bytes goes as JSON. A header's value may be a list."""

    status: int = 200
    body: object = b""
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    method: str
    target: str  # As sent, with the query.
    headers: Message
    body: bytes
    certificate: dict | None = None  # The client's, as ssl.getpeercert() gives it.
    reply: Reply | None = None  # Set once it is answered, even if the answer is then lost.

    def __repr__(self):
        return f"{self.method} {self.target} -> {self.reply and self.reply.status}"

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query, keep_blank_values=True))

    def json(self):
        return json.loads(self.body) if self.body else None

    def matches(self, method, pattern):
        """Regular expressions: `method` must match whole, and `pattern` is sought in the path."""
        return bool(re.fullmatch(method, self.method) and re.search(pattern, self.path))


class Refusal(Exception):
    """Raised anywhere under a handler, to answer with `reply`."""

    def __init__(self, reply):
        self.reply = reply


@dataclass(frozen=True)
class Fault:
    status: int | None = None  # None closes the connection without a word.
    takes_effect: bool = False  # Whether the request is carried out all the same.
    headers: dict = field(default_factory=dict)
    body: object = None  # By default, what the server's error() makes.


LOST_REQUEST = Fault()
LOST_REPLY = Fault(takes_effect=True)
LATE_SERVER_ERROR = Fault(500, takes_effect=True)
UNAVAILABLE = Fault(503)


def rate_limit(seconds=1):
    return Fault(429, headers={"Retry-After": str(seconds)})


@dataclass
class Injection:
    fault: Fault
    method: str
    pattern: str
    left: float
    hits: int = 0


def route(method, pattern):
    """Marks a handler. Both are regular expressions that must match whole, and the first route
    written wins. Named groups arrive unquoted as keyword arguments."""

    def mark(handler):
        handler.routes = [*getattr(handler, "routes", []), (method, re.compile(pattern))]
        return handler

    return mark


class FakeServer:
    """Handlers run one at a time, under `lock`. Leaving `with` fails if `problems` has any."""

    def __init__(self, tls=None):
        """`tls` is a server's ssl.SSLContext."""
        self.lock = threading.RLock()
        self.log = []  # Every Request, in order of arrival.
        self.problems = []  # A handler's exceptions, and whatever else must fail the test.
        self.connections = 0
        self.latency = 0.0  # Seconds between a request's effect and its reply.
        self._injections = []
        self._routes = [
            (method, pattern, getattr(self, name))
            for owner in type(self).__mro__
            for name, member in vars(owner).items()
            for method, pattern in getattr(member, "routes", [])
        ]
        self._listener = _Listener(self, tls)
        self.port = self._listener.server_port
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._listener.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, kind, *_):
        self._listener.close()
        assert kind or not self.problems, "\n".join(self.problems)

    def inject(self, fault, method=".*", pattern="", times=1):
        """The next `times` matching requests meet `fault`. The result counts its `hits`."""
        with self.lock:
            self._injections.append(Injection(fault, method, pattern, times))
            return self._injections[-1]

    def requests(self, method=".*", pattern=""):
        with self.lock:
            return [request for request in self.log if request.matches(method, pattern)]

    def error(self, status, message):
        """An error as the imitated service words it."""
        return Reply(status, message)

    def handle(self, request):
        """Routes a request. Extend it for what all share, such as authentication."""
        for method, pattern, handler in self._routes:
            if re.fullmatch(method, request.method) and (match := pattern.fullmatch(request.path)):
                parts = {key: part and unquote(part) for key, part in match.groupdict().items()}
                return handler(request, **parts)
        return self.error(404, f"nothing answers {request.method} {request.path}")

    def check(self, request, reply):
        """Sees each exchange, to hold it against a schema. An exception becomes a problem."""

    def _exchange(self, request):
        """The reply to send, or None to hang up."""
        with self.lock:
            self.log.append(request)
            fault = self._fault_for(request)
            try:
                if not fault or fault.takes_effect:
                    request.reply = self._answer(request)
                if fault and fault.status:
                    error = self.error(fault.status, "an injected fault")
                    body = error.body if fault.body is None else fault.body
                    request.reply = Reply(fault.status, body, error.headers | fault.headers)
                if request.reply:
                    self.check(request, request.reply)
                # Now, since the body may be state that the next request changes.
                sent = request.reply and _encoded(request.reply)
            except Exception:
                self.problems.append(f"{request}\n{traceback.format_exc()}")
                sent = _encoded(self.error(400, f"the fake objects: {traceback.format_exc(0)}"))
        time.sleep(self.latency)
        return None if fault and not fault.status else sent

    def _answer(self, request):
        try:
            return self.handle(request)
        except Refusal as refusal:
            return refusal.reply

    def _fault_for(self, request):
        for injection in self._injections:
            if injection.left > 0 and request.matches(injection.method, injection.pattern):
                injection.left -= 1
                injection.hits += 1
                return injection.fault
        return None


def _encoded(reply):
    if isinstance(reply.body, bytes):
        return reply
    is_text = isinstance(reply.body, str)
    body = reply.body if is_text else json.dumps(reply.body)
    kind = "text/plain" if is_text else "application/json"
    return Reply(reply.status, body.encode(), {"Content-Type": kind} | reply.headers)


class _Listener(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, fake, tls):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.fake = fake
        self._tls = tls
        self._open = set()

    def server_bind(self):
        # The inherited one asks DNS for the host's name.
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    def finish_request(self, connection, address):
        # Clients are killed and handshakes refused on purpose.
        with suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            if self._tls:
                connection = self._tls.wrap_socket(connection, server_side=True)
            with self.fake.lock:
                self.fake.connections += 1
                self._open.add(connection)
            try:
                super().finish_request(connection, address)
            finally:
                with self.fake.lock:
                    self._open.discard(connection)
                connection.close()

    def close(self):
        self.shutdown()
        self.server_close()
        with self.fake.lock:
            for connection in self._open:
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)


class _Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def _read_body(self):
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self._read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(self.rfile.readline().strip() or b"1", 16):
            body += self._read(size + 2)[:-2]
        self._read(2)
        return body

    def _read(self, size):
        data = self.rfile.read(size)
        if len(data) < size:
            raise ConnectionError("the client left in the middle of a request")
        return data

    def _serve(self):
        is_tls = isinstance(self.connection, ssl.SSLSocket)
        certificate = self.connection.getpeercert() if is_tls else None
        request = Request(self.command, self.path, self.headers, self._read_body(), certificate)
        reply = self.server.fake._exchange(request)
        if reply is None:
            self.close_connection = True
            return
        self.send_response_only(reply.status)
        for name, values in reply.headers.items():
            for value in values if isinstance(values, list) else [values]:
                self.send_header(name, value)
        self.send_header("Content-Length", len(reply.body))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(reply.body)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = _serve
