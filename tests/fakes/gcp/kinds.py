"""What Compute Engine checks and fills in when each kind of resource is inserted."""

import ipaddress
import re

from fakes.gcp.common import LINKS, path_of, region_of, require

NAME = "[a-z]([-a-z0-9]{0,61}[a-z0-9])?"


def network(cloud, scope, body):
    is_legacy = "autoCreateSubnetworks" not in body or "IPv4Range" in body
    require(not is_legacy, "Creation of legacy mode networks is deprecated.")


def firewall(cloud, scope, body):
    body["network"] = cloud.link(body.get("network", "global/networks/default"), "networks")
    require(body.get("allowed") or body.get("denied"), "A firewall must allow or deny something.")
    for rule in body.get("allowed", []):
        has_ports = rule["IPProtocol"] in ("tcp", "udp", "sctp")
        require(has_ports or "ports" not in rule, "Ports may only be given for TCP, UDP and SCTP.")
        assert all(re.fullmatch(r"\d+(-\d+)?", port) for port in rule.get("ports", []))
    for source in body.get("sourceRanges", []):
        ipaddress.ip_network(source, strict=False)
    check_tags(body.get("sourceTags", []) + body.get("targetTags", []))
    if body.get("direction") != "EGRESS" and not any(key.startswith("source") for key in body):
        body["sourceRanges"] = ["0.0.0.0/0"]


def address(cloud, scope, body):
    body |= {"address": cloud.new_address("203.0.113"), "status": "RESERVED"}


def disk(cloud, scope, body):
    if "sourceImage" in body:
        body["sourceImage"] = image_link(cloud, body["sourceImage"])
    body |= {"sizeGb": str(body.get("sizeGb", 10)), "status": "READY"}
    body["type"] = f"{LINKS}{scope}/diskTypes/pd-standard"


def image(cloud, scope, body):
    source = body["rawDisk"]["source"]
    bucket, _, name = source.removeprefix("https://storage.googleapis.com/").partition("/")
    require(name in cloud.buckets.get(bucket, {}), f"'{source}' was not found", 404, "notFound")
    body["status"] = "READY"


def instance(cloud, scope, body):
    require(body["machineType"].startswith(f"{scope}/machineTypes/"), "Invalid machine type URL.")
    body |= {"machineType": LINKS + body["machineType"], "status": "RUNNING"}
    check_tags(body.setdefault("tags", {}).get("items", []))
    body["tags"]["fingerprint"] = cloud.new_fingerprint()
    keys = [item["key"] for item in body.get("metadata", {}).get("items", [])]
    require(len(keys) == len(set(keys)), "Metadata has a duplicate key.")
    for number, card in enumerate(body["networkInterfaces"]):
        card["network"] = cloud.link(card["network"], "networks")
        card |= {"name": f"nic{number}", "networkIP": cloud.new_address("192.0.2")}
        for config in card.get("accessConfigs", []):
            access_config(cloud, scope, config)
    require(body["disks"] and body["disks"][0].get("boot"), "The first disk must be a boot disk.")
    for attached in body["disks"]:
        if made := attached.pop("initializeParams", None):
            attached["source"] = f"{scope}/disks/{body['name']}"
            own = {"name": body["name"], "sourceImage": made["sourceImage"]}
            disk(cloud, scope, own)
            cloud.store(attached["source"], own)
        attached_disk(cloud, scope, attached)


def attached_disk(cloud, scope, body):
    body["source"] = cloud.link(body["source"], "disks")
    require(path_of(body["source"]).startswith(scope), "The disk is in another zone.")
    cloud.require_unused(path_of(body["source"]))
    body |= {"type": "PERSISTENT", "deviceName": body.get("deviceName", "persistent-disk-0")}


def access_config(cloud, scope, body):
    if "natIP" in body:
        reserved = cloud.all("addresses", f"regions/{region_of(scope.removeprefix('zones/'))}")
        require(
            body["natIP"] in [each["address"] for each in reserved],
            f"The external IP address '{body['natIP']}' was not found in the instance's region.",
        )
    body.setdefault("natIP", cloud.new_address("198.51.100"))


def backend_service(cloud, scope, body):
    kinds = "httpHealthChecks|httpsHealthChecks"
    body["healthChecks"] = [cloud.link(check, kinds) for check in body.get("healthChecks", [])]
    groups = [backend["group"] for backend in body.get("backends", [])]
    require(len(groups) == len(set(groups)), "Duplicate instance groups in backends.")
    for group in groups:
        require(group == cloud.link(group, "instanceGroups"), "A group needs its whole URL.")
    if not groups:
        body.pop("backends", None)
    for key, value in {
        "port": 80,
        "portName": "http",
        "protocol": "HTTP",
        "timeoutSec": 30,
    }.items():
        body.setdefault(key, value)
    body["fingerprint"] = cloud.new_fingerprint()


def url_map(cloud, scope, body):
    body["defaultService"] = cloud.link(body["defaultService"], "backendServices")


def ssl_certificate(cloud, scope, body):
    require("BEGIN CERTIFICATE" in body["certificate"], "The SSL certificate could not be parsed.")
    require("PRIVATE KEY" in body.pop("privateKey"), "The SSL key could not be parsed.")


def http_proxy(cloud, scope, body):
    body["urlMap"] = cloud.link(body["urlMap"], "urlMaps")


def https_proxy(cloud, scope, body):
    http_proxy(cloud, scope, body)
    require(body.get("sslCertificates"), "At least one SSL certificate must be given.")
    body["sslCertificates"] = [cloud.link(c, "sslCertificates") for c in body["sslCertificates"]]


def forwarding_rule(cloud, scope, body):
    body["target"] = cloud.link(body["target"], "targetHttpProxies|targetHttpsProxies")
    if "IPAddress" in body:
        reserved = [each["address"] for each in cloud.all("addresses", "global")]
        require(body["IPAddress"] in reserved, "The IP address is not a reserved global one.")
    body.setdefault("IPAddress", cloud.new_address("198.51.100"))
    ports = body["portRange"].split("-")
    body |= {"portRange": f"{ports[0]}-{ports[-1]}", "IPProtocol": "TCP"}


def as_given(cloud, scope, body):
    pass


def check_tags(tags):
    for tag in tags:
        require(re.fullmatch(NAME, tag) and tags.count(tag) <= 2, f"Invalid tag '{tag}'.")


def image_link(cloud, link):
    """Images of other projects are taken on trust."""
    is_foreign = re.search(r"projects/[^/]+/global/images/.", path_of(link))
    return link if is_foreign else cloud.link(link, "images")


# Collection: its scopes, the `kind` of its members, and what inserting one does.
KINDS = {
    "addresses": ("global regions", "address", address),
    "backendServices": ("global", "backendService", backend_service),
    "disks": ("zones", "disk", disk),
    "firewalls": ("global", "firewall", firewall),
    "forwardingRules": ("global", "forwardingRule", forwarding_rule),
    "httpHealthChecks": ("global", "httpHealthCheck", as_given),
    "httpsHealthChecks": ("global", "httpsHealthCheck", as_given),
    "images": ("global", "image", image),
    "instanceGroups": ("zones", "instanceGroup", as_given),
    "instances": ("zones", "instance", instance),
    "networks": ("global", "network", network),
    "sslCertificates": ("global", "sslCertificate", ssl_certificate),
    "targetHttpProxies": ("global", "targetHttpProxy", http_proxy),
    "targetHttpsProxies": ("global", "targetHttpsProxy", https_proxy),
    "urlMaps": ("global", "urlMap", url_map),
}
