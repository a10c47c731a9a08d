"""OpenStack through plain HTTP, to prepare what tests need and to read back what Tutti did."""

import http.client
import json
import ssl
from urllib.parse import urlencode, urlsplit

from support.waiting import PATIENCE, wait_for

# Catalogue types, and the version that their addresses lack.
SERVICES = {
    "nova": (["compute"], ""),
    "neutron": (["network"], "/v2.0"),
    "cinder": (["volumev3", "block-storage"], ""),
    "glance": (["image"], "/v2"),
    "keystone": (["identity"], "/v3"),
}

# What a project can own: where it is listed, and the reply's key.
OWNED = {
    "servers": ("nova", "/servers/detail", "servers"),
    "keypairs": ("nova", "/os-keypairs", "keypairs"),
    "server_groups": ("nova", "/os-server-groups", "server_groups"),
    "networks": ("neutron", "/networks", "networks"),
    "subnets": ("neutron", "/subnets", "subnets"),
    "ports": ("neutron", "/ports", "ports"),
    "routers": ("neutron", "/routers", "routers"),
    "floatingips": ("neutron", "/floatingips", "floatingips"),
    "security_groups": ("neutron", "/security-groups", "security_groups"),
    "rbac_policies": ("neutron", "/rbac-policies", "rbac_policies"),
    "volumes": ("cinder", "/volumes/detail", "volumes"),
    "snapshots": ("cinder", "/snapshots/detail", "snapshots"),
    "backups": ("cinder", "/backups/detail", "backups"),
    "images": ("glance", "/images?limit=1000", "images"),
}


class Service:
    """Replies that have one key come unwrapped: {"network": {...}} as its inside."""

    def __init__(self, url, token, ca_file):
        self.url = url
        self._token = token
        self._ca_file = ca_file

    def request(self, method, path, body=None, **query):
        """The status, headers and body of any reply."""
        parts = urlsplit(self.url)
        if parts.scheme == "https":
            trust = ssl.create_default_context(cafile=self._ca_file)
            connection = http.client.HTTPSConnection(parts.netloc, timeout=PATIENCE, context=trust)
        else:
            connection = http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)
        headers = {"Accept": "application/json"}
        if self._token:
            headers["X-Auth-Token"] = self._token
        if isinstance(body, bytes):
            headers["Content-Type"] = "application/octet-stream"
        elif body is not None:
            headers["Content-Type"] = "application/json"
            body = json.dumps(body)
        try:
            target = parts.path + path + ("?" + urlencode(query, doseq=True) if query else "")
            connection.request(method, target, body, headers)
            reply = connection.getresponse()
            return reply.status, reply.headers, reply.read()
        finally:
            connection.close()

    def call(self, method, path, body=None, key=None, **query):
        status, _, content = self.request(method, path, body, **query)
        assert status < 300, f"{method} {path}: {status} {content[:1000]!r}"
        reply = json.loads(content) if content else {}
        keys = [key] if key else [name for name in reply if not name.endswith("links")]
        return reply[keys[0]] if len(keys) == 1 else reply

    def get(self, path, **query):
        return self.call("GET", path, **query)

    def post(self, path, **body):
        return self.call("POST", path, body)

    def put(self, path, **body):
        return self.call("PUT", path, body or None)

    def has(self, path):
        status = self.request("GET", path)[0]
        assert status in (200, 404), f"GET {path}: {status}"
        return status == 200

    def delete(self, path):
        """Returns once it is gone."""
        self.call("DELETE", path)
        wait_for(lambda: not self.has(path), f"{path} to go")


class Cloud:
    """One login. `config` has the keys of `openstack_config`."""

    def __init__(self, config):
        self.config = config
        root = config["auth_url"].rstrip("/").removesuffix("/v3")
        keystone = Service(root + "/v3", None, config.get("ca_cert"))
        status, headers, content = keystone.request("POST", "/auth/tokens", {"auth": self._auth()})
        assert status == 201, f"cannot log in: {status} {content[:1000]!r}"
        token = json.loads(content)["token"]
        self.project_id = token["project"]["id"]
        self.user_id = token["user"]["id"]
        self.is_admin = any(role["name"] == "admin" for role in token["roles"])
        self.urls = [point["url"] for entry in token["catalog"] for point in entry["endpoints"]]
        for name, (types, version) in SERVICES.items():
            url = next(
                point["url"].rstrip("/").removesuffix(version) + version
                for entry in token["catalog"]
                for point in entry["endpoints"]
                if entry["type"] in types
                and point["interface"] == "public"
                and config.get("region") in (None, point["region"])
            )
            setattr(self, name, Service(url, headers["X-Subject-Token"], config.get("ca_cert")))

    @classmethod
    def named_by(cls, environment):
        config = {k[3:].lower(): v for k, v in environment.items() if k.startswith("OS_") and v}
        for ours, theirs in (("region", "region_name"), ("ca_cert", "cacert")):
            if theirs in config:
                config[ours] = config[theirs]
        wanted = "auth_url username password project_id project_name tenant_name region ca_cert"
        wanted += " user_domain_name project_domain_name"
        return cls({key: config[key] for key in wanted.split() if key in config})

    def _auth(self):
        config = self.config
        user = {
            "name": config["username"],
            "password": config["password"],
            "domain": {"name": config.get("user_domain_name", "Default")},
        }
        project = {
            "name": config.get("project_name") or config.get("tenant_name"),
            "domain": {"name": config.get("project_domain_name", "Default")},
        }
        if "project_id" in config:
            project = {"id": config["project_id"]}
        return {
            "identity": {"methods": ["password"], "password": {"user": user}},
            "scope": {"project": project},
        }

    @property
    def is_on_loopback(self):
        return all(urlsplit(url).hostname == "127.0.0.1" for url in self.urls)

    def inventory(self):
        """All that this login can see, as (kind, id, name), but for what Neutron makes unasked."""
        found = set()
        for kind, (service, path, key) in OWNED.items():
            for item in getattr(self, service).get(path, key=key):
                item = item.get("keypair", item)
                if item.get("status") == "DELETED":  # Nova lists such a server for a moment.
                    continue
                is_unasked = item.get("device_owner", "").startswith("network:")
                if not is_unasked and (kind, item.get("name")) != ("security_groups", "default"):
                    found.add((kind, item.get("id", item.get("name")), item.get("name")))
        return found

    def server(self, server_id, status=None):
        """The server; with `status`, once it has come to rest there."""

        def at_rest():
            server = self.nova.get(f"/servers/{server_id}")
            state = server["status"], server["OS-EXT-STS:task_state"]
            return server if status is None or state == (status, None) else None

        return wait_for(at_rest, f"server {server_id} to be {status}")
