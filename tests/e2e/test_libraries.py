"""The type libraries that are compiled in."""

from pathlib import Path

import pytest

PLUGINS = ["openstack", "gcp", "vcloud", "occi", "diamond"]


def text(nodes, minor_version=3):
    imports = ["cloudify/types/types.yaml"] + [f"plugin:cloudify-{name}-plugin" for name in PLUGINS]
    return f"""
        tosca_definitions_version: cloudify_dsl_1_{minor_version}
        imports: {imports}
        node_templates: {nodes}
        """


@pytest.mark.parametrize("version", range(6))
def test_every_library_loads_in_every_version(tutti, blueprint, version):
    main = blueprint(text({"web": {"type": "cloudify.nodes.WebServer"}}, version))
    done = tutti("plan", main, "--offline", "--json")
    assert done.stderr == ""
    plan = done.json()
    assert plan["nodes"]["web"]["properties"]["port"] == 80

    def parameters(workflow):
        return plan["workflows"][workflow]["parameters"]

    assert ("node_id" in parameters("scale")) == (version <= 2)
    assert parameters("scale")["scale_compute"]["default"] == (version <= 2)
    assert ("type" in parameters("install")["node_ids"]) == (version >= 4)
    assert parameters("check_drift")["run_by_dependency_order"]["default"] == (version == 5)


def test_an_occi_server_needs_no_cloud_config(tutti, blueprint):
    properties = {
        "occi_config": {"endpoint": "https://occi.example"},
        "resource_config": {"os_tpl": "debian", "resource_tpl": "small"},
    }
    main = blueprint(text({"vm": {"type": "cloudify.occi.nodes.Server", "properties": properties}}))
    assert tutti.json("plan", main)["nodes"]["vm"]["properties"]["cloud_config"] == {"data": {}}


def test_a_gcp_disk_can_be_attached(tutti, blueprint):
    link = {"type": "cloudify.gcp.relationships.instance_connected_to_disk", "target": "vm"}
    nodes = {
        "vm": {"type": "cloudify.gcp.nodes.Instance"},
        "disk": {"type": "cloudify.gcp.nodes.Volume", "relationships": [link]},
    }
    [planned] = tutti.json("plan", blueprint(text(nodes)))["nodes"]["disk"]["relationships"]
    unlink = planned["source_operations"]["cloudify.interfaces.relationship_lifecycle.unlink"]
    assert unlink["inputs"]["instance_name"] == {"get_attribute": ["TARGET", "gcp_name"]}


@pytest.mark.parametrize(
    "name, hint",
    [
        ("cloudify.nodes.openstack.Server", "OpenStack plugin 3.x"),
        ("cloudify.nodes.vcloud.VM", "later vCloud plugin"),
        ("cloudify.nodes.gcp.Instance", "later release of the GCP plugin"),
        ("cloudify.gcp.nodes.SubNetwork", "later release of the GCP plugin"),
        ("cloudify.gcp.nodes.Netwrok", "did you mean 'cloudify.gcp.nodes.Network'?"),
    ],
)
def test_a_type_of_a_later_generation_is_told_from_a_slip(tutti, blueprint, name, hint):
    assert hint in tutti("validate", blueprint(text({"a": {"type": name}})), status=1).stderr


def test_the_blueprint_that_the_benchmark_times_deploys(tutti):
    main = Path(__file__).parents[1] / "bench/openstack.yaml"
    plan = tutti.json("plan", main, "--offline", "--deploy", "-i", "{auth_url: a, project: b}")
    assert plan["instance_counts"]["web"] == 2
