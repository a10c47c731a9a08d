"""Blueprints for the fake OCCI server."""

import contextlib

import pytest
from fakes.occi import FakeOcci, Pki

from support.clouds import LEND, PROMPT, SERVE, Stack, blueprint_text

ATTACHED = "volume_attached_to_server"
CONTAINED = "volume_contained_in_server"
RELATIONSHIP = "cloudify.interfaces.relationship_lifecycle"


def server(resources=None, **properties):
    given = {
        "occi_config": {"get_input": "config"},
        "resource_config": {"os_tpl": "debian", "resource_tpl": "small"} | (resources or {}),
        "agent_config": {"install_method": "none"},
    }
    return {"type": "cloudify.occi.nodes.Server", "properties": given | properties}


def volume(*links, **properties):
    return {
        "type": "cloudify.occi.nodes.Volume",
        "properties": {"occi_config": {"get_input": "config"}, "size": 10} | properties,
        "relationships": list(links),
    }


def link(kind, target, **inputs_by_operation):
    operations = {name: {"inputs": inputs} for name, inputs in inputs_by_operation.items()}
    return {
        "type": f"cloudify.occi.relationships.{kind}",
        "target": target,
        "target_interfaces": {RELATIONSHIP: operations},
    }


@pytest.fixture(scope="session")
def pki(tmp_path_factory):
    return Pki(tmp_path_factory.mktemp("pki"))


@pytest.fixture
def running():
    """running(fake) starts a fake server for the rest of the test."""
    with contextlib.ExitStack() as fakes:
        yield fakes.enter_context


@pytest.fixture
def occi(request, running):
    """An ooi, unless the test's parameter names another dialect."""
    return running(FakeOcci(getattr(request, "param", "ooi")))


@pytest.fixture
def on_occi(serve, blueprint):
    """on_occi(site, nodes, **occi_config) makes a deployment."""
    daemon = serve(*SERVE, *LEND, env=PROMPT)

    def deploy(site, nodes, name="stack", **config):
        main = blueprint(blueprint_text("occi", nodes), folder=name)
        return Stack(daemon, main, {"config": {"endpoint": site.endpoint} | config}, name)

    return deploy
