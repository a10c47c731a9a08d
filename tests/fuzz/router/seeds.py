"""usage: seeds.py CORPUS DICTIONARY

Writes a first request for each route that the API's description has, and the words that it uses.
"""

import json
import re
import sys
from pathlib import Path
from urllib.parse import urlencode

import yaml

AREAS = sorted((Path(__file__).resolve().parents[3] / "api/openapi").glob("*.yaml"))

BY_TYPE = {
    "integer": 1,
    "number": 1.5,
    "boolean": True,
    "time": "2100-01-01T00:00:00.000Z",
    "object": {"size": 2},
}
BY_NAME = {
    "execution_id": "EXECUTION",
    "workflow_id": "install",
    "url": "http://127.0.0.1:1/",
    "filter_rules": [{"key": "id", "values": ["s"], "operator": "contains", "type": "attribute"}],
    "_target_field": "visibility",
}
IDS = {"executions": "EXECUTION", "node-instances": "INSTANCE"}
LIST_QUERY = "_sort=-id&_size=2&_offset=1&_search=s&_include=id&id=shop"
WORDS = ["?", "&", "%00", "%ff", "null", "[]", "{}", '"":', "-1", "9223372036854775807", "1e308"]
WORDS += ["\n\n", "tenant: shop\n", "if-none-match: *\n", "last-event-id: 0-0\n", "_range=", "busy"]


def example(kind, name=""):
    if name in BY_NAME:
        return BY_NAME[name]
    if isinstance(kind, dict):
        fields = {key.rstrip("!"): value for key, value in kind.items() if key != "+"}
        return {key: example(value, key) for key, value in fields.items()}
    if isinstance(kind, list):
        return [example(kind[0])]
    word = kind.split()[0]
    if word == "binary":
        return "ARCHIVE"
    return word.split("|")[0] if "|" in word else BY_TYPE.get(word, "shop")


def required_of(fields):
    if not isinstance(fields, dict):
        return fields
    return {name: kind for name, kind in fields.items() if name.endswith("!")}


def requests(route, description):
    """With every field and with the required ones, for something that exists and for a new name."""
    for choose in (lambda fields: fields, required_of):
        query = urlencode(example(choose(description.get("query", {}))), doseq=True)
        body = example(choose(description.get("body", {})))
        for name in {IDS.get(route.split("/")[1], "shop"), "new" if "PUT" in route else "shop"}:
            line = re.sub(r"{\w+}", name, route) + "?" + query
            yield f"{line}\n{body if body == 'ARCHIVE' else json.dumps(body)}"
            if "lists" in description:
                yield f"{line}&{LIST_QUERY}"


def main():
    corpus, dictionary = map(Path, sys.argv[1:])
    text = "".join(area.read_text() for area in AREAS)
    seeds = {
        request
        for area in yaml.safe_load(text).values()
        for route, description in area.get("routes", {}).items()
        for request in requests(route, description)
    }
    for number, seed in enumerate(sorted(seeds)):
        (corpus / f"route-{number}").write_text(seed)
    words = {*WORDS, *re.findall(r"([\w-]+)!?[:|]", text), *re.findall(r"\|([\w-]+)", text)}
    quoted = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in sorted(words))
    dictionary.write_text("".join(f'"{word}"\n' for word in quoted))


if __name__ == "__main__":
    main()
