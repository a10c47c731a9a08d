"""Holds requests and replies against Google's discovery documents, which are reference data."""

import functools
import json
import re
from pathlib import Path
from urllib.parse import unquote

TYPES = {
    "string": str,
    "integer": int,
    "number": (int, float),
    "boolean": bool,
    "array": list,
    "object": dict,
    "any": object,
}


def methods_of(owner):
    yield from owner.get("methods", {}).values()
    for resource in owner.get("resources", {}).values():
        yield from methods_of(resource)


class Discovery:
    @staticmethod
    @functools.cache
    def of(reference):
        return Discovery(Path(reference) / "specs/gcp/discovery")

    def __init__(self, folder):
        self._methods = []
        for file in sorted(folder.glob("*.json")):
            document = json.loads(file.read_text())
            for method in methods_of(document):
                paths = [document["basePath"] + method["path"]]
                if "mediaUpload" in method:
                    paths.append(method["mediaUpload"]["protocols"]["simple"]["path"])
                for path in paths:
                    pattern = re.sub(r"\{\+?(\w+)\}", r"(?P<\1>[^/]+)", path)
                    self._methods.append((re.compile(pattern), method, document))

    def check(self, request, reply):
        # The chunks of an upload belong to the method that began it.
        is_chunk = request.method == "PUT" and "upload_id" in request.query
        method, document, in_path = self._find("POST" if is_chunk else request.method, request.path)
        schemas = document["schemas"]
        if not is_chunk:
            check_parameters(document["parameters"] | method["parameters"], in_path, request.query)
            if request.body:
                assert "request" in method, f"{method['id']} takes no body"
                assert request.headers.get_content_type() == "application/json"
                check_value(request.json(), method["request"], schemas, "request", method["id"])
        if reply.status == 200 and reply.body:
            check_value(reply.body, method["response"], schemas, "reply")

    def _find(self, verb, path):
        for pattern, method, document in self._methods:
            if method["httpMethod"] == verb and (match := pattern.fullmatch(path)):
                return method, document, {k: unquote(v) for k, v in match.groupdict().items()}
        raise AssertionError(f"Google has no method {verb} {path}")


def check_parameters(declared, in_path, query):
    for name, value in (in_path | query).items():
        assert name in declared, f"unknown parameter {name}"
        assert declared[name]["location"] == ("path" if name in in_path else "query")
        assert re.fullmatch(declared[name].get("pattern", ".*"), value), f"bad {name}: {value}"
    for name, parameter in declared.items():
        assert not parameter.get("required") or name in in_path | query, f"{name} is required"


def check_value(value, schema, schemas, where, method=None):
    """With the id of a `method`, the value is part of a request to it."""
    schema = schemas[schema["$ref"]] if "$ref" in schema else schema
    kind = schema["type"]
    assert isinstance(value, TYPES[kind]), f"{where} must be {kind}: {value!r}"
    assert kind in ("boolean", "any") or not isinstance(value, bool), f"{where} must be {kind}"
    assert value in schema.get("enum", [value]), f"{where} cannot be {value!r}"
    if kind == "string":
        pattern = r"-?\d+" if "int64" in schema.get("format", "") else schema.get("pattern", ".*")
        assert re.fullmatch(pattern, value, re.DOTALL), f"{where} does not fit {pattern}: {value}"
    if kind == "array":
        for item in value:
            check_value(item, schema["items"], schemas, f"{where}[]", method)
    if kind == "object":
        fields = schema.get("properties", {})
        for name, item in value.items():
            field = fields.get(name, schema.get("additionalProperties"))
            assert field, f"{where} has no field {name}"
            is_output = "output only" in field.get("description", "")[:20].lower()
            assert not (method and is_output), f"{where}.{name} is for replies only"
            check_value(item, field, schemas, f"{where}.{name}", method)
        for name, field in fields.items():
            is_required = method in field.get("annotations", {}).get("required", [])
            assert name in value or not is_required, f"{where}.{name} is required"
