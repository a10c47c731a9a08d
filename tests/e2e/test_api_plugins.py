"""Plugins that are uploaded for their types."""

import io
import json
import zipfile

import pytest
from support.users import member

PLUGIN = """
plugins:
  dns: {{executor: central_deployment_agent, package_name: acme-dns, package_version: '{version}'}}
node_types:
  acme.Zone:
    derived_from: cloudify.nodes.Root
    properties: {{origin: {{default: {origin}}}}}
  acme.Record:
    derived_from: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        create: dns.acme.tasks.create
        delete: {{implementation: dns.script_runner.tasks.run}}
"""
USER = """
    tosca_definitions_version: cloudify_dsl_{dsl}
    imports: [cloudify/types/types.yaml, "plugin:acme-dns{wanted}"]
    node_templates: {{zone: {{type: acme.Zone}}}}
"""


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def package(version, **more):
    return zipped({"plugin.yaml": PLUGIN.format(version=version, origin=f"v{version}")} | more)


@pytest.fixture
def origin(blueprint):
    """origin(api, name) uploads a blueprint that imports the plugin, and tells what it got."""

    def upload(api, name, wanted="", dsl="1_5"):
        uploaded = api.upload(name, blueprint(USER.format(dsl=dsl, wanted=wanted)))
        return uploaded["plan"]["nodes"][0]["properties"]["origin"]

    return upload


def test_an_upload_says_what_no_executor_serves(daemon):
    described = {"package_name": "acme-dns", "package_version": "1.0", "wheels": ["acme.whl"]}
    wagon = zipped({"acme/package.json": json.dumps(described)})
    archive = package("0.9", **{"acme.wgn": wagon})
    plugin = daemon.post("/plugins", archive, expect=201, title="DNS")
    assert (plugin["package_version"], plugin["title"], plugin["wheels"]) == (
        "1.0",
        "DNS",
        ["acme.whl"],
    )
    assert plugin["implementations"] == ["script_runner.tasks.run"]
    assert plugin["unserved_implementations"] == ["acme.tasks.create"]
    daemon.post("/plugins", archive, expect=409)
    assert daemon.items("/plugins", _search="DNS") == [plugin]
    assert daemon.request("GET", f"/plugins/{plugin['id']}/archive").body == archive
    assert b"acme.Zone" in daemon.request("GET", f"/plugins/{plugin['id']}/yaml").body


def test_an_import_gets_the_highest_version_that_fits(daemon, origin):
    old = daemon.post("/plugins", package("1.9"))
    for_1_4 = PLUGIN.format(version="1.10", origin="special")
    daemon.post("/plugins", package("1.10", **{"plugin_1_4.yaml": for_1_4}))
    assert origin(daemon, "a") == "v1.10"
    assert origin(daemon, "b", dsl="1_4") == "special"
    assert origin(daemon, "c", "?version=<1.10") == "v1.9"

    assert daemon.delete(f"/plugins/{old['id']}", {}, expect=405)["error_code"] == "plugin_in_use"
    daemon.delete(f"/plugins/{old['id']}", {"force": True}, expect=204)
    daemon.put("/deployments/c", {"blueprint_id": "c"})
    daemon.run("c", "install")


def test_another_tenant_imports_only_a_global_plugin(daemon, origin, blueprint):
    plugin = daemon.post("/plugins", package("1.0"))
    stranger = member(daemon, "sam", "user", "other")
    stranger.upload("a", blueprint(USER.format(dsl="1_5", wanted="")), expect=400)
    daemon.patch(f"/plugins/{plugin['id']}/set-visibility", {"visibility": "global"})
    assert origin(stranger, "a") == "v1.0"
    stranger.delete(f"/plugins/{plugin['id']}", {"force": True}, expect=404)


def test_a_plugin_imports_no_file_of_the_manager(daemon, blueprint, tmp_path):
    (tmp_path / "outside.yaml").write_text("node_types: {}")
    text = PLUGIN.format(version="1", origin="x") + f"imports: [{tmp_path}/outside.yaml]"
    daemon.post("/plugins", zipped({"plugin.yaml": text}))
    refusal = daemon.upload("a", blueprint(USER.format(dsl="1_5", wanted="")), expect=400)
    assert "lies outside" in refusal["message"]


def test_a_broken_package_is_refused_with_the_cause(daemon):
    for archive, cause in [
        (b"plain text", "zip or tar"),
        (zipped({"readme.txt": "hello"}), "YAML file"),
        (zipped({"plugin.yaml": "a: [b"}), "plugin.yaml:1"),
        (zipped({"plugin.yaml": "node_types: {}"}), "'package_name'"),
        (package("1", **{"a.wgn": zipped({"a/b": "c"})}), "package.json"),
    ]:
        refusal = daemon.post("/plugins", archive, expect=400)
        assert refusal["error_code"] == "invalid_plugin_error" and cause in refusal["message"]
    assert daemon.items("/plugins", is_built_in=False) == []
    daemon.delete("/plugins/script", expect=400)
