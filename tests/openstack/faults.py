"""The faulty proxy in front of the whole cloud."""

import os
import random

import pytest
from fakes.faulty_proxy import FaultyProxy


@pytest.fixture
def proxy(cloud):
    if not cloud.is_on_loopback:
        pytest.skip("faults are for a cloud on loopback")
    seed = int(os.environ.get("SEED", random.randrange(10**6)))
    print(f"SEED={seed}")
    with FaultyProxy(cloud.urls, seed=seed) as proxy:
        yield proxy


def behind(proxy, cloud):
    """The openstack_config that leads through the proxy."""
    return cloud.config | {"auth_url": proxy.url_of(cloud.config["auth_url"])}


def accepted(proxy, collection):
    """How many creates OpenStack has accepted, whatever became of its replies."""
    exchanges = proxy.seen("POST", f"/{collection}$")
    return sum(exchange.status is not None and exchange.status < 300 for exchange in exchanges)
