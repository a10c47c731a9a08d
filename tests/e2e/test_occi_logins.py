"""Each way to log in to an OCCI server, over TLS."""

from pathlib import Path

import pytest
from fakes.occi import FakeKeystone, FakeOcci, Pki
from fakes.occi.logins import PASSWORD, TOKEN, USER
from support.clouds import with_inputs
from support.occi import volume

NODES = {"data": volume()}
BY_PASSWORD = {"auth": "basic", "username": USER, "password": PASSWORD}


@pytest.fixture
def site(running, pki):
    def start(auth, keystone=None):
        return running(FakeOcci("ooi", auth, pki.server_context(), keystone))

    return start


def by_proxy(pki):
    return {"auth": "x509", "voms": True, "user_cred": pki["proxy.pem"]}


def test_the_server_takes_each_kind_of_credentials(site, on_occi, pki):
    locked = {"auth": "x509", "password": Pki.PASSWORD}
    configs = [
        {"auth": "", "username": "", "password": "", "user_cred": ""},
        BY_PASSWORD,
        BY_PASSWORD | {"auth": "digest"},
        {"auth": "token", "password": TOKEN},
        locked | {"user_cred": pki["locked.pem"]},
        locked | {"user_cred": pki["user.p12"], "ca_path": pki["authorities/ca.pem"]},
        by_proxy(pki),
        by_proxy(pki) | {"user_cred": Path(pki["proxy.pem"]).read_text()},
    ]
    for number, config in enumerate(configs):
        occi = site(config["auth"] or "none")
        stack = on_occi(occi, NODES, f"case{number}", **{"ca_path": pki["authorities"]} | config)
        stack.run("install").run("uninstall")
        assert occi.created == {"storage": 1} and occi.leftovers() == []
        assert not any(secret in stack.log() for secret in (PASSWORD, TOKEN, Pki.PASSWORD))


def test_bad_credentials_are_explained(site, on_occi, pki):
    cases = [
        (BY_PASSWORD | {"password": "wrong"}, "answered 401: Authentication required"),
        (by_proxy(pki) | {"user_cred": pki["expired.pem"]}, "make a new proxy"),
        (by_proxy(pki) | {"user_cred": pki["absent.pem"]}, "there is no file"),
        (by_proxy(pki) | {"user_cred": pki["locked.pem"], "password": "wrong"}, "private key"),
        (BY_PASSWORD | {"ca_path": ""}, "certificate"),
    ]
    for number, (config, words) in enumerate(cases):
        occi = site(config["auth"])
        stack = on_occi(occi, NODES, f"case{number}", **{"ca_path": pki["authorities"]} | config)
        assert words in stack.failure("install") and not occi.created


@pytest.mark.parametrize("versions", [["v2.0"], ["v3"], ["v3", "v2.0"]], ids="+".join)
def test_keystone_gives_a_token_for_the_first_project_that_works(
    site, on_occi, running, pki, versions
):
    for name, config in {"password": BY_PASSWORD, "proxy": by_proxy(pki)}.items():
        keystone = running(FakeKeystone(versions, pki.server_context()))
        occi = site("keystone", keystone)
        stack = on_occi(occi, NODES, name, ca_path=pki["authorities"], **config).run("install")
        assert list(keystone.tokens.values()) == [None, "elsewhere", "science"]
        assert {call.path.split("/")[1] for call in keystone.requests("POST")} == {min(versions)}
        assert not any(token in stack.log() for token in keystone.tokens)

        keystone.tokens.clear()
        stack.run("uninstall")
        assert occi.leftovers() == [] and len(keystone.tokens) == 3
        assert not any(call.headers["Authorization"] for call in occi.requests("POST|DELETE"))


def test_an_input_overlays_the_config_and_may_name_the_project(site, on_occi, running, pki):
    keystone = running(FakeKeystone(["v2.0"], pki.server_context()))
    occi = site("keystone", keystone)
    overlay = {"occi_config": {"password": PASSWORD, "tenant": "spare"}}
    config = BY_PASSWORD | {"password": "wrong", "ca_path": pki["authorities"]}
    stack = on_occi(occi, {"data": with_inputs(volume(), create=overlay)}, **config)
    error = stack.failure("install")
    assert "start failed" in error and "cannot log in through the Keystone" in error
    assert occi.created == {"storage": 1} and list(keystone.tokens.values()) == [None, "spare"]


def test_a_password_is_not_sent_to_a_keystone_without_tls(site, on_occi, running, pki):
    keystone = running(FakeKeystone(["v3"]))
    stack = on_occi(site("keystone", keystone), NODES, ca_path=pki["authorities"], **BY_PASSWORD)
    assert "which is not encrypted" in stack.failure("install") and keystone.log == []
