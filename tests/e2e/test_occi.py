"""What each of the OCCI plugin's tasks leaves on a site, in three dialects."""

import base64
import time

import pytest
import yaml
from fakes.occi import DIALECTS, FakeOcci
from fakes.occi.text import INFRASTRUCTURE, USER_DATA, Entity
from fakes.server import LATE_SERVER_ERROR, LOST_REPLY, UNAVAILABLE, Fault, rate_limit
from support.clouds import LEND, PROMPT, SERVE, Stack, blueprint_text, times, with_inputs
from support.kills import survive_kills
from support.occi import ATTACHED, CONTAINED, link, server, volume
from support.program import ROOT

PUBLIC = {"network": "PUBLIC", "network_pool": "public"}
every_dialect = pytest.mark.parametrize("occi", DIALECTS, indirect=True)


def terms(entity):
    return [mixin.partition("#")[2] for mixin in entity.mixins]


def user_data(entity):
    text = base64.b64decode(entity.attributes["org.openstack.compute.user_data"]).decode()
    assert text.startswith("#cloud-config\n")
    return yaml.safe_load(text)


def made_links(occi, entity):
    return [each for each in occi.links(entity) if not each.id.endswith("_0")]


@every_dialect
@pytest.mark.parametrize("in_headers", [False, True])
def test_every_task_runs_and_does_its_part(occi, on_occi, tutti, in_headers):
    occi.in_headers = in_headers
    extra = {"packages": ["nginx"], "runcmd": ["echo 'é: \"x\"' #"], "ssh_pwauth": False}
    login = {"username": "ada", "public_key": "ssh-ed25519 AAAA", "data": extra}
    nodes = {
        "vm": server(
            PUBLIC | {"availability_zone": "north"}, name="Web; no_1, é", cloud_config=login
        ),
        "data": volume(link(ATTACHED, "vm"), availability_zone="north"),
        "scratch": volume(link(CONTAINED, "vm"), name="Scratch", size=3),
    }
    stack = on_occi(occi, nodes).run("install")

    (vm,) = occi.all("compute")
    assert (vm.state, vm.title) == ("active", "Web; no_1, é")
    assert vm.attributes["occi.compute.hostname"] == "web-no-1"
    assert terms(vm) == ["debian", "small", "north", "user_data"] and USER_DATA in vm.mixins
    user = {"name": "ada", "sudo": "ALL=(ALL) NOPASSWD:ALL", "lock_passwd": True}
    assert (
        user_data(vm) == {"users": [user | {"ssh_authorized_keys": ["ssh-ed25519 AAAA"]}]} | extra
    )
    assert stack["vm"]["occi_resource_url"] == occi.endpoint + occi.path(vm)

    *attached, outside = made_links(occi, vm)
    assert terms(outside) == ["public"]
    assert stack["vm"]["occi_network_link_url"] == occi.endpoint + occi.path(outside)
    addresses = [
        each.attributes["occi.networkinterface.address"] for each in occi.all("networkinterface")
    ]
    # On ooi the later address is a floating one, which goes first.
    assert stack["vm"]["networks"] == (addresses[::-1] if occi.dialect.name == "ooi" else addresses)
    assert stack["vm"]["ip"] == stack["vm"]["networks"][0]

    by_title = {each.target.title: each for each in attached}
    assert stack["data"]["occi_resource_title"].startswith("cfy-disk-data_")
    for name, size, mixins in ("data", 10, ["north"]), ("scratch", 3, []):
        each = by_title[stack[name]["occi_resource_title"]]
        assert (each.target.state, terms(each.target)) == ("online", mixins)
        assert each.target.attributes["occi.storage.size"] == size
        assert each.state == occi.dialect.attached
        assert stack[name]["device"] == each.attributes["occi.storagelink.deviceid"]
        assert stack[name]["occi_storage_link_url"] == occi.endpoint + occi.path(each)

    stack.run("check_status").run("stop")
    assert vm.state == occi.dialect.stopped
    stack.run("start")
    assert vm.state == "active"
    stack.run("uninstall")
    assert occi.leftovers() == [] and stack.left_in_instances() == []
    assert len(occi.requests("DELETE", occi.dialect.storagelink)) == 2
    (plugin,) = (each for each in tutti.json("plugins") if each["name"] == "occi")
    assert len(plugin["implementations"]) == 9 and stack.tasks_not_run(plugin) == set()


def test_the_example_goes_up_and_down(occi, serve):
    inputs = {"site": {"endpoint": occi.endpoint}, "image": "debian", "size": "small"}
    inputs |= {"network": "PUBLIC", "public_key": "ssh-ed25519 AAAA"}
    main = ROOT / "examples/occi-server/blueprint.yaml"
    stack = Stack(serve(*SERVE), main, inputs).run("install")
    (web,) = occi.all("compute")
    disk, outside = (each.attributes for each in made_links(occi, web))
    assert stack.outputs() == {
        "url": f"http://{outside['occi.networkinterface.address']}/",
        "device": disk["occi.storagelink.deviceid"],
    }
    assert user_data(web)["packages"] == ["nginx"]
    stack.run("uninstall")
    assert occi.leftovers() == []


def test_cloud_config_may_be_absent_or_for_root_or_replace_the_users(occi, on_occi):
    configs = {
        "absent": {},
        "empty": {"cloud_config": {"username": "", "public_key": "", "data": {}}},
        "root": {"cloud_config": {"username": "root"}},
        "key": {"cloud_config": {"public_key": "ssh-rsa AAAA"}},
        "own": {"cloud_config": {"username": "ada", "data": {"users": []}}},
    }
    on_occi(occi, {name: server(name=name, **given) for name, given in configs.items()}).run(
        "install"
    )
    made = {each.title: each for each in occi.all("compute")}
    assert terms(made["absent"]) == terms(made["empty"]) == ["debian", "small"]
    assert user_data(made["root"])["disable_root"] is False
    assert user_data(made["key"]) == {"ssh_authorized_keys": ["ssh-rsa AAAA"]}
    assert user_data(made["own"]) == {"users": []}


def test_a_site_without_openstacks_user_data_gets_the_standard_one(occi, on_occi):
    standard = f"{INFRASTRUCTURE}/compute#user_data"
    occi.mixins[standard] = occi.mixins.pop(USER_DATA)
    on_occi(occi, {"vm": server(cloud_config={"username": "ada"})}).run("install")
    (vm,) = occi.all("compute")
    assert standard in vm.mixins
    assert b'"ada"' in base64.b64decode(vm.attributes["occi.compute.userdata"])


@pytest.mark.parametrize("occi", ["rocci"], indirect=True)
def test_a_stopped_server_takes_and_gives_up_volumes(occi, on_occi):
    stack = on_occi(occi, {"vm": server(), "data": volume(link(ATTACHED, "vm"))}).run("install")
    (vm,) = occi.all("compute")
    vm.state = "suspended"
    for delta, attached in (1, 2), (-1, 1):
        stack.run("scale", scalable_entity_name="data", delta=delta)
        assert len(made_links(occi, vm)) == len(occi.all("storage")) == attached


def test_a_server_may_be_the_source_of_an_attachment(occi, on_occi):
    vm = server() | {"relationships": [link(ATTACHED, "data")]}
    stack = on_occi(occi, {"vm": vm, "data": volume()}).run("install")
    (attached,) = occi.all("storagelink")
    assert stack["data"]["device"] == attached.attributes["occi.storagelink.deviceid"]
    stack.run("uninstall")
    assert occi.leftovers() == []


@every_dialect
def test_a_volume_that_stays_attached_goes_with_its_server_but_no_other_does(occi, on_occi):
    kept = link(CONTAINED, "vm", unlink={"skip_action": True})
    hasty = with_inputs(volume(kept), delete={"wait_finish": False})
    stack = on_occi(occi, {"vm": server(), "hasty": hasty, "patient": volume(kept)}).run("install")
    theirs = occi.seed(Entity("storage", "theirs", "online"))
    occi.seed(Entity("storagelink", "l", source=occi.all("compute")[0], target=theirs))

    stack.run("uninstall")
    assert occi.leftovers() == [] and occi.all("storage") == [theirs]
    assert occi.requests("DELETE", occi.dialect.storagelink) == []
    assert stack.log().count("is not deleted with the server") == 1
    assert stack.left_in_instances() == []


def test_without_wait_finish_an_operation_ends_once_it_is_accepted(occi, on_occi):
    hasty = {"wait_finish": False}
    nodes = {
        "vm": with_inputs(server(), stop=hasty, delete=hasty),
        "spare": with_inputs(volume(), delete=hasty),
    }
    stack = on_occi(occi, nodes).run("install")
    occi.delay = 3600
    stack.run("uninstall")
    assert [call.query for call in occi.requests("POST", "/compute/.")][-1] == {"action": "stop"}
    assert [each.becomes for each in occi.all("compute") + occi.all("storage")] == ["gone"] * 2


def test_a_volume_whose_detachment_was_not_awaited_is_deleted_in_the_end(occi, on_occi):
    hasty = link(ATTACHED, "vm", unlink={"wait_finish": False})
    stack = on_occi(occi, {"vm": server(), "data": volume(hasty)}).run("install")
    occi.delay = 3600
    execution = stack.start("uninstall", until=lambda: "will be deleted with" in stack.log())
    assert [each.becomes for each in occi.all("storagelink")] == ["gone"]
    occi.delay = 0
    stack.daemon.finished(execution)
    assert occi.leftovers() == []


@pytest.mark.parametrize("occi", ["rocci"], indirect=True)
def test_a_retry_interval_is_the_longest_pause(occi, on_occi):
    often = {"start_retry_interval": 0}
    nodes = {
        "often": with_inputs(server(name="often"), start=often),
        "seldom": server(name="seldom"),
    }
    occi.delay = 3600
    stack = on_occi(occi, nodes)

    def looks(title):
        return sum(
            len(occi.requests("GET", occi.path(s))) for s in occi.all("compute") if s.title == title
        )

    # The pauses of the other grow towards its 30 s.
    execution = stack.start("install", until=lambda: looks("often") > looks("seldom") + 6 > 6)
    occi.delay = 0
    stack.daemon.finished(execution)


def test_check_status_tells_heal_what_to_make_again(occi, on_occi):
    stack = on_occi(occi, {"vm": server(), "data": volume(link(ATTACHED, "vm"))}).run("install")
    (old,), (data,) = occi.all("compute"), occi.all("storage")
    old.state = "error"
    assert "is in the state error" in stack.failure("check_status")
    assert "is in the state error" in stack.failure("start")
    occi.remove(old)
    stack.run("heal")
    (attached,) = occi.links(data)
    assert attached.source.state == "active" and occi.created["storage"] == 1


def test_a_mistake_is_explained_and_makes_nothing(occi, on_occi):
    cases = [
        (
            server({"os_tpl": "debain"}),
            {},
            "is 'debain', which the server does not offer; did you mean 'debian'?",
        ),
        (server({"resource_tpl": "debian"}), {}, "does not offer; it has small"),
        (server(PUBLIC | {"network_pool": "x"}), {}, "'resource_config.network_pool' is 'x'"),
        (server(name='a"\nCategory: b'), {}, "OCCI servers garble"),
        (volume(size=0), {}, "'size' must be a number of gigabytes"),
        (volume(), {"auth": "oauth"}, "must be none, basic, digest, token or x509"),
        (volume(), {"endpoint": "occi.example"}, "must begin with https://"),
        (volume(), {"endpoint": occi.url}, "/-/ answered 404"),
    ]
    for number, (template, config, words) in enumerate(cases):
        stack = on_occi(occi, {"n": template}, f"case{number}", **config)
        assert words in stack.failure("install")
        stack.run("uninstall")
        assert stack.left_in_instances() == []
    assert occi.requests("POST") == []


def test_a_refusal_is_quoted_with_its_request_id(occi, on_occi):
    occi.inject(
        Fault(413, body="Quota exceeded for cores", headers={"X-Request-Id": "r-7"}), "POST"
    )
    error = on_occi(occi, {"vm": server()}).failure("install")
    assert "/compute/ answered 413: Quota exceeded for cores (request r-7)" in error


def test_only_404_means_gone(occi, on_occi):
    stack = on_occi(occi, {"data": volume()}).run("install")
    occi.inject(Fault(403), "GET", "/storage/.")
    assert "answered 403" in stack.failure("uninstall")
    stack.run("uninstall")
    assert occi.leftovers() == []


def test_a_stored_url_that_is_no_entity_of_the_endpoint_is_left_alone(occi, on_occi, running):
    other = running(FakeOcci("ooi"))
    stack = on_occi(occi, {"data": volume()}).run("install")
    urls = {
        f"{occi.endpoint}/storage/": "is not one entity",
        f"{occi.endpoint}/storage": "is not one entity",
        f"{other.endpoint}/storage/1": "is not at the endpoint",
    }
    for url, words in urls.items():
        (instance,) = stack.instances()
        change = {"version": instance["version"], "runtime_properties": {"occi_resource_url": url}}
        stack.daemon.patch(f"/node-instances/{instance['id']}", change)
        assert words in stack.failure("uninstall")
    assert occi.requests("DELETE") == other.log == []


def test_a_server_that_misnames_itself_is_still_the_only_one_called(occi, on_occi, running):
    other = running(FakeOcci("ooi"))
    occi.own_name = other.url
    on_occi(occi, {"vm": server(), "data": volume(link(ATTACHED, "vm"))}).run("install").run(
        "uninstall"
    )
    assert occi.created["storagelink"] == 1 and occi.leftovers() == other.log == []


@every_dialect
def test_a_lost_reply_makes_no_twin(occi, on_occi):
    title = {"occi.core.title": "Worker"}
    theirs = occi.seed(Entity("compute", "theirs", "active", title))
    nodes = {"vm": times(3, server(PUBLIC, name="Worker")), "data": volume(link(CONTAINED, "vm"))}
    faults = [
        occi.inject(fault, "POST", occi.collection(kind) + "$")
        for kind in ("compute", "storage", "storagelink", "networkinterface")
        for fault in (LOST_REPLY, LATE_SERVER_ERROR)
    ]
    occi.delay = 0
    stack = on_occi(occi, nodes).run("install")
    assert set(occi.created.values()) == {3} and all(each.hits for each in faults)
    urls = {each["runtime_properties"]["occi_resource_url"] for each in stack.instances()}
    assert len(urls) == 6
    occi.inject(LOST_REPLY, "DELETE", times=3)
    stack.run("uninstall")
    assert occi.leftovers() == [] and occi.all("compute") == [theirs]


def test_namesakes_after_a_lost_reply_are_reported_and_not_deleted(occi, on_occi):
    occi.inject(Fault(503, takes_effect=True), "POST")
    blind = occi.inject(
        Fault(503, headers={"Retry-After": "0.3"}), "GET", "/storage/.", times=10**6
    )
    stack = on_occi(occi, {"data": volume(name="Data")})
    execution = stack.start("install", until=lambda: blind.hits)
    occi.seed(Entity("storage", "theirs", "online", {"occi.core.title": "Data"}))
    blind.left = 0
    assert "all have that title" in stack.daemon.finished(execution, "failed")["error"]
    assert len(occi.all("storage")) == 2 and occi.requests("DELETE") == []


def test_an_uninstall_finds_what_a_cancelled_install_had_asked_for(occi, on_occi):
    occi.inject(Fault(503, takes_effect=True, headers={"Retry-After": "600"}), "POST")
    stack = on_occi(occi, {"vm": server(name="Web")})
    stack.cancel(stack.start("install", until=lambda: occi.created))
    stack.run("uninstall")
    assert occi.leftovers() == []


def test_throttling_and_outages_are_waited_out(occi, on_occi):
    stack = on_occi(occi, {"data": volume()})
    occi.inject(UNAVAILABLE, "GET", times=5)
    occi.inject(rate_limit(0.5), "POST")
    occi.inject(Fault(413, headers={"Retry-After": "0.5"}), "POST")
    began = time.monotonic()
    stack.run("install")
    assert time.monotonic() - began >= 1 and occi.created == {"storage": 1}


def test_a_stack_survives_random_kills(running, pki, serve, blueprint):
    occi = running(FakeOcci("ooi", "x509", pki.server_context()))
    occi.latency = 0.005
    kept = link(CONTAINED, "workers", unlink={"skip_action": True})
    nodes = {
        "front": server(PUBLIC),
        "data": volume(link(ATTACHED, "front")),
        "workers": times(2, server(name="Worker")),
        "scratch": volume(kept, name="Scratch"),
    }
    config = {"endpoint": occi.endpoint, "auth": "x509", "voms": True}
    config |= {"user_cred": pki["proxy.pem"], "ca_path": pki["authorities"]}

    def installed():
        assert occi.created == {"compute": 3, "storage": 3, "storagelink": 3, "networkinterface": 1}
        assert [each.state for each in occi.all("compute")] == ["active"] * 3
        assert len({each.source.id for each in occi.all("storagelink")}) == 3
        occi.created.clear()

    def uninstalled():
        assert occi.leftovers() == []

    survive_kills(
        serve(*SERVE, *LEND, env=PROMPT),
        blueprint(blueprint_text("occi", nodes)),
        {"config": config},
        installed=installed,
        uninstalled=uninstalled,
        progress=lambda: len(occi.log),
    )
