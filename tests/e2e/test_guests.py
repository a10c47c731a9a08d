"""A loaded plugin replaces built-in tasks. The recorder, which cloud tests rely on, is one."""

from support.guests import Guests

BLUEPRINT = """
    plugins:
      puppet: {executor: host_agent, install: false}
      openstack: {executor: central_deployment_agent, install: false}
    node_templates:
      app:
        type: cloudify.nodes.Root
        interfaces:
          cloudify.interfaces.lifecycle:
            create: {implementation: create.sh, inputs: {port: {concat: [80, 80]}}}
            start: {implementation: puppet.manifests.apply, executor: central_deployment_agent}
            delete: openstack.no_such.task
"""


def test_operations_are_recorded_and_not_run(tutti, blueprint, tmp_path):
    main = blueprint(BLUEPRINT, files={"create.sh": f"#!/bin/sh\ntouch {tmp_path}/ran\n"})
    guests = Guests(tutti, main)
    tutti("install", main, "-d", "d")

    script, manifest = guests.calls
    assert (script["task"], script["inputs"]["port"]) == ("script_runner.tasks.run", "8080")
    assert (manifest["task"], manifest["node"]) == ("manifests.apply", "app")
    assert not (tmp_path / "ran").exists()

    refused = tutti("uninstall", "-d", "d", status=1)
    assert "no executor serves 'openstack.no_such.task'" in refused.stdout + refused.stderr
