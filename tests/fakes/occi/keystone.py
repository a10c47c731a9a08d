"""As much of Keystone's versions 2 and 3 as the hand-off from an OCCI server uses."""

import datetime
import secrets

from fakes.occi.logins import PASSWORD, USER, is_user
from fakes.server import FakeServer, Refusal, Reply, route

PROJECTS = {"p1": "closed", "p2": "elsewhere", "p3": "science", "p4": "spare"}


class FakeKeystone(FakeServer):
    """It gives no token for the project "closed"."""

    def __init__(self, versions, tls=None):
        super().__init__(tls)
        self.versions = versions
        self.tokens = {}  # Each one's project, by name; None if it has no scope.

    def _require(self, condition):
        if not condition:
            raise Refusal(
                Reply(401, {"error": {"message": "The request requires authentication."}})
            )

    def _issue(self, project):
        self._require(project != "closed" and project in (None, *PROJECTS.values()))
        token = secrets.token_hex(16)
        self.tokens[token] = project
        expiry = datetime.datetime.now(datetime.timezone.utc) + datetime.timedelta(hours=1)
        return token, expiry.strftime("%Y-%m-%dT%H:%M:%S.%fZ")

    def _version(self, name):
        return {"id": name, "links": [{"rel": "self", "href": f"{self.url}/{name}/"}]}

    @route("GET", "/")
    def list_versions(self, request):
        return Reply(300, {"versions": {"values": [self._version(v) for v in self.versions]}})

    @route("GET", "/(?P<name>v2.0|v3)")
    def get_version(self, request, name):
        return Reply(200, {"version": self._version(name)})

    @route("GET", "/v2.0/(?P<key>tenants)")
    @route("GET", "/v3/auth/(?P<key>projects)")
    def list_projects(self, request, key):
        self._require(request.headers["X-Auth-Token"] in self.tokens)
        return Reply(200, {key: [{"id": id, "name": name} for id, name in PROJECTS.items()]})

    @route("POST", "/v2.0/tokens")
    def v2_token(self, request):
        auth = request.json()["auth"]
        by_password = auth.get("passwordCredentials") == {"username": USER, "password": PASSWORD}
        self._require(by_password or auth.get("voms") is True and is_user(request))
        token, expiry = self._issue(auth.get("tenantName"))
        return Reply(200, {"access": {"token": {"id": token, "expires": expiry}}})

    def _v3_reply(self, project):
        token, expiry = self._issue(project)
        return Reply(201, {"token": {"expires_at": expiry}}, {"X-Subject-Token": token})

    @route("POST", "/v3/OS-FEDERATION/identity_providers/egi.eu/protocols/mapped/auth")
    def federated_token(self, request):
        self._require(is_user(request))
        return self._v3_reply(None)

    @route("POST", "/v3/auth/tokens")
    def v3_token(self, request):
        auth = request.json()["auth"]
        (method,) = auth["identity"]["methods"]
        proof = auth["identity"][method]
        if method == "token":
            self._require(proof["id"] in self.tokens)
            return self._v3_reply(PROJECTS.get(auth["scope"]["project"]["id"], "closed"))
        self._require(
            proof["user"] == {"name": USER, "password": PASSWORD, "domain": {"id": "default"}}
        )
        return self._v3_reply(None)
