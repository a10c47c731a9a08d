"""Secrets: who reads them, where they must not turn up, and the key that they are under."""

import base64
import json
import os
import random
import sqlite3
import time
from contextlib import closing, nullcontext
from pathlib import Path
from urllib.parse import quote

import jsonschema
import pytest
from support.cluster import Cluster
from support.postgres import Postgres
from support.users import member

WORD = 'Xq7-it\'s "op3n" sésame/9f'
INNER = "Zk4-inn3r-w0rd"
LEAKY = """
    node_types:
      Host: {derived_from: cloudify.nodes.Root, properties: {key: {default: {get_secret: word}}}}
    node_templates:
      host:
        type: Host
        interfaces:
          cloudify.interfaces.lifecycle:
            create:
              implementation: tell.sh
              inputs: {said: {concat: ["u:", {get_secret: word}, "@", {get_secret: [login, a, 0]}]}}
          admin:
            fail: {implementation: fail.sh, max_retries: 1, inputs: {said: {get_secret: word}}}
      part:
        type: cloudify.nodes.Component
        properties:
          resource_config:
            blueprint: {id: part, blueprint_archive: part}
            deployment:
              id: part
              inputs:
                url: {concat: [{get_attribute: [host, ip]}, "/", {get_secret: [login, a, 0]}]}
                key: {get_attribute: [host, key]}
        relationships: [{type: cloudify.relationships.depends_on, target: host}]
    outputs:
      broken: {value: {get_capability: [part, {get_secret: word}]}}
"""
TELL = """
    set -x
    echo "$said"; echo "$said" >&2; ctx logger warning "$said"
    printf %s "$said" | base64 -w0; echo
    ctx instance runtime-properties ip 192.0.2.1
    ctx instance runtime-properties length "${#said}"
"""
FILES = {
    "tell.sh": TELL,
    "fail.sh": 'echo "$said"; exit 1',
    "part/tell.sh": TELL,
    "part/blueprint.yaml": """
        tosca_definitions_version: cloudify_dsl_1_5
        imports: [cloudify/types/types.yaml]
        inputs: {url: {}, key: {}}
        node_templates:
          inner:
            type: cloudify.nodes.Root
            interfaces:
              cloudify.interfaces.lifecycle:
                create:
                  implementation: tell.sh
                  inputs: {said: {concat: [{get_input: url}, {get_input: key}]}}
    """,
}
KEYS = ["1" * 64, "2" * 64]


def test_a_secret_is_in_no_event_error_input_or_file(serve, tutti, blueprint):
    daemon = serve("--task-retries", 0, "--task-retry-interval", 0, "-v")
    daemon.put("/secrets/word", {"value": WORD})
    daemon.put("/secrets/login", {"value": json.dumps({"a": [INNER]})})
    daemon.deploy("d", blueprint(LEAKY, FILES))
    daemon.run("d", "install")
    daemon.run("d", "check_drift")
    failed = daemon.run("d", "execute_operation", "failed", parameters={"operation": "admin.fail"})
    assert "****" in failed["error"]

    instances = {one["node_id"]: one for one in daemon.items("/node-instances")}
    assert not instances["part"]["has_configuration_drift"]
    received = int(instances["inner"]["runtime_properties"]["length"])
    sent = f"192.0.2.1/{INNER}{WORD}"
    assert received in (len(sent), len(sent.encode()))
    assert daemon.get("/deployments/part")["inputs"] == {
        "url": {"concat": ["192.0.2.1/", {"get_secret": ["login", "a", 0]}]},
        "key": {"get_secret": "word"},
    }

    lists = "deployments blueprints nodes node-instances executions events secrets audit".split()
    places = {name: daemon.request("GET", f"/{name}").body for name in lists}
    places["operations"] = daemon.request("GET", "/operations", execution_id=failed["id"]).body
    places["outputs"] = daemon.request("GET", "/deployments/d/outputs").body
    places["log"] = (daemon.process.stdout + daemon.process.stderr).encode()
    places |= {str(file): file.read_bytes() for file in tutti.data.rglob("*") if file.is_file()}
    assert b"u:****@****" in places["events"] and b"<ERROR" in places["outputs"]
    assert b"u:****@****" in places[str(tutti.data / "tutti.db-wal")]
    encoded = base64.b64encode(f"u:{WORD}".encode())[8:24]
    for place, content in places.items():
        for trace in [b"Xq7-it", b"op3n", INNER.encode(), quote(WORD).encode(), encoded]:
            assert trace not in content, place


@pytest.mark.parametrize(
    "section",
    [
        "labels: {a: {values: [{get_secret: word}]}}",
        "deployment_settings: {display_name: {concat: [a, {get_secret: word}]}}",
    ],
)
def test_a_secret_cannot_go_where_nothing_is_encrypted(daemon, blueprint, section):
    daemon.put("/secrets/word", {"value": INNER})
    daemon.upload("b", blueprint(section + "\nnode_templates: {}"))
    refusal = daemon.put("/deployments/d", {"blueprint_id": "b"}, expect=400)
    assert "secret 'word' cannot go into" in refusal["message"]


def test_a_hidden_value_is_for_its_creator_and_managers(daemon, blueprint):
    ann, bob = member(daemon, "ann", "user"), member(daemon, "bob", "user")
    ann.put("/secrets/word", {"value": "first", "is_hidden_value": True})
    ann.put("/secrets/word", {"value": WORD, "update_if_exists": True, "is_hidden_value": False})
    assert bob.get("/secrets/word")["value"] == ""
    for api in [ann, daemon, member(daemon, "max", "manager")]:
        assert api.get("/secrets/word")["value"] == WORD
    bob.patch("/secrets/word", {"is_hidden_value": False}, expect=403)
    bob.put("/secrets/word", {"value": "his", "update_if_exists": True}, expect=403)
    bob.delete("/secrets/word", expect=403)

    ann.deploy("d", blueprint(LEAKY.replace("[login, a, 0]", "word"), FILES))
    refusal = bob.get("/nodes", id="host", _evaluate_functions=True, expect=400)
    assert "hidden" in refusal["message"]
    assert ann.items("/nodes", id="host", _evaluate_functions=True)[0]["properties"]["key"] == WORD


def test_a_schema_lets_any_json_in_and_holds_for_later_values(daemon, blueprint):
    schema = {"type": "object", "properties": {"pin": {"type": "integer"}}}
    daemon.put("/secrets/a", {"value": {"pin": 1}}, expect=400)
    daemon.put("/secrets/a", {"value": {"pin": 1}, "schema": schema})
    stored = daemon.get("/secrets/a")
    assert (stored["value"], stored["schema"]) == ({"pin": 1}, schema)
    daemon.deploy("d", blueprint("node_templates: {}\noutputs: {a: {value: {get_secret: a}}}"))
    assert daemon.get("/deployments/d/outputs")["outputs"] == {"a": {"pin": 1}}
    message = daemon.patch("/secrets/a", {"value": {"pin": INNER}}, expect=409)["message"]
    assert "'pin'" in message and INNER not in message
    for unusable in [{"$ref": "#"}, {"type": "text"}, {"minLength": "one"}, {"pattern": "("}]:
        refusal = daemon.put("/secrets/b", {"value": "x", "schema": unusable}, expect=400)
        assert "'schema'" in refusal["message"]


def test_schemas_are_judged_as_the_jsonschema_package_judges_them(daemon):
    number = {"type": "number"}
    schemas = [
        {"type": ["integer", "boolean"]},
        {"enum": [1, {"b": "x", "a": 1}]},
        {"const": "ab1"},
        {"minimum": 1, "exclusiveMaximum": 6},
        {"exclusiveMinimum": 1, "maximum": 6, "multipleOf": 1.5},
        {"minLength": 2, "maxLength": 2},
        {"pattern": r"b\d"},
        {"pattern": r"^(?=.*\d)a"},
        {"items": number, "minItems": 2, "uniqueItems": True},
        {"prefixItems": [number], "items": False},
        {"contains": {"type": "string"}, "maxItems": 2},
        {"required": ["a"], "maxProperties": 1},
        {"properties": {"a": number}, "additionalProperties": False},
        {"patternProperties": {"b": number}, "additionalProperties": number},
        {"propertyNames": {"const": "a"}},
        {"oneOf": [number, {"type": "integer"}]},
        {"anyOf": [number, {"type": "array"}], "allOf": [{"not": {"const": 6}}]},
        {"if": number, "then": {"minimum": 2}, "else": {"type": "string"}},
    ]
    values = [0, 1, 1.0, 1.5, 6, False, "é", "éé", "ab1", [1], [1, 2], [1, 1.0], [1, "a"]]
    values += [{}, {"a": 1}, {"a": "x"}, {"a": 1, "b": "x"}, {"cb": 2}]
    for schema in schemas:
        for value in values:
            body = {"value": value, "schema": schema, "update_if_exists": True}
            fits = jsonschema.Draft202012Validator(schema).is_valid(value)
            status = daemon.request("PUT", "/secrets/a", body).status
            assert status == (200 if fits else 409), (schema, value)


def test_rotation_replaces_the_key_file_and_all_that_was_under_it(tutti, serve, blueprint):
    tutti("secrets", "set", "word", INNER)
    tutti("secrets", "set", "login", json.dumps({"a": [INNER]}))
    tutti("install", blueprint(LEAKY, FILES), "-d", "d")
    before = tutti.json("instances", "-d", "d")
    old_key = (tutti.data / "secret.key").read_text().strip()
    daemon = serve()
    assert "stop the daemon" in tutti("rotate-key", status=1).stderr
    daemon.stop()
    with closing(sqlite3.connect(tutti.data / "tutti.db")) as database:
        sealed = [value for (value,) in database.execute("SELECT value FROM secrets")]
    tutti("secrets", "set", "login", json.dumps({"a": [INNER], "b": "leaves the old one behind"}))

    tutti("rotate-key")
    stored = b"".join(file.read_bytes() for file in tutti.data.glob("tutti.db*"))
    assert len(sealed) == 2 and not any(value[-16:] in stored for value in sealed)
    assert (tutti.data / "secret.key").stat().st_mode & 0o777 == 0o600
    refused = tutti("secrets", "list", env={"TUTTI_SECRET_KEY": old_key}, status=1)
    assert "not the one" in refused.stderr
    assert tutti("secrets", "get", "word").stdout == INNER
    assert tutti.json("instances", "-d", "d") == before
    tutti("uninstall", "-d", "d")


def test_rotation_moves_the_key_into_the_environment_and_on(tutti):
    tutti("secrets", "set", "word", INNER)
    tutti("rotate-key", env={"TUTTI_NEW_SECRET_KEY": "short"}, status=1)
    tutti("rotate-key", env={"TUTTI_NEW_SECRET_KEY": KEYS[0]})
    tutti.env["TUTTI_SECRET_KEY"] = KEYS[0]
    doctor = ("doctor", "--listen", "127.0.0.1:0")
    assert "secret.key is still beside it" in tutti(*doctor).stdout
    (tutti.data / "secret.key").unlink()
    assert "beside it" not in tutti(*doctor).stdout
    refusal = tutti("rotate-key", status=1).stderr
    assert "save it first, and then put it in TUTTI_NEW_SECRET_KEY" in refusal
    for _ in range(2):  # as after a kill
        tutti("rotate-key", env={"TUTTI_NEW_SECRET_KEY": KEYS[1]})
    tutti("secrets", "get", "word", status=1)
    assert INNER in tutti("secrets", "get", "word", env={"TUTTI_SECRET_KEY": KEYS[1]}).stdout


@pytest.mark.parametrize("place", ["file", "variable", "postgresql"])
def test_a_new_key_that_nobody_saved_is_not_lost(tutti, place):
    with Postgres() if place == "postgresql" else nullcontext() as server:
        if server:
            tutti.env |= Cluster(tutti, server).env
        if place == "variable":
            tutti.env["TUTTI_SECRET_KEY"] = KEYS[0]
        tutti("secrets", "set", "word", INNER)
        copy = Path(tutti.json("rotate-key", env={"TUTTI_NEW_SECRET_KEY": KEYS[1]})["key_in"])
        if place != "file":  # The same command again, with another random key.
            tutti("rotate-key", env={"TUTTI_NEW_SECRET_KEY": "3" * 64}, status=1)
        assert copy.stat().st_mode & 0o777 == 0o600
        tutti.env["TUTTI_SECRET_KEY"] = copy.read_text().strip()
        assert tutti("secrets", "get", "word").stdout == INNER


@pytest.mark.sqlite_only
def test_every_earlier_backup_keeps_its_key(tutti):
    old_keys = {}
    for name, new_key in (("a", ""), ("b", ""), ("c", KEYS[0])):
        tutti("secrets", "set", "word", name)
        tutti("backup", f"{name}.db")
        rotation = tutti.json("rotate-key", env={"TUTTI_NEW_SECRET_KEY": new_key})
        old_keys[name] = Path(rotation["old_key_in"])
    for name, file in old_keys.items():
        assert file.stat().st_mode & 0o777 == 0o600
        tutti("restore", f"{name}.db", "--key", file, "--data-dir", name)
        assert tutti("secrets", "get", "word", "--data-dir", name).stdout == name


@pytest.mark.sqlite_only
def test_rotation_finds_the_store_through_the_settings_file(tutti, tmp_path):
    (tmp_path / "tutti.yaml").write_text("data-dir: served")
    tutti("secrets", "set", "word", INNER)
    tutti("secrets", "set", "word", INNER, "--data-dir", "served")
    files = [folder / "secret.key" for folder in (tutti.data, tmp_path / "served")]
    before = [file.read_text() for file in files]
    tutti("rotate-key", env={"TUTTI_CONFIG": "tutti.yaml"})
    assert [file.read_text() == old for file, old in zip(files, before)] == [True, False]
    assert "served is now encrypted" in tutti("rotate-key", "--config", "tutti.yaml").stdout


@pytest.mark.parametrize("committed", [False, True])
def test_a_rotation_that_was_cut_short_is_settled(tutti, committed):
    tutti("secrets", "set", "word", INNER)
    key, following = tutti.data / "secret.key", tutti.data / "secret.key.new"
    old = key.read_text()
    if committed:
        tutti("rotate-key", env={"TUTTI_NEW_SECRET_KEY": KEYS[0]})
        (tutti.data / "secret.key.old.1").replace(key)
    following.write_text(KEYS[0])
    assert INNER in tutti("secrets", "get", "word").stdout
    assert not following.exists() and key.read_text() == (KEYS[0] if committed else old)
    assert [file.read_text() for file in tutti.data.glob("secret.key.old*")] == [old] * committed


def test_rotation_survives_kills(tutti):
    """ROTATION_KILLS sets how many."""
    big = "x" * 1_000_000
    for name in "abc":
        tutti("secrets", "set", name, stdin=big)
    began = time.monotonic()
    tutti("rotate-key")
    duration = time.monotonic() - began
    for _ in range(int(os.environ.get("ROTATION_KILLS", 5))):
        rotation = tutti.start("rotate-key")
        time.sleep(random.uniform(0, duration))
        rotation.kill()
        for name in "ac":
            assert tutti("secrets", "get", name).stdout == big
