"""The GCP plugin against a cloud that is slow, busy or failing, and with Tutti being killed."""

import time

import pytest
from fakes.gcp import PROJECT, ZONE
from fakes.gcp.common import error_reply
from fakes.gcp.tokens import pem_of, private_key
from fakes.server import LATE_SERVER_ERROR, LOST_REPLY, LOST_REQUEST, UNAVAILABLE, Fault, rate_limit
from support.clouds import blueprint_text, times, with_inputs
from support.gcp import ARCHIVE, adopted, config_of, everything, node, to
from support.kills import survive_kills
from support.waiting import wait_for

DISK = f"zones/{ZONE}/disks/data"
ONE_DISK = {"disk": node("Volume", name="data")}
ONE_IMAGE = {"os": with_inputs(node("Image"), create={"image_name": "os", "image_path": "os.tgz"})}


def refusal(status, reason, message="No."):
    return Fault(status, body=error_reply(status, reason, message).body)


def test_a_stack_survives_random_kills(gcp, gcp_daemon, blueprint):
    nodes, files = everything()
    gcp.latency = 0.005

    def installed():
        # 15 nodes make one resource each, and the workers two, each with a boot disk.
        assert len(gcp.inserted) == 17 and set(gcp.inserted.values()) == {1}
        assert len(gcp.leftovers()) == 17 + 2 + len(["os.tar.gz"])
        vm = gcp.resources[f"zones/{ZONE}/instances/vm"]
        assert len(vm["disks"]) == 2 and vm["tags"]["items"] == ["vm", "web-tier"]
        assert [len(members) for members in gcp.members.values()] == [3]
        assert len(gcp.one("backendServices")["backends"]) == 1
        gcp.inserted.clear()

    def uninstalled():
        assert gcp.leftovers() == []

    main = blueprint(blueprint_text("gcp", nodes), files)
    survive_kills(
        gcp_daemon,
        main,
        {"config": config_of(gcp)},
        installed=installed,
        uninstalled=uninstalled,
        progress=lambda: len(gcp.log),
        stride=25,
    )


@pytest.mark.parametrize("remembers_requests", [True, False])
def test_a_change_that_meets_trouble_is_made_once(gcp, on_gcp, remembers_requests):
    gcp.remembers_requests = remembers_requests
    stack = on_gcp(ONE_DISK)
    for fault in (
        LOST_REPLY,
        LOST_REQUEST,
        LATE_SERVER_ERROR,
        UNAVAILABLE,
        refusal(403, "rateLimitExceeded"),
    ):
        gcp.inserted.clear()
        gcp.log.clear()
        hit = [gcp.inject(fault, method, "/disks", times=2) for method in ("POST", "DELETE")]
        stack.run("install")
        assert gcp.inserted == {DISK: 1}
        assert len({call.query["requestId"] for call in gcp.requests("POST", "/disks")}) == 1
        stack.run("uninstall")
        assert gcp.leftovers() == [] and [each.hits for each in hit] == [2, 2]


def test_retry_after_is_honoured(gcp, on_gcp):
    stack = on_gcp(ONE_DISK)
    gcp.inject(rate_limit(1), "POST", "/disks")
    began = time.monotonic()
    stack.run("install")
    assert time.monotonic() - began >= 1 and len(gcp.requests("POST", "/disks")) == 2


def test_a_revoked_or_expired_token_is_replaced(gcp, on_gcp):
    stack = on_gcp(ONE_DISK).run("install")
    gcp.tokens.clear()
    gcp.token_lifetime = 2
    stack.run("check_status")
    time.sleep(2)
    stack.run("uninstall")
    assert len([call for call in gcp.log if call.reply.status == 401]) == 1
    assert len(gcp.requests("POST", "/token")) >= 3


def test_a_bad_key_is_explained_and_not_shown(gcp, on_gcp):
    other = pem_of(private_key("another's"))
    cases = {
        "invalid_grant: Invalid JWT Signature": gcp.key_file() | {"private_key": other},
        "not an RSA private key": gcp.key_file() | {"private_key": other[:400]},
        "is not the JSON key of a service account": other,
        "'gcp_config.auth.client_email' is required": {"private_key": other},
    }
    for number, (words, auth) in enumerate(cases.items()):
        stack = on_gcp(ONE_DISK, name=f"case{number}", auth=auth)
        assert words in stack.failure("install") and other[40:80] not in stack.log()
    assert len(gcp.log) == 1


def test_errors_carry_googles_words(gcp, on_gcp):
    stack = on_gcp(ONE_DISK)
    gcp.inject(
        refusal(403, "forbidden", "Required 'compute.disks.create' permission"), "POST", "/disks"
    )
    assert "Required 'compute.disks.create' permission" in stack.failure("install")
    gcp.fail_operation("insert", "QUOTA_EXCEEDED", "Quota 'DISKS_TOTAL_GB' exceeded.", 403)
    assert f"create {DISK}: Quota 'DISKS_TOTAL_GB' exceeded." in stack.failure("install")
    assert len(gcp.requests("POST", "/disks")) == 2 and gcp.leftovers() == []


def test_an_operation_that_fails_for_now_is_begun_again(gcp, on_gcp):
    gcp.fail_operation("insert", "ZONE_RESOURCE_POOL_EXHAUSTED", "The zone is full.", 503)
    gcp.fail_operation("insert", "RESOURCE_OPERATION_RATE_EXCEEDED", "Too frequent.", 403)
    gcp.fail_operation("delete", "RESOURCE_IN_USE_BY_ANOTHER_RESOURCE", "In use.", 400)
    stack = on_gcp(ONE_DISK).run("install")
    assert len({call.query["requestId"] for call in gcp.requests("POST", "/disks")}) == 3
    stack.run("uninstall")
    assert gcp.leftovers() == [] and "The zone is full." in stack.log()


def test_the_failure_of_an_operation_is_seen_though_its_reply_was_lost(gcp, on_gcp):
    stack = on_gcp({"network": node("Network")})
    gcp.operation_time = 3600
    gcp.inject(Fault(503, takes_effect=True, headers={"Retry-After": "0.3"}), "POST", "/networks")
    gcp.fail_operation("insert", "QUOTA_EXCEEDED", "Quota 'NETWORKS' exceeded.", 403)
    execution = stack.start("install", until=lambda: gcp.requests("GET", "/operations/"))
    gcp.operation_time = 0
    assert "Quota 'NETWORKS'" in stack.daemon.finished(execution, "failed")["error"]


def test_a_namesake_is_neither_taken_nor_deleted(gcp, on_gcp):
    stack = on_gcp(ONE_DISK)
    gcp.seed(DISK, description="Payroll")
    assert f"{DISK} already exists (Payroll)" in stack.failure("install")
    stack.run("uninstall")

    gcp.remove(DISK)
    stack.run("install")
    gcp.remove(DISK)
    gcp.seed(DISK)
    assert "does not exist" in stack.failure("check_status")
    stack.run("uninstall")
    assert gcp.requests("DELETE") == []


def test_an_uninstall_finds_what_a_cancelled_install_had_asked_for(gcp, on_gcp):
    stack = on_gcp(ONE_DISK)
    gcp.operation_time = 3600
    stack.cancel(stack.start("install", until=lambda: gcp.running))
    execution = stack.start("uninstall", until=lambda: gcp.requests("DELETE"))
    gcp.operation_time = 0
    stack.daemon.finished(execution)
    assert gcp.inserted == {DISK: 1} and gcp.leftovers() == []


def test_a_resource_in_use_is_waited_for(gcp, on_gcp):
    network = with_inputs(node("Network"), create={"network": {"name": "net"}})
    stack = on_gcp({"network": network}).run("install")
    gcp.seed(
        "global/firewalls/theirs", network="global/networks/net", denied=[{"IPProtocol": "all"}]
    )
    execution = stack.start("uninstall", until=lambda: len(gcp.requests("DELETE")) > 4)
    assert "already being used by" in stack.log()
    gcp.remove("global/firewalls/theirs")
    stack.daemon.finished(execution)
    assert gcp.leftovers() == []


def test_waits_hold_no_thread(gcp, serve, blueprint):
    daemon = serve("--offline", "--concurrency", 2)
    main = blueprint(blueprint_text("gcp", {"disk": times(20, node("Volume"))}))
    daemon.deploy("many", main, {"config": config_of(gcp)})
    gcp.operation_time = 3600
    execution = daemon.execute("many", "install")
    wait_for(lambda: len(gcp.running) == 20, "all the disks to be under way")
    gcp.operation_time = 0
    daemon.finished(execution)
    assert gcp.connections <= 4


def test_deployments_that_edit_one_service_keep_each_others_backends(gcp, on_gcp):
    gcp.seed("global/backendServices/shared")
    nodes = {
        "group": times(2, node("InstanceGroup")),
        "service": adopted("BackendService", "shared", ("uses_as_backend", "group")),
    }
    stacks = [on_gcp(nodes, name=name) for name in ("one", "two", "three")]
    stale = gcp.inject(refusal(412, "conditionNotMet"), "PATCH", times=2)
    daemon = stacks[0].daemon

    def together(workflow, chosen):
        for execution in [daemon.execute(stack.name, workflow) for stack in chosen]:
            daemon.finished(execution)
        backends = gcp.resources["global/backendServices/shared"].get("backends", [])
        assert {each["group"] for each in backends} == {
            g["selfLink"] for g in gcp.all("instanceGroups")
        }
        return len(backends)

    assert together("install", stacks) == 6 and stale.hits == 2
    assert together("uninstall", stacks[1:]) == 2
    assert together("uninstall", stacks[:1]) == 0


def test_a_member_is_not_missed_when_another_leaves_between_two_pages(gcp, on_gcp, monkeypatch):
    nodes = {"group": node("InstanceGroup"), "vm": node("Instance", to("instance_group", "group"))}
    stack = on_gcp(nodes).run("install")
    (members,) = gcp.members.values()
    members[:0] = ["leaving", "staying"]
    give_page = gcp._page

    def give_page_and_lose_a_member(request, items):
        if request.path.endswith("listInstances") and "leaving" in members:
            members.remove("leaving")
        return give_page(request, items)

    monkeypatch.setattr(gcp, "_page", give_page_and_lose_a_member)
    stack.run("uninstall")
    assert len(gcp.requests("POST", "removeInstances")) == 1


def test_every_page_of_a_groups_members_is_read(gcp, on_gcp):
    nodes = {
        "group": node("InstanceGroup"),
        "vm": times(5, node("Instance", to("instance_group", "group"))),
    }
    stack = on_gcp(nodes).run("install")
    assert [len(members) for members in gcp.members.values()] == [5]
    stack.run("uninstall")
    assert any("pageToken" in call.query for call in gcp.requests("POST", "listInstances"))
    assert (
        len([op for op in gcp.operations.values() if op["operationType"] == "removeInstances"]) == 5
    )


def test_an_upload_carries_on_where_it_stopped(gcp, on_gcp):
    gcp.kept_of_a_chunk = 256 * 1024
    stack = on_gcp(ONE_IMAGE, {"os.tgz": ARCHIVE})
    gcp.inject(Fault(308, takes_effect=True, body=b""), "PUT")  # Lets the first question by.
    gcp.inject(Fault(503, takes_effect=True, headers={"Retry-After": "0.3"}), "PUT")
    stack.run("install")
    assert gcp.buckets[PROJECT]["os.tar.gz"][1] == ARCHIVE and len(gcp.uploads) == 1
    ranges = [call.headers["Content-Range"].removesuffix("/600000") for call in gcp.requests("PUT")]
    assert ranges == [
        "bytes *",
        "bytes 0-599999",
        "bytes *",
        "bytes 262144-599999",
        "bytes 524288-599999",
    ]


def test_somebody_elses_archive_is_neither_replaced_nor_deleted(gcp, on_gcp):
    stack = on_gcp(ONE_IMAGE, {"os.tgz": ARCHIVE}).run("install")
    stored, _ = gcp.buckets[PROJECT]["os.tar.gz"]
    del stored["metadata"]
    stack.run("uninstall").run("install").run("uninstall")
    assert gcp.leftovers() == ["os.tar.gz"] and len(gcp.uploads) == 1
    stored["md5Hash"] = "AAAA"
    assert "already has another 'os.tar.gz'" in stack.failure("install")
