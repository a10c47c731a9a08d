"""Labels, filters, searches, summaries, sites, and what else is asked of many deployments."""

import pytest
from support.users import member

PLAIN = """
    inputs: {word: {default: hello}}
    node_templates:
      part:
        type: cloudify.nodes.Root
        interfaces: {cloudify.interfaces.lifecycle: {create: create.sh}}
    capabilities: {word: {value: {get_input: word}}}
"""
CREATE = """
    ctx logger debug begun; ctx logger info one; ctx logger info two
    [ "$(ctx deployment id)" != broken ] || ctx abort_operation no; ctx logger warning careful
"""
LABELS = {
    "a_1": [{"env": "prod"}, {"env": "eu"}, {"rank": "2"}],
    "a-2": [{"Env": "prod"}, {"rank": "1"}],
    "B": [{"env": "test"}],
    "c": [],
}


@pytest.fixture
def plain(daemon, blueprint):
    daemon.upload("plain", blueprint(PLAIN, {"create.sh": CREATE}))

    def create(name, **fields):
        return daemon.put(f"/deployments/{name}", {"blueprint_id": "plain"} | fields)

    return create


@pytest.fixture
def four(plain):
    for name, labels in LABELS.items():
        plain(name, labels=labels, display_name=f"The {name[::-1]}")


def rule(kind, key, operator, *values):
    return {"type": kind, "key": key, "operator": operator, "values": list(values)}


def ids(page):
    return [item["id"] for item in page["items"]]


def search(daemon, *rules, **query):
    return daemon.post("/searches/deployments", {"filter_rules": rules}, **query)


def test_each_operator_of_a_rule(daemon, four):
    daemon.put("/sites/rome")
    daemon.post("/deployments/c/set-site", {"site_name": "rome"})
    schedule = {"workflow_id": "install", "since": "2400-01-01", "count": 1}
    daemon.put("/execution-schedules/nightly", schedule, deployment_id="B")
    for asked, expected in [
        (("label", "env", "any_of", "prod", "test"), "B a-2 a_1"),
        (("label", "ENV", "not_any_of", "prod"), "B a_1"),
        (("label", "env", "is_not", "prod"), "B a_1 c"),
        (("label", "env", "is_null"), "c"),
        (("label", "rank", "is_not_null"), "a-2 a_1"),
        (("attribute", "id", "any_of", "c", "b"), "c"),
        (("attribute", "id", "not_any_of", "c", "B"), "a-2 a_1"),
        (("attribute", "id", "contains", "_", "b"), "a_1"),
        (("attribute", "id", "not_contains", "a", "c"), "B"),
        (("attribute", "id", "starts_with", "A_", "b"), "B a_1"),
        (("attribute", "display_name", "ends_with", "-A"), "a-2"),
        (("attribute", "site_name", "not_any_of", "rome"), "B a-2 a_1"),
        (("attribute", "site_name", "is_not_empty"), "c"),
        (("attribute", "schedules", "is_not_empty"), "B"),
        (("attribute", "blueprint_id", "starts_with", "pl"), "B a-2 a_1 c"),
        (("attribute", "created_by", "any_of", "'; --"), ""),
    ]:
        assert ids(search(daemon, rule(*asked))) == expected.split(), asked

    both = [rule("label", "env", "any_of", "prod"), rule("label", "env", "any_of", "eu")]
    assert ids(search(daemon, *both)) == ["a_1"]
    page = search(daemon, both[0], _size=1, _sort="-id", _include="id")
    assert page["items"] == [{"id": "a_1"}]
    assert page["metadata"] == {"pagination": {"total": 2, "size": 1, "offset": 0}, "filtered": 2}


@pytest.mark.parametrize(
    "wrong, reason",
    [
        (rule("label", "env", "contains", "x"), "'operator'"),
        (rule("label", "env", "is_null", "x"), "'values'"),
        (rule("tag", "env", "any_of", "x"), "'type'"),
        (rule("attribute", "colour", "any_of", "x"), "'colour'"),
        ({"key": "env"}, "exactly"),
    ],
)
def test_a_wrong_rule_is_quoted_with_the_reason(daemon, wrong, reason):
    for method, path in [("POST", "/searches/deployments"), ("PUT", "/filters/deployments/f")]:
        refusal = daemon.call(method, path, {"filter_rules": [wrong]}, expect=400)
        assert (refusal["error_code"], refusal["err_filter_rule"]) == ("invalid_filter_rule", wrong)
        assert reason in refusal["err_reason"]


def test_stored_filters(daemon, four, blueprint):
    rules = [rule("label", "env", "any_of", "prod"), rule("attribute", "id", "contains", "2")]
    made = daemon.put("/filters/deployments/live", {"filter_rules": rules}, expect=200)
    assert (made["value"], made["attrs_filter_rules"]) == (rules, rules[1:])
    daemon.put("/filters/deployments/live", {"filter_rules": rules}, expect=409)
    daemon.put("/filters/deployments/csys-mine", {"filter_rules": rules}, expect=400)
    assert ids(daemon.get("/deployments", _filter_id="live")) == ["a-2"]
    daemon.get("/blueprints", _filter_id="live", expect=404)
    daemon.get("/executions", _filter_id="live", expect=400)

    text = "inputs: {peer: {type: deployment_id, constraints: [filter_id: live]}}"
    daemon.upload("picky", blueprint(text, folder="picky"))
    body = {"blueprint_id": "picky", "inputs": {"peer": "a_1"}}
    daemon.put("/deployments/picky", body, expect=400)
    daemon.patch("/filters/deployments/live", {"filter_rules": rules[:1]})
    daemon.put("/deployments/picky", body)

    daemon.delete("/filters/deployments/live", expect=204)
    assert daemon.items("/filters/deployments") == []


def test_searches_by_constraints_and_names(daemon, four):
    def constrained(kind, **constraints):
        page = daemon.post(f"/searches/{kind}", {"constraints": constraints})
        return [item.get("id") or item["key"] for item in page["items"]]

    assert constrained("deployments", labels=[{"env": "prod"}], tenants=["default_tenant"]) == [
        "a-2",
        "a_1",
    ]
    assert constrained("deployments", name_pattern={"contains": "THE 2"}) == ["a-2"]
    assert constrained("nodes", deployment_id="c", valid_values=["part", "other"]) == ["part"]
    for key in ("db-user", "web-user"):
        daemon.put(f"/secrets/{key}", {"value": "x"})
    assert constrained("secrets", name_pattern={"starts_with": "db"}) == ["db-user"]
    assert ids(daemon.get("/deployments", _search="C", _search_name="the b")) == ["B", "c"]
    assert ids(daemon.get("/deployments", _sort="-label:rank", _size=2)) == ["a_1", "a-2"]


def test_labels_are_listed_as_far_as_they_may_be_seen(daemon, four, plain):
    plain("hidden", labels=[{"env": "secret"}, {"only": "mine"}], visibility="private")
    viewer = member(daemon, "vera", "viewer")
    assert viewer.items("/labels/deployments") == ["env", "rank"]
    assert viewer.items("/labels/deployments/ENV") == ["eu", "prod", "test"]
    assert daemon.items("/labels/deployments/env", _search="E") == ["eu", "secret", "test"]
    viewer.get("/labels/deployments/only", expect=404)
    assert "csys-obj-parent" in daemon.items("/labels/blueprints", _reserved=True)

    daemon.patch("/deployments/B", {"labels": []})
    daemon.delete("/deployments/a_1")
    assert viewer.items("/labels/deployments/env") == ["prod"]
    daemon.patch("/blueprints/plain", {"labels": [{"kind": "demo"}]})
    assert daemon.items("/labels/blueprints") == ["kind"]


def test_a_parent_shows_the_worst_of_its_family(daemon, plain):
    def status(name, **query):
        found = daemon.get(f"/deployments/{name}", **query)
        kinds = ("services_count", "services_status", "environments_count", "environments_status")
        return found["deployment_status"], *(found[f"sub_{kind}"] for kind in kinds)

    plain("top")
    plain("middle", labels=[{"csys-obj-parent": "top"}, {"csys-obj-type": "environment"}])
    plain("broken", labels=[{"csys-obj-parent": "middle"}])
    plain("unused")
    for name in ("top", "middle"):
        daemon.run(name, "install")
    daemon.run("broken", "install", "failed")

    bad = "requires_attention"
    assert status("top") == (bad, 1, bad, 1, bad)
    assert status("top", all_sub_deployments=False) == (bad, 0, None, 1, bad)
    assert ids(daemon.get("/deployments", _sort="-deployment_status"))[0] == "broken"
    assert ids(daemon.get("/deployments", _dependencies_of="broken")) == ["middle"]

    daemon.patch("/deployments/broken", {"labels": []})
    assert status("top") == ("good", 0, None, 1, "good")
    daemon.patch("/deployments/broken", {"labels": [{"csys-obj-parent": "middle"}]})
    assert ids(daemon.get("/deployments", deployment_status="good")) == []
    daemon.delete("/deployments/broken", force=True)
    assert ids(daemon.get("/deployments", deployment_status="good")) == ["middle", "top"]


def test_summaries(daemon, four):
    daemon.run("c", "install")
    assert daemon.items("/summary/deployments", _target_field="blueprint_id") == [
        {"blueprint_id": "plain", "deployments": 4}
    ]
    assert daemon.items(
        "/summary/node_instances",
        _target_field="index",
        _sub_field="state",
        deployment_id=["B", "c"],
    ) == [
        {
            "index": 1,
            "node_instances": 2,
            "by state": [
                {"state": "started", "node_instances": 1},
                {"state": "uninitialized", "node_instances": 1},
            ],
        }
    ]
    page = daemon.get("/summary/executions", _target_field="deployment_id", _offset=4)
    assert page["items"] == [{"deployment_id": "c", "executions": 2}]
    assert "_target_field" in daemon.get("/summary/nodes", _target_field="x", expect=400)["message"]


def test_event_totals_agree_with_the_events(daemon, plain):
    for name, status in [("fine", "terminated"), ("broken", "failed")]:
        plain(name)
        last = daemon.run(name, "install", status)["id"]
    daemon.delete("/events", deployment_id="fine", type="cloudify_event")
    assert daemon.delete("/events", deployment_id="fine", message="one")["items"] == [1]
    everything = daemon.items("/events")
    for query in [
        {},
        {"type": "cloudify_log"},
        {"type": "cloudify_event", "deployment_id": "fine"},
        {"execution_id": last},
        {"workflow_id": "install", "type": "cloudify_event"},
        {"level": "warning"},
        {"level": "info"},
        {"level": "info", "deployment_id": "fine"},
        {"level": "info", "type": "cloudify_event"},
        {"event_type": "task_failed"},
    ]:
        expected = [event for event in everything if query.items() <= event.items()]
        page = daemon.get("/events", _size=1, _sort="-timestamp", **query)
        assert page["metadata"]["pagination"]["total"] == len(expected), query
        assert page["items"] == expected[-1:], query
    verbose = {"workflow_node_event", "debug"}
    quiet = [one for one in everything if (one["event_type"] or one["level"]) not in verbose]
    assert daemon.items("/events", is_verbose=False) == quiet != everything


def test_what_is_not_set_sorts_first(daemon, plain):
    plain("shop")
    daemon.run("shop", "install")
    schedule = {"workflow_id": "install", "since": "2400-01-01", "count": 1}
    for name, given in [("a", True), ("b", False)]:
        until = {"until": "2401-01-01"} if given else {}
        daemon.put(f"/execution-schedules/{name}", schedule | until, deployment_id="shop")
        daemon.put(f"/deployment-groups/{name}", {"blueprint_id": "plain"} if given else {})
    for path, field in [
        ("/execution-schedules", "until"),
        ("/deployment-groups", "default_blueprint_id"),
        ("/events", "level"),
        ("/events", "event_type"),
    ]:
        for sign, place in [("", 0), ("-", -1)]:
            values = [item[field] for item in daemon.items(path, _sort=sign + field)]
            assert values[place] is None and any(values), sign + field


def test_sites(daemon, plain):
    site = daemon.put("/sites/rome", {"location": "41.9, 12.50"}, expect=200)
    assert (site["location"], site["latitude"], site["longitude"]) == ("41.9, 12.5", 41.9, 12.5)
    for wrong in ("91,0", "1", "nan,1", "1,2,3"):
        assert "'location'" in daemon.put("/sites/x", {"location": wrong}, expect=400)["message"]
    assert plain("shop", site_name="rome")["site_name"] == "rome"
    daemon.put("/sites/milan")
    daemon.post("/sites/rome", {"new_name": "milan"}, expect=409)
    daemon.post("/sites/rome", {"new_name": "roma"})
    assert ids(daemon.get("/deployments", site_name="roma")) == ["shop"]
    daemon.post("/deployments/shop/set-site", {"site_name": "x", "detach_site": True}, expect=400)
    daemon.delete("/sites/roma", expect=204)
    assert daemon.get("/deployments/shop")["site_name"] is None


def test_workflows_of_many(daemon, plain, blueprint):
    plain("shop")
    mapping = "default_workflows.cloudify.plugins.workflows.execute_operation"
    daemon.deploy("more", blueprint(f"workflows: {{extra: {mapping}}}", folder="more"))

    def names(page):
        return {workflow["name"] for workflow in page["items"]}

    assert names(daemon.get("/workflows")) - names(daemon.get("/workflows", id="shop")) == {"extra"}
    common = names(daemon.post("/searches/workflows", {}, _common_only=True))
    assert "install" in common and "extra" not in common


def test_functions_are_evaluated(daemon, plain):
    plain("shop")
    instance = daemon.items("/node-instances")[0]["id"]
    payload = {"a": [{"get_input": "word"}], "b": {"get_attribute": ["SELF", "node_instance_id"]}}
    body = {"deployment_id": "shop", "payload": payload}
    answer = daemon.post("/evaluate/functions", body | {"context": {"self": instance}})
    assert answer == {"deployment_id": "shop", "payload": {"a": ["hello"], "b": instance}}
    for context in ({}, {"self": "nobody"}):
        refusal = daemon.post("/evaluate/functions", body | {"context": context}, expect=400)
        assert refusal["error_code"] == "functions_evaluation_error"


def test_operations_come_with_what_they_wait_for(daemon, shop):
    daemon.deploy("shop", shop.path, {"marks": str(shop.path.parents[1] / "marks")})
    shop.hold("db.start")
    execution = daemon.execute("shop", "install")["id"]
    shop.reached("db.start")

    (graph,) = daemon.items("/tasks_graphs", execution_id=execution)
    operations = daemon.items("/operations", graph_id=graph["id"], skip_internal=True)
    assert [(o["node_id"], o["name"].split(".")[-1], o["state"]) for o in operations] == [
        ("db", "create", "succeeded"),
        ("db", "start", "started"),
        ("app", "create", "pending"),
        ("app", "start", "pending"),
    ]
    assert [o["dependencies"] for o in operations] == [[]] + [[o["id"]] for o in operations[:-1]]
    assert operations[0]["started_at"] <= operations[0]["ended_at"] <= operations[1]["started_at"]

    shop.release("db.start")
    daemon.finished(execution)
    tasks = daemon.items("/operations", execution_id=execution)
    assert {task["state"] for task in tasks} == {"succeeded"} and len(tasks) > len(operations)
    assert {one for task in tasks for one in task["dependencies"]} < {task["id"] for task in tasks}
    assert daemon.get(f"/operations/{tasks[-1]['id']}") == tasks[-1]
    daemon.get(f"/operations/{graph['id']}-9999", expect=404)


def test_a_route_of_cloudifys_that_we_lack_says_so(daemon):
    for method, path in [("GET", "/agents"), ("PUT", "/snapshots/s"), ("PATCH", "/executions/e")]:
        message = daemon.call(method, path, expect=404)["message"]
        assert "not found" in message and "Cloudify has it, but Tutti does not" in message
    assert "Cloudify" not in daemon.get("/agentsx", expect=404)["message"]


def test_settings_are_shown_and_not_changed(daemon):
    assert daemon.get("/config/workflow.task_retries")["value"] == 3
    assert {item["scope"] for item in daemon.get("/config", scope="rest")["items"]} == {"rest"}
    assert "viewer" in daemon.get("/config")["authorization"]["permissions"]["deployments:read"]
    daemon.put("/config/task_retries", {"value": 1}, expect=409)


def test_both_databases_search_and_sort_alike(daemon, plain):
    plain("school", display_name="École")
    assert ids(daemon.get("/deployments", _search_name="ÉCO")) == ["school"]
    assert daemon.items("/blueprints", _sort="state")
