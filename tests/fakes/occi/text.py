"""The text rendering: read strictly, and written as each server does."""

import json
import re
from dataclasses import dataclass, field

INFRASTRUCTURE = "http://schemas.ogf.org/occi/infrastructure"
USER_DATA = "http://schemas.openstack.org/compute/instance#user_data"
POOLS = "http://schemas.openstack.org/network"
ZONES = "http://fedcloud.egi.eu/occi/infrastructure"


@dataclass
class Entity:
    kind: str
    id: str
    state: str | None = None
    attributes: dict = field(default_factory=dict)
    mixins: list = field(default_factory=list)
    source: "Entity | None" = None  # A link's ends.
    target: "Entity | None" = None
    becomes: str | None = None  # The state that is under way, which may be "gone",
    since: float = 0  # and when that began.

    @property
    def title(self):
        return self.attributes.get("occi.core.title")


def read_request(request):
    """Its categories' ids by class, and its attributes."""
    assert request.headers.get_content_type() == "text/plain"
    categories, attributes = {"kind": [], "mixin": [], "action": []}, {}
    for line in request.body.decode().splitlines():
        if match := re.fullmatch(r'Category: ([\w.-]+);scheme="([^"]+#)";class="(\w+)"', line):
            categories[match[3]].append(match[2] + match[1])
        else:
            match = re.fullmatch(r'X-OCCI-Attribute: ([a-z][\w.]+)=(?:"([^"\\]*)"|([\d.]+))', line)
            assert match, f"cannot read {line!r}"
            attributes[match[1]] = json.loads(match[3]) if match[3] else match[2]
    return categories, attributes


def pairs(fields):
    return [f'{k}="{v}"' if isinstance(v, str) else f"{k}={v}" for k, v in fields.items() if v]


def category(dialect, identifier, kind, **fields):
    scheme, _, term = identifier.partition("#")
    parts = [term, *pairs({"scheme": scheme + "#", "class": kind} | fields)]
    return "Category", (";" if dialect.name == "rocci" else "; ").join(parts)


def link(dialect, uri, fields, attributes=None):
    joint = ";" if dialect.name == "rocci" else "; "
    parts = [f"<{uri}>", *pairs(fields), dialect.separator.join(pairs(attributes or {}))]
    return "Link", joint.join(filter(None, parts))
