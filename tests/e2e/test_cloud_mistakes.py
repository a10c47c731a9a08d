"""What every cloud's plugin must make of the same slips."""

import pytest

from support.clouds import LIFECYCLE, SERVE, Stack, blueprint_text


@pytest.mark.parametrize(
    "cloud, implementation",
    [
        ("gcp", "gcp_plugin.gcp.compute.instance.add_ssh_key"),
        ("gcp", "gcp_plugin.gcp.compute.disk.add_boot_disk"),
        ("occi", "occi.cloudify_occi_plugin.tasks.attach_volume"),
        ("vcloud", "vcloud.vcloud_storage_plugin.volume.attach_volume"),
    ],
)
def test_a_relationships_operation_fails_on_a_node(serve, blueprint, cloud, implementation):
    slip = {"type": "cloudify.nodes.Root", "interfaces": {LIFECYCLE: {"create": implementation}}}
    stack = Stack(serve(*SERVE), blueprint(blueprint_text(cloud, {"it": slip})), {"config": {}})
    assert "is an operation of a relationship, not of a node" in stack.failure("install")
