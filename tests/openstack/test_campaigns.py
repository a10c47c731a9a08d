"""Kills, lost replies and failing services must leave no orphan and make no twin.

CLOUD_KILLS=50 and PROXY_ROUNDS=5 run long campaigns. SEED repeats one.
"""

import os
from collections import Counter

import faults
import wiring
from fakes.faulty_proxy import FAULTS
from faults import accepted, behind
from stacks import BLUEPRINTS, Stack
from support.kills import survive_kills

proxy = faults.proxy

PROXY_ROUNDS = int(os.environ.get("PROXY_ROUNDS", 1))

# Where each kind is created.
COLLECTIONS = {
    "servers": "servers",
    "keypairs": "os-keypairs",
    "server_groups": "os-server-groups",
    "networks": "networks",
    "subnets": "subnets",
    "ports": "ports",
    "routers": "routers",
    "floatingips": "floatingips",
    "security_groups": "security-groups",
    "rbac_policies": "rbac-policies",
    "volumes": "volumes",
    "images": "images",
}


class Campaign:
    """The stack of 25 resources behind the proxy, and what must hold after each workflow."""

    def __init__(self, cloud, site, proxy):
        self.cloud, self.proxy = cloud, proxy
        self.inputs = site | {"config": behind(proxy, cloud), "key_file": "~/campaign.pem"}
        self.before = cloud.inventory()

    def check_installed(self, stack):
        wiring.check_whole(self.cloud, stack, self.before)
        # A twin that was made and deleted again shows only here. One port is Nova's.
        made = Counter({kind: accepted(self.proxy, path) for kind, path in COLLECTIONS.items()})
        assert made == wiring.RESOURCES - Counter(ports=1)

    def check_uninstalled(self):
        assert self.cloud.inventory() == self.before
        self.proxy.exchanges[:] = [e for e in self.proxy.exchanges if e.method != "POST"]


def test_the_stack_survives_kills(daemon, tutti, cloud, site, proxy):
    campaign = Campaign(cloud, site, proxy)
    met = survive_kills(
        daemon,
        BLUEPRINTS / "stack.yaml",
        campaign.inputs,
        installed=lambda: campaign.check_installed(Stack(daemon, "stack")),
        uninstalled=campaign.check_uninstalled,
        progress=lambda: len(proxy.exchanges),
        stride=40,
    )
    print(f"kills: {met}")
    assert not (tutti.folder / "campaign.pem").exists()


def test_the_stack_survives_lost_replies_and_errors(daemon, cloud, site, proxy):
    campaign = Campaign(cloud, site, proxy)
    proxy.rate = 0.2
    injected = Counter()
    with Stack.deployed(daemon, BLUEPRINTS / "stack.yaml", campaign.inputs) as stack:
        # Chance alone might spare a kind.
        for collection in COLLECTIONS.values():
            proxy.order("drop", "POST", f"/{collection}$")
        for _ in range(PROXY_ROUNDS):
            stack.run("install")
            campaign.check_installed(stack)
            stack.run("uninstall")
            injected += proxy.injected
            campaign.check_uninstalled()
            proxy.exchanges.clear()
    print(f"faults: {dict(injected)}")
    assert set(injected) == set(FAULTS)
