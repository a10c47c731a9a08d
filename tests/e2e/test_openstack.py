"""OpenStack's client against a fake. tests/openstack has the operations, against a real cloud."""

import base64
import json
import ssl
import subprocess
import time

import pytest
from fakes.openstack import OpenStack
from fakes.server import Fault, rate_limit
from support.waiting import wait_for

QUICK = ("--offline", "--task-retries", 0)
DEFAULT_DOMAIN = {"id": "default"}


@pytest.fixture
def cloud():
    with OpenStack() as fake:
        yield fake


@pytest.fixture
def tutti(tutti, tmp_path):
    """It sees no cloud of this machine's."""
    tutti.env = {k: v for k, v in tutti.env.items() if not k.startswith(("OS_", "XDG_CONFIG"))}
    tutti.env |= {"HOME": str(tmp_path), "OPENSTACK_CONFIG_PATH": ""}
    return tutti


@pytest.fixture
def write(blueprint):
    def write_nodes(nodes, files=None):
        imports = ["cloudify/types/types.yaml", "plugin:cloudify-openstack-plugin"]
        main = {"tosca_definitions_version": "cloudify_dsl_1_5", "imports": imports}
        return blueprint(json.dumps(main | {"node_templates": nodes}), files)

    return write_nodes


@pytest.fixture
def install(tutti, write):
    """Installs a network with this openstack_config, and gives what tutti said."""
    deployments = iter(range(100))

    def run(config=None, status=0, env=None, files=None):
        main = write({"net": network(config or {})}, files)
        done = tutti("install", main, "-d", f"d{next(deployments)}", *QUICK, status=status, env=env)
        return done.stdout + done.stderr

    return run


def network(config):
    return {"type": "cloudify.openstack.nodes.Network", "properties": {"openstack_config": config}}


def login(cloud, path="/v3"):
    user = {"username": "ada", "password": "s3cret"}
    return user | {"auth_url": cloud.url + path, "tenant_name": "t"}


def variables(config):
    return {f"OS_{key.upper()}": value for key, value in config.items()}


def last_login(cloud):
    """The user, the password and the project."""
    auth = cloud.logins[-1]
    user = auth["identity"]["password"]["user"]
    return user["name"], user["password"], auth["scope"]["project"]


def last_create(cloud):
    return cloud.requests("POST", "/networks")[-1].path


def test_each_source_of_configuration_overrides_the_one_before(cloud, install, tmp_path):
    auth = login(cloud) | {"username": "yaml", "password": "old"}
    (tmp_path / ".config/openstack").mkdir(parents=True)
    for name, entry in (("clouds", {"auth": auth}), ("secure", {"auth": {"password": "secure"}})):
        text = json.dumps({"clouds": {"home": entry | {"region_name": "South"}}})
        (tmp_path / f".config/openstack/{name}.yaml").write_text(text)

    env = {"OS_CLOUD": "home"}
    install(env=env)
    assert last_login(cloud) == ("yaml", "secure", {"name": "t", "domain": DEFAULT_DOMAIN})
    assert last_create(cloud) == "/South/public/network/v2.0/networks"

    env |= {"OS_USERNAME": "env", "OS_PROJECT_ID": "42", "OS_INTERFACE": "internal"}
    install(env=env)
    assert last_login(cloud) == ("env", "secure", {"id": "42"})
    assert last_create(cloud) == "/South/internal/network/v2.0/networks"

    as_notepad_saves_it = '{\r\n\t"username": "file", "password": ""\r\n}'.encode("utf-8-sig")
    (tmp_path / "openstack_config.json").write_bytes(as_notepad_saves_it)
    install(env=env)
    assert last_login(cloud) == ("file", "secure", {"id": "42"})

    # The project's name in a blueprint must beat the id in the environment.
    config = {"username": "node", "tenant_name": "mine", "region": "North"}
    install(config, env=env)
    assert last_login(cloud) == ("node", "secure", {"name": "mine", "domain": DEFAULT_DOMAIN})
    assert last_create(cloud) == "/North/internal/network/v2.0/networks"

    custom = {"username": "neutron", "endpoint_url": f"{cloud.url}/mine/v2.0/", "retries": 3}
    said = install(config | {"custom_configuration": {"neutron_client": custom}}, env=env)
    assert (last_login(cloud)[0], last_create(cloud)) == ("neutron", "/mine/v2.0/networks")
    assert said.count("Ignoring retries in neutron_client") == 1

    install({"cloud": "home"}, env=env)
    assert last_login(cloud)[0] == "yaml"
    assert "did you mean 'home'" in install({"cloud": "hoem"}, status=1)


def test_an_input_beats_a_runtime_property_which_beats_the_node(cloud, tutti, write):
    script = "#!/bin/sh\nfor key in username password; do\n"
    script += "ctx instance runtime-properties openstack_config.$key stored\ndone\n"
    create = {"inputs": {"openstack_config": {"password": "input"}}}
    operations = {"precreate": "set.sh", "create": create}
    node = network(login(cloud)) | {"interfaces": {"cloudify.interfaces.lifecycle": operations}}
    tutti("install", write({"net": node}, {"set.sh": script}), "-d", "d", *QUICK)
    assert last_login(cloud)[:2] == ("stored", "input")
    # A check without that input might look into another project, and condemn a sound resource.
    assert "Not checked" in tutti("run", "check_status", "-d", "d").stdout


def test_an_application_credential_replaces_the_password(cloud, install):
    credential = {"application_credential_id": "id", "application_credential_secret": "hush"}
    install(credential, env=variables(login(cloud)))
    proof = {"id": "id", "secret": "hush"}
    identity = {"methods": ["application_credential"], "application_credential": proof}
    assert cloud.logins == [{"identity": identity}]


@pytest.mark.parametrize("served", ["v2", "v3"])
@pytest.mark.parametrize("path", ["", "/v2.0/"])
def test_the_version_of_keystone_is_found(install, served, path):
    with OpenStack(keystone=served) as cloud:
        install(login(cloud, path) | {"region": "South"})
        assert last_create(cloud) == "/South/public/network/v2.0/networks"
    if served == "v2":
        proof = {"username": "ada", "password": "s3cret"}
        assert cloud.logins == [{"passwordCredentials": proof, "tenantName": "t"}]


def test_what_is_missing_or_malformed_is_named(cloud, install, tmp_path):
    assert "has no 'auth_url', and OS_AUTH_URL gives none" in install(status=1)
    assert "has no 'project_name'" in install(login(cloud) | {"tenant_name": ""}, status=1)
    assert "/wrong/v3/auth/tokens answered 404" in install(login(cloud, "/wrong"), status=1)
    (tmp_path / "clouds.yaml").write_text('clouds: {a: {auth: {password: "hush}}}')
    said = install({"cloud": "a"}, status=1)
    assert "clouds.yaml: it is neither valid YAML" in said and "hush" not in said
    (tmp_path / "openstack_config.json").write_text("{")
    assert "cannot use ~/openstack_config.json" in install(login(cloud), status=1)


def test_a_daemon_lends_its_credentials_only_when_told_to(cloud, serve, write):
    env = variables(login(cloud))
    daemon = serve(*QUICK, env=env)
    daemon.deploy("d", write({"net": network({})}))
    assert "not lent to tenant 'default_tenant'" in daemon.run("d", "install", "failed")["error"]
    assert cloud.log == []
    daemon.stop()
    serve(*QUICK, "--lend-credentials-to", "default_tenant", env=env).run("d", "install")


def test_one_token_serves_all_until_it_is_refused(cloud, serve, write):
    daemon = serve(*QUICK)
    daemon.deploy("d", write({f"net{n}": network(login(cloud)) for n in range(12)}))
    daemon.run("d", "install")
    assert len(cloud.logins) == 1
    cloud.tokens.clear()
    daemon.run("d", "uninstall")
    assert len(cloud.logins) == 2 and cloud.objects["networks"] == {}


@pytest.mark.parametrize("limit", [rate_limit(1), Fault(413, headers={"Retry-After": "1"})])
def test_a_rate_limit_is_waited_out_without_a_retry(cloud, install, limit):
    cloud.inject(limit, "POST", "/networks")
    began = time.monotonic()
    install(login(cloud))
    assert time.monotonic() - began >= 1 and len(cloud.objects["networks"]) == 1


def test_an_error_that_echoes_a_secret_does_not_show_it(cloud, install):
    page = "<html><body>\n<h1>Bad</h1>\n password s3cret</body></html>"
    refusal = Fault(400, headers={"X-OpenStack-Request-ID": "req-1"}, body=page)
    cloud.inject(refusal, "POST", "/networks")
    said = install(login(cloud), status=1)
    assert "answered 400: Bad password " in said and "(request req-1)" in said
    assert "s3cret" not in said


def test_tls_is_verified_unless_that_is_turned_off(install, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "ca.pem"
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=cloud -days 1"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(command.split() + names, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with OpenStack(tls) as cloud:
        assert "certificate" in install(login(cloud), status=1)
        assert cloud.log == []
        install(login(cloud) | {"ca_cert": "ca.pem"}, files={"ca.pem": certificate.read_text()})
        install(login(cloud), env={"OS_CACERT": str(certificate)})
        install(login(cloud) | {"insecure": True})
        assert len(cloud.objects["networks"]) == 3


def server(cloud, kind="Server", config=None, **fields):
    disks = {"block_device_mapping": {"vda": "disk:snap:10:1"}}
    properties = {
        "openstack_config": login(cloud) | (config or {}),
        "agent_config": {"install_method": "none"},
        "server": {"flavor": 1} | disks | fields,
    }
    return {"type": f"cloudify.openstack.nodes.{kind}", "properties": properties}


def test_a_servers_keys_are_translated_for_the_microversion(cloud, tutti, write):
    nics = [{"net-id": "n", "v4-fixed-ip": "10.0.0.1"}, {"net-id": "n", "port-id": "p"}]
    files = {"/etc/motd": "hi"}
    old = server(cloud, name="old", nics=nics, files=files, meta={"n": 1}, key_name="")
    pinned = {"custom_configuration": {"nova_client": {"version": "2.60"}}}
    new = server(cloud, config=pinned, name="new", userdata="ü", scheduler_hints={"a": "b"})
    tutti("install", write({"old": old, "new": new}), "-d", "d", *QUICK)

    sent = {each.json()["server"]["name"]: each for each in cloud.requests("POST", "/servers")}
    versions = {name: each.headers["OpenStack-API-Version"] for name, each in sent.items()}
    assert versions == {"old": "compute 2.1", "new": "compute 2.60"}
    old, new = sent["old"].json()["server"], sent["new"].json()
    assert old["metadata"].pop("tutti_mark")
    disk = {"snapshot_id": "disk", "volume_size": "10", "delete_on_termination": "1"}
    assert old == {
        "name": "old",
        "flavorRef": "1",
        "block_device_mapping": [{"device_name": "vda"} | disk],
        "networks": [{"uuid": "n", "fixed_ip": "10.0.0.1"}, {"port": "p"}],
        "personality": [{"path": "/etc/motd", "contents": "aGk="}],
        "metadata": {"n": "1"},
    }
    assert (new["server"]["networks"], new["server"]["user_data"]) == ("auto", "w7w=")
    assert new["os:scheduler_hints"] == {"a": "b"}


def test_a_long_retry_interval_does_not_delay_a_quick_server(cloud, serve, write):
    start = {"start": {"inputs": {"start_retry_interval": 3600}}}
    slow = server(cloud) | {"interfaces": {"cloudify.interfaces.lifecycle": start}}
    cloud.server_status = "BUILD"
    daemon = serve(*QUICK)
    daemon.deploy("d", write({"vm": slow}))
    execution = daemon.execute("d", "install")
    wait_for(lambda: len(cloud.requests("GET", "/servers/")) > 3, "several looks")
    cloud.server_status = "ACTIVE"
    daemon.finished(execution)


def test_a_windows_password_is_waited_for_and_decrypted(cloud, serve, write, tmp_path):
    properties = {"openstack_config": login(cloud), "private_key_path": "~/key.pem"}
    key = {"type": "cloudify.openstack.nodes.KeyPair", "properties": properties}
    link = {"type": "cloudify.openstack.server_connected_to_keypair", "target": "key"}
    windows = server(cloud, "WindowsServer") | {"relationships": [link]}
    daemon = serve(*QUICK)
    daemon.deploy("d", write({"key": key, "vm": windows}))
    execution = daemon.execute("d", "install")
    wait_for(lambda: len(cloud.requests("GET", "password")) > 1, "the password to be asked for")

    # As a guest does it, from the public key alone.
    ((_, keypair),) = cloud.objects["os-keypairs"].items()
    (tmp_path / "id.pub").write_text(keypair["keypair"]["public_key"])
    pem = subprocess.check_output(["ssh-keygen", "-e", "-m", "PKCS8", "-f", tmp_path / "id.pub"])
    (tmp_path / "public.pem").write_bytes(pem)
    seal = ["openssl", "pkeyutl", "-encrypt", "-pubin", "-inkey", tmp_path / "public.pem"]
    sealed = subprocess.check_output(seal, input=b"Pa55-w0rd")
    cloud.sealed_password = base64.b64encode(sealed).decode()

    daemon.finished(execution)
    facts = daemon.items("/node-instances", node_id="vm")[0]["runtime_properties"]
    assert (facts["password"], facts["ip"]) == ("Pa55-w0rd", "192.0.2.7")
    assert "Pa55-w0rd" not in json.dumps(daemon.items("/events"))
    # This tenant is lent nothing, so the key is among the deployment's files.
    assert not (tmp_path / "key.pem").exists()


def test_glance_fetches_an_image_itself_if_it_can(cloud, tutti, write):
    url = f"{cloud.url}/disk.img"
    formats = {"container_format": "bare", "disk_format": "raw"}
    properties = {"openstack_config": login(cloud), "image": formats, "image_url": url}
    main = write({"disk": {"type": "cloudify.openstack.nodes.Image", "properties": properties}})
    tutti("install", main, "-d", "good", *QUICK)
    (asked,) = cloud.requests("POST", "/import")
    assert asked.json() == {"method": {"name": "web-download", "uri": url}}
    assert cloud.requests("GET", "disk.img") == []

    cloud.import_result = {"os_glance_failed_import": "file"}
    assert "could not import" in tutti("install", main, "-d", "bad", *QUICK, status=1).stderr
