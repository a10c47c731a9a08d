"""The status call and the event stream."""

import sqlite3
from pathlib import Path

import pytest

from support.streams import Stream
from support.users import member
from support.waiting import wait_for

CHATTY = """
    node_templates:
      talker:
        type: cloudify.nodes.Root
        interfaces:
          cloudify.interfaces.lifecycle: {create: talk.sh, start: talk.sh}
"""
TALK = {"talk.sh": "for i in $(seq 1500); do printf 'line %d %02000d\\n' $i 0; done"}


@pytest.fixture
def deployed(daemon, shop, tmp_path):
    daemon.deploy("shop", shop.path, {"marks": str(tmp_path / "marks")})
    return daemon


def copy_of_shop(daemon, name, **fields):
    body = {"blueprint_id": "shop", "inputs": {"marks": "/nowhere"}, **fields}
    return daemon.put(f"/deployments/{name}", body)


def events_among(messages):
    return [message.data for message in messages if message.type in ("event", "log")]


def test_status_has_counts_and_progress_and_an_etag(deployed, shop):
    shop.hold("app.create")
    execution = deployed.execute("shop", "install")
    shop.reached("app.create")
    reply = deployed.request("GET", "/deployments/shop/status")
    status = reply.json()
    assert status["deployment_status"] == "in_progress"
    assert status["instances"] == {"total": 2, "states": {"started": 1, "creating": 1}}
    progress = status["execution"]
    assert (progress["id"], progress["status"]) == (execution["id"], "started")
    assert (progress["finished_operations"], progress["total_operations"]) == (2, 4)

    known = {"If-None-Match": f'"other", W/{reply.headers["ETag"]}'}
    again = deployed.request("GET", "/deployments/shop/status", headers=known)
    assert (again.status, again.body, again.headers["ETag"]) == (304, b"", reply.headers["ETag"])
    stranger = known | {"Authorization": None}
    assert deployed.request("GET", "/deployments/shop/status", headers=stranger).status == 401

    shop.release("app.create")
    deployed.finished(execution)
    changed = deployed.request("GET", "/deployments/shop/status", headers=known).json()
    assert (changed["deployment_status"], changed["installation_status"]) == ("good", "active")
    deployed.get("/deployments/nope/status", expect=404)


def test_an_install_is_seen_as_it_goes(deployed, shop):
    stream = Stream(deployed, deployment_id="shop")
    assert stream.reply.headers["Content-Type"] == "text/event-stream"
    seen = stream.until("ready")
    copy_of_shop(deployed, "other")
    shop.hold("app.create")
    execution = deployed.execute("shop", "install")["id"]
    seen += stream.until("instance", node_id="app", state="creating")
    seen += stream.until("deployment", deployment_status="in_progress")
    shop.release("app.create")
    seen += stream.until("execution", id=execution, status="terminated", finished_operations=4)
    assert events_among(seen) == deployed.items("/events", execution_id=execution)
    assert stream.until("deployment")[-1].data == deployed.get("/deployments/shop/status")
    assert "other" not in str(seen)


def test_deployments_are_seen_to_come_change_and_go(deployed):
    stream = Stream(deployed, type="deployment")
    copy_of_shop(deployed, "new")
    assert [message.type for message in stream.until("deployment", id="new")][:2] == [
        "ready",
        "deployment",
    ]
    deployed.patch("/deployments/new", {"display_name": "two words"})
    stream.until("deployment", display_name="two words")
    deployed.delete("/deployments/new")
    stream.until("deployment_deleted", id="new")


def test_it_resumes_after_any_message_also_across_a_restart(deployed):
    stream = Stream(deployed)
    execution = deployed.run("shop", "install")["id"]
    whole = stream.until("execution", status="terminated")
    stored = deployed.items("/events", execution_id=execution)
    deployed.restart()
    last_event = max(i for i, message in enumerate(whole) if message.type == "event")
    for cut in range(0, last_event + 1, 3):
        resumed = Stream(deployed, {"Last-Event-ID": whole[cut].last_id})
        rest = resumed.until("execution", status="terminated")
        assert events_among(whole[: cut + 1] + rest) == stored
        resumed.close()


def test_an_execution_is_replayed_and_a_stalled_reader_holds_nobody_up(daemon, blueprint):
    daemon.deploy("chatty", blueprint(CHATTY, TALK))
    stalled = Stream(daemon)
    execution = daemon.run("chatty", "install")["id"]
    stored = daemon.items("/events", execution_id=execution)
    assert len(stored) > 3000
    replay = Stream(daemon, execution_id=execution, type="event")
    events = [event for event in stored if event["type"] == "cloudify_event"]
    assert events_among(replay.until("event", event_type="workflow_succeeded")) == events
    assert events_among(stalled.until("execution", status="terminated")) == stored


@pytest.mark.sqlite_only
def test_a_reader_from_too_far_back_is_told_to_start_over(deployed, tutti):
    early = Stream(deployed).until("ready")[-1].last_id
    with sqlite3.connect(tutti.data / "tutti.db") as store:
        store.executemany(
            "INSERT INTO changes (kind, deployment, id) VALUES ('deployment', 0, 'x')",
            [()] * 102_000,
        )
        assert store.execute("SELECT count(*) FROM changes").fetchone()[0] <= 101_000
    for last_id in (early, "999999999-999999999"):
        stream = Stream(deployed, _last_event_id=last_id)
        assert next(iter(stream)).type == "reset"
        name = copy_of_shop(deployed, f"after-{last_id}")["id"]
        stream.until("event", deployment_id=name)


def test_idle_streams_hold_no_thread_and_are_counted_out(deployed):
    def metric(name):
        text = deployed.request("GET", "/metrics", prefix="").body.decode()
        return float(text.split(f"\n{name} ")[1].split()[0])

    streams = [Stream(deployed) for _ in range(256)]
    assert len(list(Path(f"/proc/{deployed.process.pid}/task").iterdir())) < 100
    assert metric("tutti_http_streams") == 256
    assert deployed.request("GET", "/stream").status == 503
    copy_of_shop(deployed, "new")
    for stream in streams:
        stream.until("deployment", id="new")
        stream.close()
    wait_for(lambda: metric("tutti_http_streams") == 0, "closed streams to be noticed")
    waiting = Stream(deployed)
    deployed.stop()
    waiting.close()


def test_a_stream_ends_with_its_credentials(deployed):
    token = deployed.post("/tokens", {})
    stream = Stream(deployed, {"Authorization": "Bearer " + token["value"]})
    stream.until("ready")
    deployed.delete(f"/tokens/{token['id']}")
    copy_of_shop(deployed, "new")
    assert list(stream) == []


def test_a_stream_shows_only_what_its_reader_may_see(deployed, shop):
    vera = member(deployed, "vera", "viewer")
    neighbour = member(deployed, "nils", "manager", "acme")
    here, there = Stream(vera), Stream(neighbour)

    hidden = copy_of_shop(deployed, "hidden", visibility="private")
    vera.get("/stream", expect=404, execution_id=hidden["create_execution"])
    deployed.run("hidden", "install", dry_run=True)
    deployed.delete("/deployments/hidden")
    copy_of_shop(deployed, "shown")
    assert "hidden" not in str(here.until("deployment", id="shown"))

    neighbour.deploy("theirs", shop.path, {"marks": "/nowhere"})
    assert "shown" not in str(there.until("deployment", id="theirs"))
    deployed.delete("/tenants/users", {"tenant_name": "acme", "username": "nils"})
    assert "shown" not in str(list(there))


@pytest.mark.parametrize(
    "query, status, named",
    [
        ({"_last_event_id": "7"}, 400, "Last-Event-ID"),
        ({"_last_event_id": "1-99999999999999999999"}, 400, "Last-Event-ID"),
        ({"type": "weather"}, 400, "'type'"),
        ({"deployment_id": "nope"}, 404, "nope"),
        ({"execution_id": "nope"}, 404, "nope"),
    ],
)
def test_mistakes_are_named(daemon, query, status, named):
    assert named in daemon.get("/stream", expect=status, **query)["message"]
