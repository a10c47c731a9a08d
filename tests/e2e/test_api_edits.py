"""Edits of one record that arrive together."""

from concurrent.futures import ThreadPoolExecutor

import pytest

ROUNDS = 15


def together(daemon, *requests):
    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(lambda request: daemon.request(*request).status, requests))


def labels(word):
    return {"labels": [{"k": word}]}


# A method, a path, and two edits of different fields, each made of a word.
EDITS = [
    ("PATCH", "/deployments/d", lambda word: {"display_name": word}, labels),
    ("PATCH", "/blueprints/d", lambda word: {"description": word}, labels),
    ("PUT", "/deployment-groups/g", lambda word: {"description": word}, labels),
    (
        "PATCH",
        "/webhooks/w",
        lambda word: {"deployment_id": word},
        lambda word: {"workflow_id": word},
    ),
]


@pytest.mark.parametrize("method, path, one, other", EDITS, ids=[edit[1] for edit in EDITS])
def test_neither_of_two_edits_is_lost(daemon, blueprint, method, path, one, other):
    daemon.deploy("d", blueprint("node_templates: {}"))
    daemon.put("/webhooks/w", {"url": "https://hooks.invalid/", "statuses": ["failed"]})
    for number in range(ROUNDS):
        words = f"one{number}x", f"other{number}x"
        edits = one(words[0]), other(words[1])
        assert together(daemon, *((method, path, edit) for edit in edits)) == [200, 200]
        shown = daemon.request("GET", path).body.decode()
        assert words[0] in shown and words[1] in shown


def test_a_secret_neither_loses_its_new_value_nor_outlives_its_deletion(daemon):
    path = "/secrets/key"
    renew = ("PATCH", path, {"value": "new"})
    for _ in range(ROUNDS):
        daemon.put(path, {"value": "old"})
        assert together(daemon, renew, ("PATCH", path, {"is_hidden_value": True})) == [200, 200]
        assert daemon.get(path).items() >= {"value": "new", "is_hidden_value": True}.items()
        assert together(daemon, ("DELETE", path), renew) in ([204, 200], [204, 404])
        daemon.get(path, expect=404)


def test_members_that_are_added_together_are_numbered_in_turn(daemon, blueprint):
    daemon.upload("b", blueprint("node_templates: {}"))
    daemon.put("/deployment-groups/g", {"blueprint_id": "b"})
    add = ("PATCH", "/deployment-groups/g", {"add": {"new_deployments": [{"id": "x{count}"}]}})
    assert together(daemon, *[add] * 6) == [200] * 6
    assert [one["id"] for one in daemon.items("/deployments")] == [f"x{n}" for n in range(1, 7)]


def test_a_display_name_is_measured_in_characters(daemon, blueprint):
    daemon.deploy("d", blueprint("node_templates: {}"))
    daemon.patch("/deployments/d", {"display_name": "東" * 256})
    daemon.patch("/deployments/d", {"display_name": "東" * 257}, expect=400)
