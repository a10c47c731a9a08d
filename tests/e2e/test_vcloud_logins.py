"""Versions, logins and sessions of vCloud."""

import ssl
import subprocess

import pytest
from fakes.vcloud import FakeVCloud
from fakes.vcloud.service import API_TOKEN
from fakes.vcloud.state import Disk, Vdc
from support import vcloud
from support.vcloud import Site, both_generations, server, volume

site = vcloud.site

NODES = {"data": volume()}


@pytest.mark.parametrize(
    "site, asked, used",
    [
        ("legacy", None, "5.11"),
        ("legacy", 5.6, "5.6"),
        ("modern", None, "38.1"),
        ("modern", "5.6", "36.0"),
    ],
    indirect=["site"],
)
def test_the_version_is_the_listed_one_nearest_to_that_asked_for(site, asked, used):
    site.config["api_version"] = asked
    site.install(NODES)
    assert {site.cloud.version(each) for each in site.cloud.log[1:]} == {used}
    assert site.cloud.named(Disk, "data").megabytes == 512


@both_generations
def test_an_expired_session_is_replaced(site):
    site.install(NODES)
    site.cloud.tokens.clear()
    site.uninstall()
    assert len(site.cloud.requests("POST", "/sessions")) == 2 and site.cloud.every(Disk) == []


@both_generations
def test_a_refused_password_is_not_tried_again(site):
    site.config["password"] = "not-the-password"
    error = site.refusal({name: volume() for name in "abc"})
    assert "vCloud refused the login of 'ada@acme'" in error and "not-the-password" not in error
    assert len(site.cloud.requests("POST", "/sessions")) == 1


@pytest.mark.parametrize("site", ["modern"], indirect=True)
def test_an_api_token_stands_for_the_password(site):
    site.config = {"url": site.cloud.url + "/api", "org": "acme", "api_token": API_TOKEN}
    site.install(NODES)
    assert site.cloud.every(Disk) and not site.cloud.requests("POST", "/sessions")
    site.config["api_token"] = "revoked"
    assert "invalid_grant" in site.refusal(NODES, "other")


@both_generations
def test_the_score_workflows_use_the_callers_session(site):
    cloud, daemon = site.cloud, site.daemon
    site.config = {"service": "M1"}
    site.deploy(NODES)
    token = cloud.open_session()
    session = {"session_token": token, "org_url": cloud.show.org_href}

    half = daemon.run("d", "scoreinstall", "failed", parameters={"session_token": token})
    assert "or neither" in half["error"]
    stale = daemon.run(
        "d", "scoreinstall", "failed", parameters=session | {"session_token": "stale"}
    )
    assert "vCloud refused the token" in stale["error"]

    daemon.run("d", "scoreinstall", parameters=session)
    assert len(cloud.every(Disk)) == 1
    assert token not in site.log() + str(site.runtime("data"))
    site.daemon.run("d", "check_status", "failed")  # The session was for that execution alone.
    daemon.run("d", "scoreuninstall", parameters=session)
    assert cloud.every(Disk) == [] and not cloud.requests("POST", "/sessions")


def test_the_api_does_not_show_a_session_token(site):
    site.deploy(NODES)
    token = site.cloud.open_session()
    session = {"session_token": token, "org_url": site.cloud.show.org_href}
    site.daemon.run("d", "scoreinstall", parameters=session)
    assert token not in str(site.daemon.items("/executions"))


def test_links_lead_to_the_configured_server_whatever_host_they_name(site):
    with FakeVCloud() as other:
        site.cloud.public_url = other.url
        site.install(NODES)
        assert site.cloud.every(Disk) and other.log == []


def test_the_provider_logs_in_over_tls_with_its_own_authority(tutti, tmp_path):
    pem, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    command = (
        "openssl req -x509 -newkey ed25519 -nodes -subj /CN=vcd -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run([*command.split(), "-out", pem, "-keyout", key], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem, key)
    with FakeVCloud(modern=True, org="System", tls=tls) as cloud:
        site = Site(cloud, tutti)
        config = cloud.config | {"url": f"127.0.0.1:{cloud.port}"}
        site.config = config
        assert "certificate" in site.refusal(NODES) and cloud.log == []
        for name, trust in {"ca_cert": pem.read_text(), "ssl_verify": False}.items():
            site.config = config | {name: trust}
            site.install(NODES, name)
        assert len(cloud.every(Disk)) == 2


@pytest.mark.parametrize(
    "settings, complaint",
    [
        ({"service": "M1"}, "is 'subscription', a login of vCloud Air, which was retired"),
        ({"service_type": "ondemand"}, "is 'ondemand', a login of vCloud Air"),
        ({"url": None}, "'data.vcloud_config.url' is required"),
        ({"password": ""}, "are not lent to tenant 'default_tenant'"),
        ({"vdc": "mian"}, "has no VDC 'mian'; did you mean 'main'?"),
        ({}, "'data.vcloud_config.vdc' is required, as the organisation has 2 VDCs"),
    ],
)
def test_settings_that_cannot_work_are_refused(site, settings, complaint):
    site.cloud.add(Vdc(name="second"))
    site.config |= settings
    assert complaint in site.refusal(NODES)
    site.uninstall()
    assert site.changes() == []


def test_a_broken_configuration_file_is_not_quoted(site):
    site.daemon.stop()
    file = site.tutti.folder / "vcloud_config.yaml"
    file.write_text("password: *hush\n")
    site.tutti.env["VCLOUD_CONFIG_PATH"] = str(file)
    main = site.write({"web": server()})
    said = site.tutti("install", main, "-d", "d", "--offline", "-i", "config={}", status=1)
    assert "vcloud_config.yaml: it is neither valid YAML" in said.stderr
    assert "hush" not in said.stdout + said.stderr
