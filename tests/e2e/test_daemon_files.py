"""With runners for its tenants, the daemon keeps blueprints from its own files."""

import json

import pytest

from support.clouds import LEND, PROMPT, SERVE, Stack, blueprint_text
from support.gcp import config_of, node

OWN = "is among the daemon's own files"


@pytest.fixture
def service(tutti, serve, tmp_path):
    """service(*options, **variables) starts a daemon whose folders are as the unit has them."""
    variables = {"HOME": str(tutti.data), "CONFIGURATION_DIRECTORY": str(tmp_path / "etc/tutti")}

    def start(*options, **more):
        env = PROMPT | variables | more
        daemon = serve("--runner-sockets", tmp_path / "run", *SERVE, *options, env=env)
        tutti.env |= daemon.client_env
        return daemon

    return start


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return str(path)


def test_a_login_takes_a_key_from_anywhere_else(service, hosted, sshd, tutti, tmp_path):
    daemon = service()
    key = sshd.key.read_text()
    put(tutti.data / ".ssh/key", key)

    def install(name, path):
        daemon.deploy(name, hosted.script(sshd.login(key=path), "true"))
        return daemon.run(name, "install", status=None)["error"] or ""

    assert OWN in install("data", put(tutti.data / "key", key))
    assert OWN in install("above", "~/.ssh/../key")
    assert OWN in install("settings", put(tmp_path / "etc/tutti/key", key))
    assert OWN in install("variables", "/proc/self/environ")
    assert sshd.logins == 0
    assert install("home", "~/.ssh/key") == ""
    assert install("beside", put(tmp_path / "etc/cloudify/key", key)) == ""


def test_a_tenant_that_is_lent_the_host_is_not_lent_the_store(
    service, gcp, blueprint, tutti, tmp_path
):
    account = put(tmp_path / "etc/tutti/gcp.json", json.dumps(gcp.key_file()))
    daemon = service(*LEND, GOOGLE_APPLICATION_CREDENTIALS=account)

    def stack(name, template):
        main = blueprint(blueprint_text("gcp", {"it": template}), {"own.pub": "own"}, folder=name)
        return Stack(daemon, main, {"config": config_of(gcp) | {"auth": ""}}, name)

    def adopted(path):
        return node("KeyPair", use_external_resource=True, public_key_path=path)

    assert OWN in stack("read", adopted("~/admin-password")).failure("install")
    assert OWN in stack("write", node("KeyPair", private_key_path="~/ssh/new")).failure("install")
    assert not (tutti.data / "ssh/new").exists()
    assert "not a regular file" in stack("device", adopted("/dev/null")).failure("install")

    assert stack("own", adopted("own.pub")).run("install")["it"]["gcp_public_key"] == "own"
    stack("home", node("KeyPair", private_key_path="~/.ssh/new")).run("install")
    assert "PRIVATE KEY" in (tutti.data / ".ssh/new").read_text()
    stack("lent", node("Volume", name="disk")).run("install")
    assert gcp.one("disks")["name"] == "disk"
