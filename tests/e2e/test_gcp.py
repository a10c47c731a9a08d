"""What each of the GCP plugin's tasks leaves in the cloud."""

import json
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from fakes.gcp import PROJECT, ZONE
from support.clouds import SERVE, Stack, blueprint_text, times, with_inputs
from support.gcp import (
    ARCHIVE,
    CERTIFICATE,
    IMAGE,
    adopted,
    config_of,
    everything,
    node,
    site_key,
    to,
)
from support.program import ROOT

HERE = f"zones/{ZONE}"


def metadata(instance):
    return {item["key"]: item["value"] for item in instance["metadata"]["items"]}


def seed_instance(gcp, name, **fields):
    return gcp.seed(
        f"{HERE}/instances/{name}",
        machineType=f"{HERE}/machineTypes/e2-micro",
        networkInterfaces=[{"network": "global/networks/default"}],
        disks=[{"boot": True, "source": gcp.seed(f"{HERE}/disks/{name}")["selfLink"]}],
        **fields,
    )


def test_every_task_runs_and_does_its_part(gcp, on_gcp, tutti):
    stack = on_gcp(*everything()).run("install")

    network = gcp.resources["global/networks/shop-net"]
    assert (network["autoCreateSubnetworks"], network["mtu"]) == (True, 1500)
    ssh = gcp.resources["global/firewalls/default-ssh"]
    assert ssh["allowed"] == [{"IPProtocol": "tcp", "ports": ["22"]}] and "sourceRanges" not in ssh
    group = gcp.resources[f"global/firewalls/{stack['open']['gcp_name']}"]
    assert group["allowed"] == [{"IPProtocol": "tcp", "ports": ["80", "8000-8080"]}]
    assert group["targetTags"] == stack["open"]["targetTags"] == ["web-tier"]

    key_file = Path(stack["key"]["gcp_private_key_path"])
    assert key_file.stat().st_mode & 0o777 == 0o600
    public = serialization.load_pem_private_key(key_file.read_bytes(), None).public_key()
    line = public.public_bytes(serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH)
    vm = gcp.resources[f"{HERE}/instances/vm"]
    assert metadata(vm)["ssh-keys"] == stack["app"]["sshKey"] == f"ada:{line.decode()} ada"

    assert gcp.buckets[PROJECT]["os.tar.gz"][1] == ARCHIVE
    boot = gcp.resources[f"{HERE}/disks/{stack['boot']['gcp_name']}"]
    assert boot["sourceImage"] == gcp.resources["global/images/os"]["selfLink"]
    data = gcp.resources[f"{HERE}/disks/data"]
    assert data["sizeGb"] == "20"
    disks = [(disk["source"], disk["boot"]) for disk in vm["disks"]]
    assert disks == [(boot["selfLink"], True), (data["selfLink"], False)]

    assert vm["tags"]["items"] == ["vm", "web-tier"]
    (card,) = vm["networkInterfaces"]
    assert stack["vm"]["ip"] == card["networkIP"]
    outside = card["accessConfigs"][0]["natIP"]
    assert stack["vm"]["public_ip_address"] == stack["outside"]["gcp_resource_id"] == outside
    (members,) = gcp.members.values()
    assert len(members) == 3 and gcp.one("instanceGroups")["namedPorts"][0]["port"] == 80

    service, proxy = gcp.one("backendServices"), gcp.one("targetHttpsProxies")
    assert service["healthChecks"] == [gcp.one("httpsHealthChecks")["selfLink"]]
    assert service["backends"] == [{"group": gcp.one("instanceGroups")["selfLink"]}]
    assert stack["service"]["gcp_backends"] == service["backends"]
    assert gcp.one("urlMaps")["defaultService"] == service["selfLink"]
    assert proxy["urlMap"] == gcp.one("urlMaps")["selfLink"]
    assert proxy["sslCertificates"] == [gcp.one("sslCertificates")["selfLink"]]
    rule = gcp.one("forwardingRules")
    assert (rule["target"], rule["portRange"]) == (proxy["selfLink"], "443-443")
    assert rule["IPAddress"] == gcp.one("addresses")["address"] == stack["address"]["gcp_ip"]

    stack.run("check_status").run("uninstall")
    assert gcp.leftovers() == [] and not key_file.exists()
    assert stack.left_in_instances() == [stack["app"]]
    (plugin,) = (each for each in tutti.json("plugins") if each["name"] == "gcp")
    assert len(plugin["implementations"]) == 44 and stack.tasks_not_run(plugin) == set()

    log = stack.log()
    for secret in (*gcp.tokens, gcp.key_file()["private_key"][40:80], site_key()[40:80]):
        assert secret not in log
    assert len(gcp.requests("POST", "/token")) == 2, "one login for each scope"


def test_the_example_goes_up_scales_heals_and_goes_down(gcp, gcp_daemon, tutti, tmp_path):
    (tmp_path / "key.json").write_text(json.dumps(gcp.key_file()))
    tutti.env |= gcp_daemon.client_env
    inputs = {"auth": tmp_path / "key.json", "certificate": CERTIFICATE, "private_key": site_key()}
    options = [word for name, value in inputs.items() for word in ("-i", f"{name}={value}")]
    shop = "-d", "shop"
    tutti("install", ROOT / "examples/gcp-balancer", *shop, *options)
    assert (
        f"https://{gcp.one('forwardingRules')['IPAddress']}/"
        in tutti("outputs", "-d", "shop").stdout
    )

    tutti("run", "scale", *shop, "-p", "scalable_entity_name=web", "-p", "delta=1")
    (members,) = gcp.members.values()
    lost, stopped, _ = members
    gcp.remove(lost)
    gcp.resources[stopped]["status"] = "TERMINATED"
    tutti("run", "heal", *shop)
    assert len(members) == 3
    for server in (gcp.resources[path] for path in members):
        assert server["status"] == "RUNNING" and "web" in server["tags"]["items"]
        assert server["networkInterfaces"][0]["network"] == gcp.one("networks")["selfLink"]
        assert "http.server" in metadata(server)["startup-script"]

    tutti("uninstall", *shop)
    assert gcp.leftovers() == []


def test_adopted_resources_are_used_and_left_as_they_were(gcp, on_gcp):
    vm = seed_instance(gcp, "old", tags={"items": ["own"]})
    gcp.seed(f"{HERE}/disks/kept")
    gcp.seed(f"{HERE}/instanceGroups/pool")
    gcp.seed(f"{HERE}/instanceGroups/theirs")
    allowed = [{"IPProtocol": "tcp"}]
    gcp.seed("global/firewalls/wall", allowed=allowed, targetTags=["own", "walled"])
    theirs = [{"group": gcp.resources[f"{HERE}/instanceGroups/theirs"]["selfLink"], "maxRate": 5}]
    gcp.seed("global/backendServices/shared", backends=theirs)
    fixed = gcp.seed("regions/europe-west1/addresses/fixed")

    def snapshot():
        def without_fingerprints(pairs):
            return {key: value for key, value in pairs if key != "fingerprint"}

        return json.loads(json.dumps(gcp.resources), object_pairs_hook=without_fingerprints)

    before = snapshot()
    links = to("security_group", "wall"), to("instance_group", "pool"), to("ip", "fixed")
    stack = on_gcp(
        {
            "network": adopted("Network", "default"),
            "wall": adopted("SecurityGroup", "wall"),
            "pool": adopted("InstanceGroup", "pool"),
            "fixed": adopted("StaticIP", "fixed"),
            "vm": adopted("Instance", "old", *links),
            "disk": adopted("Volume", "kept", to("disk", "vm")),
            "service": adopted("BackendService", "shared", ("uses_as_backend", "pool")),
        }
    ).run("install")
    assert vm["tags"]["items"] == ["own", "walled"] and len(vm["disks"]) == 2
    assert stack["vm"]["public_ip_address"] == fixed["address"]
    assert len(gcp.resources["global/backendServices/shared"]["backends"]) == 2

    stack.run("check_status").run("uninstall")
    assert snapshot() == before and not any(gcp.members.values())
    assert gcp.requests("DELETE") == []


def test_an_instance_takes_its_inputs_and_settings(gcp, on_gcp):
    settings = {
        "canIpForward": True,
        "description": "The shop",
        "tags": {"items": ["extra"]},
        "metadata": {"items": [{"key": "bucket", "value": "mine"}]},
    }
    links = to("keypair", "ada"), to("keypair", "bob"), to("ip", "outside")
    vm = node("Instance", *links, zone="us-central1-a", instance_additional_settings=settings)
    start = {
        "external_ip": True,
        "scopes": "compute.readonly, https://www.googleapis.com/auth/pubsub",
        "startup_script": {"type": "string", "string": 'echo "é" $HOME'},
        "user_data": "#cloud-config\n",
    }
    bob = node("KeyPair", user="bob", use_external_resource=True, public_key_path="bob.pub")
    nodes = {"ada": node("KeyPair", user="ada"), "bob": bob, "outside": node("ExternalIP")}
    stack = on_gcp(nodes | {"vm": with_inputs(vm, start=start)}, {"bob.pub": "ssh-ed25519 AAAA\n"})
    stack.run("install")

    made = gcp.one("instances")
    assert made["zone"].endswith("/us-central1-a") and stack["vm"]["gcp_zone"] == "us-central1-a"
    assert made["canIpForward"] and made["description"].startswith("The shop\nMade by Tutti")
    assert made["tags"]["items"] == [made["name"], "extra"]
    scopes = [scope.rpartition("/auth/")[2] for scope in made["serviceAccounts"][0]["scopes"]]
    assert scopes == ["compute.readonly", "pubsub"]
    assert metadata(made) == {
        "bucket": "mine",
        "ssh-keys": f"ada:{stack['ada']['gcp_public_key']} ada\nbob:ssh-ed25519 AAAA bob",
        "startup-script": 'echo "é" $HOME',
        "user-data": "#cloud-config\n",
    }
    (config,) = made["networkInterfaces"][0]["accessConfigs"]
    assert stack["outside"]["gcp_resource_id"] == config["natIP"]

    made["status"] = "TERMINATED"
    assert "has the status TERMINATED" in stack.failure("check_status")
    stack.run("start")
    assert made["status"] == "RUNNING"
    stack.run("uninstall")
    assert gcp.leftovers() == []


def test_names_are_made_fit_for_google(gcp, on_gcp):
    names = {
        "My_Disk": "my-disk",
        "9 lives?/../x&y=é": "a9livesxy",
        "trailing_-": "trailing",
        "x" * 70 + "_abc123": "x" * 57 + "abc123",
    }
    on_gcp({f"n{i}": node("Volume", name=name) for i, name in enumerate(names)}).run("install")
    assert {disk["name"] for disk in gcp.all("disks")} == set(names.values())


def test_one_name_for_several_instances_is_refused_before_anything_runs(gcp, on_gcp):
    nodes = {
        "first": node("Volume"),
        "disks": times(3, node("Volume", "first", name="data")),
        "nets": times(2, with_inputs(node("Network"), create={"network": {"name": "shop"}})),
    }
    error = on_gcp(nodes).failure("install")
    assert "node 'disks'" in error and "its 3 instances would all be called 'data'" in error
    assert "node 'nets'" in error and "its 2 instances would all be called 'shop'" in error
    assert gcp.inserted == {}


def test_a_named_node_cannot_be_scaled_out_but_an_adopted_or_numbered_one_can(gcp, on_gcp):
    gcp.seed(f"zones/{ZONE}/disks/old")
    numbered = {"concat": ["disk-", {"get_attribute": ["SELF", "node_instance_index"]}]}
    stack = on_gcp(
        {
            "named": node("Volume", name="data"),
            "adopted": times(2, adopted("Volume", "old")),
            "numbered": times(2, node("Volume", name=numbered)),
        }
    ).run("install")
    assert "would all be called 'data'" in stack.failure("scale", scalable_entity_name="named")
    assert len(stack.instances(node_id="named")) == 1
    assert {disk["name"] for disk in gcp.all("disks")} == {"data", "old", "disk-1", "disk-2"}


def test_references_may_have_any_of_their_forms(gcp, on_gcp):
    link = gcp.seed("global/httpHealthChecks/ping")["selfLink"]
    short = "global/httpHealthChecks/ping"
    forms = (
        link,
        short,
        "ping",
        f"v1/projects/{PROJECT}/{short}",
        f"beta/projects/{PROJECT}/{short}",
    )
    nodes = {f"n{i}": node("BackendService", health_check=form) for i, form in enumerate(forms)}
    nodes["routes"] = node("UrlMap", "n0", default_service={"get_attribute": ["n0", "gcp_name"]})
    nodes["proxy"] = node(
        "TargetProxy", "routes", url_map={"get_attribute": ["routes", "gcp_name"]}
    )
    proxy = {"get_attribute": ["proxy", "gcp_name"]}
    nodes["entrance"] = node("GlobalForwardingRule", "proxy", target_proxy=proxy)
    stack = on_gcp(nodes).run("install")
    assert [service["healthChecks"] for service in gcp.all("backendServices")] == [[link]] * 5
    assert gcp.one("forwardingRules")["target"] == gcp.one("targetHttpProxies")["selfLink"]
    assert stack["entrance"]["gcp_ip"] == gcp.one("forwardingRules")["IPAddress"]


def test_disk_relationships_may_point_either_way(gcp, on_gcp):
    contained = "file_system_contained_in_compute"
    stack = on_gcp(
        {
            "boot": node("Volume", name="boot", image=IMAGE),
            "data": node("Volume", name="data"),
            "vm": node("Instance", (contained, "boot"), to("disk", "data")),
            "late": node("Volume", (contained, "vm"), name="late"),
        }
    ).run("install")
    assert [disk["deviceName"] for disk in gcp.one("instances")["disks"]] == [
        "boot",
        "data",
        "late",
    ]
    stack.run("uninstall")
    assert [call.query["deviceName"] for call in gcp.requests("POST", "detach")] == ["late", "data"]
    assert gcp.leftovers() == []


@pytest.mark.parametrize("inputs", [{}, {"region": "europe-west1"}])
def test_a_static_address_serves_an_instance_and_outlives_it(gcp, on_gcp, inputs):
    fixed = with_inputs(node("StaticIP"), create=inputs)
    stack = on_gcp({"fixed": fixed, "vm": node("Instance", to("ip", "fixed"))}).run("install")
    address = gcp.one("addresses")
    assert address["region"].endswith("/europe-west1")
    assert ("reserved anew" in stack.log()) == (not inputs)

    stack.run("heal", node_instance_id=stack.instances(node_id="vm")[0]["id"], force_reinstall=True)
    (config,) = gcp.one("instances")["networkInterfaces"][0]["accessConfigs"]
    assert config["natIP"] == address["address"] == stack["fixed"]["gcp_ip"]
    stack.run("uninstall")
    assert gcp.leftovers() == []


def test_a_tag_stays_while_any_group_needs_it(gcp, on_gcp):
    vm = seed_instance(gcp, "old")
    rule = {"ip_protocol": "icmp", "source_tags": ["ops"]}
    nodes = {
        name: node("SecurityGroup", rules=[rule | {"target_tags": [name, "both"]}]) for name in "ab"
    }
    nodes["vm"] = adopted("Instance", "old", to("security_group", "a"), to("security_group", "b"))
    on_gcp(nodes).run("install").run("uninstall")
    sent = [call.json()["items"] for call in gcp.requests("POST", "setTags")]
    assert sent == [["a", "both"], ["a", "both", "b"], ["a", "both"], []]
    assert vm["tags"]["items"] == []


def test_rules_make_firewalls(gcp, on_gcp):
    classic = [
        {"ip_protocol": "tcp", "port": 22, "cidr_ip": "192.0.2.0/24"},
        {"ip_protocol": "icmp", "cidr_ip": "0.0.0.0/0"},
    ]
    later = [
        {"sources": ["192.0.2.1", "ops"], "allowed": {"tcp": None}},
        {"sources": ["0.0.0.0/0"], "allowed": {"tcp": 8080}},
    ]
    stack = on_gcp({"wall": node("SecurityGroup", rules=classic + later)}).run("install")
    merged, private, public = gcp.all("firewalls")
    assert merged["allowed"] == [{"IPProtocol": "tcp", "ports": ["22"]}, {"IPProtocol": "icmp"}]
    assert merged["sourceRanges"] == ["192.0.2.0/24", "0.0.0.0/0"]
    assert (private["sourceRanges"], private["sourceTags"]) == (["192.0.2.1"], ["ops"])
    assert public["allowed"] == [{"IPProtocol": "tcp", "ports": ["8080"]}]
    assert public["targetTags"] == stack["wall"]["targetTags"] == [merged["name"]]
    assert stack.log().count("each of their sources reaches all") == 1
    assert stack.log().count("no rule has target_tags") == 1
    stack.run("uninstall")
    assert gcp.leftovers() == []


def test_a_legacy_network_becomes_an_automatic_one(gcp, on_gcp):
    network = with_inputs(node("Network"), create={"network": {"IPv4Range": "10.0.0.0/16"}})
    assert "IPv4Range' is ignored" in on_gcp({"network": network}).run("install").log()
    assert gcp.one("networks")["autoCreateSubnetworks"]


def test_credentials_come_from_the_daemon_only_if_it_lends_them(gcp, serve, blueprint, tmp_path):
    (tmp_path / "key.json").write_text(json.dumps(gcp.key_file()))
    env = {
        "GOOGLE_APPLICATION_CREDENTIALS": str(tmp_path / "key.json"),
        "CLOUDSDK_COMPUTE_ZONE": ZONE,
        "TUTTI_GCP_ENDPOINT": gcp.url,
    }
    main = blueprint(blueprint_text("gcp", {"disk": node("Volume")}))
    daemon = serve(*SERVE, env=env)
    by_path = config_of(gcp) | {"auth": str(tmp_path / "key.json")}
    for name, config in {"none": {}, "path": by_path}.items():
        assert "not lent to tenant" in Stack(daemon, main, {"config": config}, name).failure(
            "install"
        )
    assert gcp.log == []
    as_text = config_of(gcp) | {"auth": json.dumps(gcp.key_file())}
    Stack(daemon, main, {"config": as_text}, "text").run("install")
    daemon.stop()

    daemon = serve(*SERVE, "--lend-credentials-to", "*", env=env)
    Stack(daemon, main, {"config": {}}, "lent").run("install")
    assert len(gcp.all("disks")) == 2


def rules(*given):
    return {"n": node("SecurityGroup", rules=list(given))}


# What is wrong, and what the error must say.
MISTAKES = [
    ({"n": node("Instance", image_id="")}, "'image_id' is required, unless"),
    ({"n": node("Volume", image="absent")}, "global/images/absent' was not found"),
    ({"n": adopted("Volume", "absent")}, "disks/absent was not found"),
    ({"n": adopted("Volume", "")}, "'resource_id' is required"),
    ({"n": adopted("Volume", "My_Disk")}, "did you mean 'my-disk'?"),
    ({"n": node("Instance", zone="../../global")}, "is not the name of a zone"),
    (
        {"n": times(2, node("Volume", name={"get_attribute": ["SELF", "size"]}))},
        "must leave the name empty",
    ),
    (
        {
            "g": node("InstanceGroup"),
            "n": node("Instance", to("instance_group", "g"), zone="us-central1-a"),
        },
        f"'n' would be in zone us-central1-a, but 'g' is in {ZONE}",
    ),
    (rules({"ip_protocol": "tcp"}), "'rules[0].cidr_ip' or source_tags is required"),
    (rules({"ip_protocol": "tcp", "cidr_ip": "::/0", "ports": 22}), "did you mean 'port'?"),
    (rules(), "'rules' must not be empty"),
    (
        {"n": with_inputs(node("FirewallRule"), create={"firewall_rule": {"allowed": [{}]}})},
        "would let in the whole internet",
    ),
    ({"n": node("HealthCheck", health_check_type="tcp")}, "must be http or https, not 'tcp'"),
    (
        {"n": node("HealthCheck", additional_settings={"timeout": 1})},
        "'additional_settings.timeout' is not known",
    ),
    (
        {"n": node("TargetProxy", url_map="m", ssl_certificate="c")},
        "needs the target_proxy_type https",
    ),
    (
        {"n": node("SslCertificate", private_key={"type": "url", "data": "x"})},
        "must be text or file",
    ),
    ({"n": with_inputs(node("Image"), create={"image_path": "../../key"})}, "../../key"),
    ({"n": times(2, node("KeyPair", private_key_path="one.pem"))}, "already holds another key"),
]


def test_a_mistake_is_explained_and_leaves_nothing(gcp, on_gcp):
    for number, (nodes, words) in enumerate(MISTAKES):
        stack = on_gcp(nodes, name=f"case{number}")
        assert words in stack.failure("install")
        assert "retry 1" not in stack.log()
        stack.run("uninstall")
        assert gcp.leftovers() == []
