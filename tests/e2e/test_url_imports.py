"""Imports that are fetched. Every server here is on loopback."""

import http.server
import ssl
import threading

import pytest

LIBRARY = b"node_templates: {fetched: {type: cloudify.nodes.Root}}"


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = self.server.pages.get(self.path)
        self.send_response(404 if body is None else 200)
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.pages = {"/lib/main.yaml": b"imports: [nodes.yaml]", "/lib/nodes.yaml": LIBRARY}
        server.asked = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def importing(blueprint):
    return lambda url: blueprint(f"""
        tosca_definitions_version: cloudify_dsl_1_3
        imports: [cloudify/types/types.yaml, "{url}"]
        """)


def test_an_import_and_those_beside_it_are_fetched_once(tutti, site, importing):
    main = importing(site.url + "/lib/main.yaml")
    for _ in range(2):
        assert list(tutti.json("plan", main)["nodes"]) == ["fetched"]
    assert site.asked == ["/lib/main.yaml", "/lib/nodes.yaml"]


def test_a_failed_fetch_is_an_error_at_the_import(tutti, site, importing):
    errors = tutti("validate", importing(site.url + "/gone.yaml"), status=1).stderr
    assert "blueprint.yaml:2:" in errors and "the server answered 404" in errors


def test_offline_asks_no_server(tutti, site, importing):
    tutti("validate", importing(site.url + "/lib/main.yaml"), "--offline", status=1)
    assert site.asked == []


def test_the_daemon_does_not_fetch_from_loopback(daemon, site, importing):
    refusal = daemon.upload("shop", importing(site.url + "/lib/main.yaml"), expect=400)
    assert "it leads to 127.0.0.1" in refusal["message"]
    assert site.asked == []


def test_a_certificate_that_nobody_vouches_for_is_refused(tutti, site, importing):
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=127.0.0.1 -keyout key -out cert"
    tutti.spawn(command.split()).wait(0)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tutti.folder / "cert", tutti.folder / "key")
    accept = site.socket.accept
    site.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), None)

    main = importing(site.url.replace("http", "https") + "/lib/main.yaml")
    assert "self-signed" in tutti("validate", main, status=1).stderr
    assert site.asked == []
