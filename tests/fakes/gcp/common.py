"""Names, links and errors."""

from fakes.server import Refusal, Reply

PROJECT = "tutti-test"
ZONES = ["europe-west1-b", "europe-west1-c", "us-central1-a"]
ZONE = ZONES[0]
LINKS = f"https://www.googleapis.com/compute/v1/projects/{PROJECT}/"


def region_of(zone):
    return zone.rpartition("-")[0]


def path_of(link):
    """A full or partial link as the fake keys it: "global/networks/default"."""
    return link.rpartition(f"projects/{PROJECT}/")[2]


def error_reply(status, reason, message):
    errors = [{"domain": "global", "reason": reason, "message": message}]
    return Reply(status, {"error": {"code": status, "message": message, "errors": errors}})


def require(condition, message, status=400, reason="invalid"):
    if not condition:
        raise Refusal(error_reply(status, reason, message))
