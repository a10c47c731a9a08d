"""Workflows that start at set times."""

import sqlite3
from contextlib import closing
from datetime import datetime, timedelta, timezone

import pytest
from support.users import member
from support.waiting import wait_for

EMPTY = "node_templates: {part: {type: cloudify.nodes.Root}}"


@pytest.fixture
def schedule(daemon, blueprint):
    daemon.deploy("empty", blueprint(EMPTY, folder="empty"))

    def put(name="s", expect=201, api=daemon, deployment="empty", **fields):
        body = {"workflow_id": "install", "since": moment(0)} | fields
        return api.put(
            f"/execution-schedules/{name}", body, expect=expect, deployment_id=deployment
        )

    return put


def moment(seconds, form="%Y-%m-%dT%H:%M:%S"):
    return (datetime.now(timezone.utc) + timedelta(seconds=seconds)).strftime(form)


def read(daemon, name="s", deployment="empty"):
    return daemon.get(f"/execution-schedules/{name}", deployment_id=deployment)


def runs(daemon, workflow="install"):
    return daemon.items("/executions", workflow_id=workflow, _sort="created_at")


def test_occurrences(schedule):
    """2400-01-31 is a Monday."""
    for number, (rule, expected) in enumerate(
        [
            ({"count": 1}, "01-31 09:00"),
            ({"recurrence": "90 min", "count": 3}, "01-31 09:00, 01-31 10:30, 01-31 12:00"),
            (
                {"recurrence": "1mo", "until": "2400-05-31T09:00:00"},
                "01-31 09:00, 03-31 09:00, 05-31 09:00",
            ),
            (
                {"recurrence": "2 weeks", "weekdays": ["fr", "TU"], "count": 3},
                "02-01 09:00, 02-04 09:00, 02-15 09:00",
            ),
            (
                {"recurrence": "1 month", "weekdays": ["l-fr", "2we"], "count": 2},
                "02-09 09:00, 02-25 09:00",
            ),
            (
                {"rrule": "RRULE:FREQ=DAILY;BYHOUR=17,3;COUNT=3"},
                "01-31 17:00, 02-01 03:00, 02-01 17:00",
            ),
            ({"rrule": "FREQ=HOURLY;INTERVAL=5;BYHOUR=0,14;COUNT=2"}, "01-31 14:00, 02-01 00:00"),
            (
                {"rrule": "FREQ=MONTHLY;BYMONTHDAY=-1;UNTIL=24000301T000000Z"},
                "01-31 09:00, 02-29 09:00",
            ),
            (
                {"rrule": "FREQ=HOURLY;INTERVAL=7;BYHOUR=9,16;COUNT=3"},
                "01-31 09:00, 01-31 16:00, 02-07 09:00",
            ),
            ({"rrule": "FREQ=DAILY;BYMONTHDAY=-1;COUNT=2"}, "01-31 09:00, 02-29 09:00"),
            ({"rrule": "FREQ=YEARLY;BYMONTHDAY=5;COUNT=2"}, "02-05 09:00, 03-05 09:00"),
            ({"rrule": "DTSTART:24000601T120000Z\nRRULE:FREQ=YEARLY;COUNT=1"}, "06-01 12:00"),
        ]
    ):
        made = schedule(f"s{number}", since="2400-01-31T09:00:00", **rule)
        assert ", ".join(time[5:16] for time in made["all_next_occurrences"]) == expected, rule
        assert (
            made["next_occurrence"] == made["all_next_occurrences"][0].replace(" ", "T") + ".000Z"
        )


def test_an_old_start_keeps_its_beat(schedule):
    made = schedule(since="1980-01-01T00:00:07", recurrence="30 sec", enabled=False)
    assert {time[-2:] for time in made["all_next_occurrences"]} == {"07", "37"}
    assert moment(-60) < made["all_next_occurrences"][0].replace(" ", "T") < moment(60)


def test_each_mistake_is_named(schedule):
    for fields, named in [
        ({}, "'recurrence'"),
        ({"count": 2}, "'count'"),
        ({"recurrence": "often"}, "'recurrence'"),
        ({"recurrence": "0d"}, "'recurrence'"),
        ({"recurrence": "1d", "weekdays": ["monday"]}, "'weekdays'"),
        ({"recurrence": "1w", "weekdays": ["2mo"]}, "'weekdays'"),
        ({"recurrence": "1d", "until": "2001-01-01"}, "'until'"),
        ({"recurrence": "1d", "rrule": "FREQ=DAILY"}, "'rrule'"),
        ({"rrule": "FREQ=SOMETIMES"}, "SOMETIMES"),
        ({"rrule": "FREQ=DAILY;BYHOUR=99"}, "BYHOUR=99"),
        ({"rrule": "FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"}, "never occurs"),
        ({"rrule": "FREQ=SECONDLY;BYMONTH=2"}, "too short"),
        ({"count": 1, "since": "soon"}, "'since'"),
        ({"count": 1, "workflow_id": "instal"}, "did you mean 'install'"),
        ({"count": 1, "parameters": {"colour": 1}}, "colour"),
    ]:
        assert named in schedule(expect=400, **fields)["message"], fields


def test_each_occurrence_runs_once_through_kills(daemon, schedule):
    since = moment(1)
    schedule(since=since, recurrence="1 sec", count=3, execution_arguments={"force": True})
    wait_for(lambda: runs(daemon), "the first run")
    daemon.restart()
    daemon.restart()
    wait_for(lambda: read(daemon)["next_occurrence"] is None, "the last run")
    times = [daemon.finished(execution)["scheduled_for"] for execution in runs(daemon)]
    assert times == sorted(set(times)) and 2 <= len(times) <= 3 and times[0].startswith(since)
    assert read(daemon)["latest_execution_status"] == "terminated"


@pytest.mark.sqlite_only
def test_what_was_missed_runs_once_and_only_within_its_slip(daemon, schedule, tutti):
    for name, slip in [("patient", 180), ("strict", 10), ("new", 10)]:
        schedule(name, since=moment(1800), recurrence="1h", slip=slip)
    daemon.stop()
    with closing(sqlite3.connect(tutti.data / "tutti.db")) as database, database:
        hours = 24 * 3600 * 1000
        database.execute("UPDATE schedules SET since = since - ?1, next_at = next_at - ?1", [hours])
        # The last is as an update brings it, after a long wait in the queue.
        database.execute(
            "UPDATE schedules SET created_at = created_at - ? WHERE id <> 'new'", [hours]
        )
    daemon.start()

    assert "'slip'" in wait_for(lambda: read(daemon, "strict")["error"], "the verdict")
    wait_for(lambda: read(daemon, "patient")["latest_execution"], "the late run")
    wait_for(lambda: read(daemon, "new")["latest_execution"], "the first run")
    assert len(runs(daemon)) == 2
    assert all(s["next_occurrence"] > moment(0) for s in daemon.items("/execution-schedules"))


def test_a_failure_stops_it_if_asked(daemon, schedule, shop):
    daemon.deploy("shop", shop.path, {"marks": str(shop.path.parents[1] / "marks")})
    shop.fail("db.create")
    schedule(deployment="shop", recurrence="1h", stop_on_fail=True)
    wait_for(lambda: not read(daemon, deployment="shop")["enabled"], "the schedule to stop")
    assert read(daemon, deployment="shop")["latest_execution_status"] == "failed"
    path = "/execution-schedules/s"
    again = daemon.patch(
        path, {"enabled": True, "recurrence": "2d"}, expect=201, deployment_id="shop"
    )
    assert again["rule"] == {"recurrence": "2d"} and again["next_occurrence"] > moment(86400)
    daemon.delete(path, expect=204, deployment_id="shop")
    daemon.get(path, expect=404, deployment_id="shop")


def test_a_run_that_is_refused_says_why(daemon, schedule):
    schedule("early", workflow_id="uninstall", count=1)
    assert "not available" in wait_for(lambda: read(daemon, "early")["error"], "the refusal")

    schedule(api=member(daemon, "olga", "operations"), since=moment(3600), count=1)
    membership = {"tenant_name": "default_tenant", "username": "olga", "role": "viewer"}
    daemon.patch("/tenants/users", membership)
    daemon.patch("/execution-schedules/s", {"since": moment(2)}, deployment_id="empty")
    assert "'olga'" in wait_for(lambda: read(daemon)["error"], "the refusal")
    assert runs(daemon) == []


def test_an_execution_may_name_its_time(daemon, schedule):
    assert (
        daemon.execute("empty", "install", scheduled_time="240001311800+0130")["status"]
        == "scheduled"
    )
    (made,) = daemon.items("/execution-schedules")
    assert made["next_occurrence"] == "2400-01-31T16:30:00.000Z"
    for wrong in ("200101311800+0000", "tomorrow"):
        refusal = daemon.execute("empty", "install", scheduled_time=wrong, expect=400)
        assert "'scheduled_time'" in refusal["message"]


DECLARING = """
    labels: {{release: {{values: [{release}]}}}}
    deployment_settings:
      default_schedules:
        now: {{workflow: install, since: +0min, count: 1}}
        {name}: {{workflow: heal, since: "2030-07-01 3:00", timezone: Europe/Rome, recurrence: 1d}}
    node_templates: {{part: {{type: cloudify.nodes.Root}}}}
"""


def test_a_blueprint_declares_schedules_and_an_update_follows_it(daemon, blueprint):
    daemon.deploy("one", blueprint(DECLARING.format(release="a", name="old")))
    assert read(daemon, "old", "one")["since"] == "2030-07-01T01:00:00.000Z"
    daemon.finished(wait_for(lambda: runs(daemon), "the first run")[0])

    daemon.upload("two", blueprint(DECLARING.format(release="b", name="new")))
    path = "/deployment-updates/one/update/initiate"
    preview = daemon.post(path, {"blueprint_id": "two", "preview": True})
    assert [schedule["id"] for schedule in preview["schedules_to_create"]] == ["new"]
    assert preview["schedules_to_delete"] == ["old"]
    assert preview["labels_to_create"] == [{"key": "release", "value": "b"}]
    daemon.finished(daemon.post(path, {"blueprint_id": "two"})["execution_id"])
    assert [schedule["id"] for schedule in daemon.items("/execution-schedules")] == ["new", "now"]
    assert daemon.items("/labels/deployments/release") == ["a", "b"]
    assert len(runs(daemon)) == 1
