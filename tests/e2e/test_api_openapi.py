"""The OpenAPI document, held against the router and against real answers."""

import re
from pathlib import Path

import jsonschema
import pytest

AREAS = sorted((Path(__file__).parents[2] / "api" / "openapi").glob("*.yaml"))


@pytest.fixture
def document(daemon):
    return daemon.get("/openapi.json")


def operations(document):
    """The document has one for each of the router's routes, described or not."""
    return {
        f"{method.upper()} {path}": operation
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    }


def everything_in(value):
    yield value
    children = value.values() if isinstance(value, dict) else value if type(value) is list else []
    for child in children:
        yield from everything_in(child)


def as_json_schema(schema):
    """OpenAPI 3.0 says `nullable` where JSON Schema has a type for null."""
    if isinstance(schema, list):
        return [as_json_schema(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    plain = {key: as_json_schema(part) for key, part in schema.items()}
    return {"anyOf": [plain, {"type": "null"}]} if schema.get("nullable") is True else plain


def test_every_route_is_described(document):
    assert [route for route, one in operations(document).items() if "summary" not in one] == []


def test_every_description_has_a_route(document):
    text = "".join(area.read_text() for area in AREAS)
    described = re.findall(r"^    ([A-Z]+ /\S*):", text, re.MULTILINE)
    assert len(described) > 40
    assert sorted(set(described) - set(operations(document))) == []


def test_references_lead_somewhere_and_names_are_unique(document):
    references = {
        part["$ref"] for part in everything_in(document) if type(part) is dict and "$ref" in part
    }
    components = {
        f"#/components/{kind}/{name}"
        for kind, names in document["components"].items()
        for name in names
    }
    assert sorted(references - components) == []
    ids = [operation["operationId"] for operation in operations(document).values()]
    assert len(ids) == len(set(ids))


def test_answers_fit_their_schemas(daemon, document, shop):
    daemon.deploy("shop", shop.path, {"marks": str(shop.path.parents[1] / "marks")})
    execution = daemon.run("shop", "install")["id"]
    daemon.put("/secrets/shop", {"value": "x"})
    ids = {"executions": execution, "node-instances": daemon.items("/node-instances")[0]["id"]}
    checked = []
    for route, operation in operations(document).items():
        method, path = route.split()
        content = operation["responses"].get("200", {}).get("content", {})
        if method != "GET" or "application/json" not in content:
            continue
        target = re.sub(r"{\w+}", ids.get(path.split("/")[1], "shop"), path)
        reply = daemon.request("GET", target)
        assert reply.status < 500, route
        schema = content["application/json"]["schema"]
        if reply.status != 200:
            schema = {"$ref": "#/components/schemas/Error"}
        whole = as_json_schema({"allOf": [schema], "components": document["components"]})
        errors = jsonschema.Draft4Validator(whole).iter_errors(reply.json())
        assert [f"{route}: {list(error.path)}: {error.message}" for error in errors] == []
        checked += [route] * (reply.status == 200)
    assert {"GET /deployments/{id}", "GET /executions/{id}", "GET /events"} <= set(checked)
