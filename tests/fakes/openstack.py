"""As much of OpenStack as the lab of tests/openstack cannot show: Keystone v2, TLS, several
regions, revoked tokens, Glance's web-download, and a guest that publishes its password."""

import uuid

from fakes.server import FakeServer, Reply, route

REGIONS = ("North", "South")
TIMES = {"issued_at": "2020-01-01T00:00:00.000000Z"}
EXPIRY = "2020-01-01T01:00:00.000000Z"


class OpenStack(FakeServer):
    """It takes any credentials: tests read in `logins` what was sent."""

    def __init__(self, tls=None, keystone="v3"):
        super().__init__(tls)
        self.keystone = keystone
        self.logins = []
        self.tokens = set()
        self.objects = {"networks": {}, "servers": {}, "os-keypairs": {}}
        self.image = None
        self.import_result = {"status": "active"}
        self.sealed_password = ""
        self.server_status = "ACTIVE"

    def error(self, status, message):
        return Reply(status, {"error": {"code": status, "message": message}})

    def handle(self, request):
        is_login = request.path.endswith("/tokens")
        if not is_login and request.headers["X-Auth-Token"] not in self.tokens:
            return self.error(401, "The request you have made requires authentication.")
        return super().handle(request)

    def _log_in(self, request):
        self.logins.append(request.json()["auth"])
        token = f"token-{uuid.uuid4().hex}"
        self.tokens.add(token)
        return token

    def _url(self, kind, region, interface):
        return f"{self.url}/{region}/{interface}/{kind}" + ("/v2.1" if kind == "compute" else "/")

    @route("POST", "/v3/auth/tokens")
    def log_in_v3(self, request):
        if self.keystone != "v3":
            return self.error(404, "no such version")
        catalog = [
            {
                "type": kind,
                "endpoints": [
                    {"region": region, "interface": side, "url": self._url(kind, region, side)}
                    for region in REGIONS
                    for side in ("internal", "public")
                ],
            }
            for kind in ("compute", "network", "image")
        ]
        token = TIMES | {"expires_at": EXPIRY, "project": {"id": "p"}, "catalog": catalog}
        return Reply(201, {"token": token}, {"X-Subject-Token": self._log_in(request)})

    @route("POST", r"/v2\.0/tokens")
    def log_in_v2(self, request):
        if self.keystone != "v2":
            return self.error(404, "no such version")
        endpoints = [{"region": r, "publicURL": self._url("network", r, "public")} for r in REGIONS]
        token = TIMES | {"id": self._log_in(request), "expires": EXPIRY, "tenant": {"id": "p"}}
        catalog = [{"type": "network", "endpoints": endpoints}]
        return Reply(200, {"access": {"token": token, "serviceCatalog": catalog}})

    @route("POST", r".*/v2\.[01]/(?P<kind>networks|servers|os-keypairs)")
    def create(self, request, kind):
        key = kind.removeprefix("os-").removesuffix("s")
        fields = request.json()[key]
        name = fields["name"] if key == "keypair" else str(uuid.uuid4())
        self.objects[kind][name] = {key: fields | {"id": name}}
        return Reply(201, self.objects[kind][name])

    @route("GET", r".*/v2\.1/os-keypairs")
    def list_keypairs(self, request):
        return Reply(200, {"keypairs": list(self.objects["os-keypairs"].values())})

    @route("GET", r".*/v2\.1/flavors/(?P<name>\d+)")
    def get_flavor(self, request, name):
        return Reply(200, {"flavor": {"id": name}})

    @route("GET", r".*/v2\.1/servers/[^/]+/os-server-password")
    def get_password(self, request):
        return Reply(200, {"password": self.sealed_password})

    @route("GET|DELETE", r".*/v2\.[01]/(?P<kind>networks|servers|os-keypairs)/(?P<name>[^/]+)")
    def get_or_delete(self, request, kind, name):
        if name not in self.objects[kind]:
            return self.error(404, f"{name} could not be found")
        if request.method == "DELETE":
            del self.objects[kind][name]
            return Reply(204)
        found = self.objects[kind][name]
        if kind == "servers":
            addresses = {"net": [{"addr": "192.0.2.7"}]}
            found["server"] |= {"status": self.server_status, "addresses": addresses}
        return Reply(200, found)

    @route("POST", ".*/v2/images")
    def create_image(self, request):
        self.image = request.json() | {"status": "queued"}
        return Reply(201, self.image)

    @route("GET", ".*/v2/images/[^/]+")
    def get_image(self, request):
        return Reply(200, self.image)

    @route("GET", ".*/v2/info/import")
    def get_import_methods(self, request):
        return Reply(200, {"import-methods": {"value": ["glance-direct", "web-download"]}})

    @route("POST", ".*/v2/images/[^/]+/import")
    def import_image(self, request):
        self.image |= self.import_result
        return Reply(202)
