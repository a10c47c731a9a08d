"""What goes wrong fails at once and says why; what is merely unusual works."""

import hashlib
import re

import pytest
from fakes.server import FakeServer, Reply, route
from stacks import adopted, node, start_daemon, unique

SUBNET = {"ip_version": 4, "cidr": "10.7.0.0/24"}


@pytest.fixture(scope="module")
def daemon(tutti, cloud):
    """It retries as by default, so an error that is not final would outlast a test's patience."""
    return start_daemon(tutti, cloud)


def test_a_wrong_password_is_named_but_not_shown(cloud, deploy):
    stack = deploy(cloud.config | {"password": "not-the-password"}, net=node("Network"))
    error = stack.run("install", "failed")
    assert re.search(
        rf"node 'net' .* attempt 1: the login of '{cloud.config['username']}' was refused: "
        r"POST \S+/v3/auth/tokens answered 401: .* authentication\. \(request req-[-\w]+\)",
        error,
    )
    assert "not-the-password" not in str(stack.events())


def test_an_application_credential_and_an_address_of_keystone_v2_work(cloud, deploy):
    path = f"/users/{cloud.user_id}/application_credentials"
    made = cloud.keystone.post(path, application_credential={"name": unique("credential")})
    config = {key: value for key, value in cloud.config.items() if key in ("region", "ca_cert")}
    config["auth_url"] = cloud.keystone.url.replace("/v3", "/v2.0")
    config |= {f"application_credential_{key}": made[key] for key in ("id", "secret")}
    stack = deploy(config, net=node("Network"))
    stack.run("install")
    assert cloud.neutron.get(f"/networks/{stack.id('net')}")["project_id"] == cloud.project_id
    stack.run("uninstall")
    cloud.keystone.delete(f"{path}/{made['id']}")


def test_each_service_is_quoted_with_its_request_id(site, deploy):
    stack = deploy(
        net=node("Network", network={"colour": "red"}),
        volume=node("Volume", volume={"size": 1, "volume_type": "golden"}),
        group=node("ServerGroup", policy="nearness"),
    )
    error = stack.run("install", "failed")
    for words in (
        r"'net' .* POST \S+/networks answered 400: Unrecognized attribute\(s\) 'colour'",
        r"'volume' .* POST \S+/volumes answered 404: Volume type with name golden could not",
        r"'group' .* POST \S+/os-server-groups answered 400: Invalid input .* nearness",
    ):
        assert re.search(words + r".* \(request req-[-\w]+\)", error), error


@pytest.mark.parametrize(
    "mistake, words",
    [
        ("image", "image '{image}x' was not found"),
        ("flavor", "flavor '{flavor}x' was not found; did you mean '{flavor}'"),
        ("region", "in region 'Atlantis', only in"),
    ],
)
def test_an_unknown_name_is_named(cloud, site, deploy, mistake, words):
    names = {key: site[key] + "x" * (key == mistake) for key in ("image", "flavor")}
    config = cloud.config | ({"region": "Atlantis"} if mistake == "region" else {})
    stack = deploy(config, server=node("Server", **names))
    assert words.format(**site) in stack.run("install", "failed")


def test_a_server_that_cannot_be_placed_fails_with_novas_reason(admin, cloud, site, deploy):
    size = {"name": unique("chimera"), "ram": 2048, "vcpus": 1, "disk": 20}
    flavor = admin.nova.post("/flavors", flavor=size)["id"]
    try:
        traits = {f"trait:HW_CPU_{name}": "required" for name in ("X86_AVX", "AARCH64_SVE")}
        admin.nova.post(f"/flavors/{flavor}/os-extra_specs", extra_specs=traits)
        server = node("Server", image=site["image"], flavor=flavor, server={"nics": "none"})
        stack = deploy(server=server)
        assert "has the status ERROR: No valid host" in stack.run("install", "failed")
        failed = stack.id("server")
        stack.run("uninstall")
        assert not cloud.nova.has(f"/servers/{failed}")
    finally:
        admin.nova.delete(f"/flavors/{flavor}")


def test_a_bad_rule_takes_its_group_with_it(cloud, deploy):
    before = cloud.inventory()
    rules = [{"port": 22}, {"remote_ip_prefix": "10.0.0.0/33"}]
    stack = deploy(group=node("SecurityGroup", rules=rules))
    assert "10.0.0.0/33" in stack.call("group", "validation.creation", "failed")
    assert "10.0.0.0/33" in stack.run("install", "failed")
    assert cloud.inventory() == before and "external_id" not in stack["group"]


def test_what_is_missing_is_created_and_deleted_but_a_twin_is_not_guessed(cloud, deploy):
    name = unique("shared")
    first = deploy(net=adopted("Network", name, create_if_missing=True))
    second = deploy(net=adopted("Network", name, create_if_missing=True))
    strict = deploy(net=adopted("Network", name))
    assert "was not found" in strict.call("net", "validation.creation", "failed")
    first.run("install")
    second.run("install")
    made = first.id("net")
    assert second.id("net") == made
    assert first["net"]["conditionally_created"] and "conditionally_created" not in second["net"]
    second.run("uninstall")
    assert cloud.neutron.has(f"/networks/{made}")

    twin = cloud.neutron.post("/networks", network={"name": name})["id"]
    error = second.run("install", "failed")
    assert "ambiguous" in error and made in error and twin in error
    cloud.neutron.delete(f"/networks/{twin}")
    first.run("uninstall")
    assert not cloud.neutron.has(f"/networks/{made}")


def test_a_key_file_is_never_overwritten_or_taken_away(cloud, deploy, tmp_path):
    mine, fresh = tmp_path / "mine.pem", tmp_path / "fresh.pem"
    mine.write_text("precious")
    public = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB"
    name = unique("key")
    stack = deploy(
        clash=node("KeyPair", private_key_path=str(mine)),
        given=node(
            "KeyPair", resource_id=name, private_key_path=str(mine), keypair={"public_key": public}
        ),
        rival=node("KeyPair", "given", resource_id=name, private_key_path=str(fresh)),
    )
    error = stack.run("install", "failed")
    assert f"{mine} exists already" in error and "answered 409" in error
    stack.run("uninstall", node_ids=["clash", "rival"])
    assert cloud.nova.get(f"/os-keypairs/{name}")["public_key"] == public
    stack.run("uninstall")
    assert mine.read_text() == "precious" and not fresh.exists()


def test_a_description_of_full_length_is_kept(cloud, deploy):
    stack = deploy(net=node("Network", network={"description": "ü" * 255}))
    stack.run("install")
    assert cloud.neutron.get(f"/networks/{stack.id('net')}")["description"] == "ü" * 255


def test_an_update_follows_the_blueprint_and_not_the_drift(cloud, daemon, deploy, tmp_path):
    def nodes(cidr):
        subnet = node("Subnet", "net", inputs={"args": SUBNET | {"cidr": cidr}})
        return {"net": node("Network"), "subnet": subnet}

    stack = deploy(**nodes("10.7.0.0/24"))
    stack.run("install")
    network = stack.id("net")
    cloud.neutron.put(f"/networks/{network}", network={"name": "renamed"})
    stack.run("check_drift")
    stack.update(tmp_path / "next", nodes("10.8.0.0/24"))
    assert stack.id("net") == network
    subnets = cloud.neutron.get("/subnets", network_id=network)
    assert [subnet["cidr"] for subnet in subnets] == ["10.8.0.0/24"]


def test_the_servers_of_one_request_go_together(cloud, site, deploy):
    before = cloud.inventory()
    many = {"nics": "none", "max_count": 2, "tags": ["pair"]}
    stack = deploy(server=node("Server", image=site["image"], flavor=site["flavor"], server=many))
    stack.run("install")
    assert len(cloud.inventory() - before) == 2
    stack.run("uninstall")
    assert cloud.inventory() == before


class Mirror(FakeServer):
    DISK = bytes(range(256)) * 4096

    @route("GET|HEAD", "/disk.img")
    def disk(self, request):
        return Reply(200, self.DISK)


def test_an_image_comes_from_its_url_or_not_at_all(cloud, deploy):
    if not cloud.is_on_loopback:
        pytest.skip("the cloud cannot reach this machine's loopback")
    before = cloud.inventory()
    formats = {"container_format": "bare", "disk_format": "raw"}
    with Mirror() as mirror:
        stack = deploy(
            good=node("Image", image=formats, image_url=f"{mirror.url}/disk.img"),
            bad=node("Image", image=formats, image_url=f"{mirror.url}/gone.img"),
        )
        stack.call("good", "validation.creation")
        assert "gone.img answered 404" in stack.call("bad", "validation.creation", "failed")
        assert "gone.img answered 404" in stack.run("install", "failed")
    assert [item[1] for item in cloud.inventory() - before] == [stack.id("good")]
    checksum = cloud.glance.get(f"/images/{stack.id('good')}")["checksum"]
    assert checksum == hashlib.md5(Mirror.DISK).hexdigest()
