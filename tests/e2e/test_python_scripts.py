"""Python scripts and templates."""

import pytest
from support.one_script import install, one_script, runtime_properties


def test_a_script_sees_its_context(tutti, blueprint):
    script = """
        import os, sys
        from cloudify import ctx
        from cloudify.state import ctx_parameters as inputs

        link = ctx.instance.relationships[0]
        ctx.logger.warning("%s of %d", "one", 2)
        print("printed")
        ctx.instance.runtime_properties.update(
            name=__name__, port=ctx.node.properties["port"], target=link.target.node.id,
            size=inputs["size"] + 1, zones=inputs.options["zones"], large=len(inputs["large"]),
            exported="size" in os.environ, deployment=ctx.deployment.id, kind=ctx("node type"),
            motd=ctx.get_resource("motd").hex())
        sys.exit(0)
    """
    inputs = {"size": 3, "options": {"zones": ["a", None]}, "large": "x" * 200_000}
    install(tutti, one_script(blueprint, "create.py", script, inputs, files={"motd": b"\0\xff"}))
    assert runtime_properties(tutti) == {
        "name": "__main__", "port": 80, "target": "db", "size": 4, "zones": ["a", None],
        "large": 200_000, "exported": False, "deployment": "d", "kind": "App", "motd": "00ff",
    }
    events = tutti("events", "-d", "d").stdout
    assert "one of 2" in events and "<out> printed" in events


def test_changes_are_kept_however_deep_and_however_the_script_ends(tutti, blueprint):
    script = """
        import copy, os
        from cloudify import ctx

        properties = ctx.instance.runtime_properties
        if ctx.operation.retry_number == 0:
            properties["tree"] = {"list": [1], "flag": 1, "old": 0}
            properties["gone"] = True
            os.kill(os.getpid(), 9)
        properties["tree"]["list"].append(2)
        properties["tree"]["flag"] = True
        del properties["tree"]["old"], properties["gone"]
        copy.deepcopy(properties)["copy"] = 1
        ctx.instance.update(lambda mine, latest: {**latest, "merged": sorted(latest)})
        properties.setdefault("late", []).append("item")
        raise KeyError("oops")
    """
    failed = install(tutti, one_script(blueprint, "create.py", script), status=1, retries=1)
    stored = runtime_properties(tutti)
    assert stored == {"tree": {"list": [1, 2], "flag": True}, "merged": ["tree"], "late": ["item"]}
    assert stored["tree"]["flag"] is True
    assert "KeyError: 'oops'" in failed.stderr and 'create.py", line 15' in failed.stderr
    assert "run_script.py" not in failed.stderr


def test_a_value_of_a_related_instance_is_the_scripts_own_copy(tutti, blueprint):
    main = """
        node_templates:
          db:
            type: cloudify.nodes.Root
            interfaces: {cloudify.interfaces.lifecycle: {create: db.sh}}
          app:
            type: cloudify.nodes.Root
            interfaces: {cloudify.interfaces.lifecycle: {create: app.py}}
            relationships: [{type: cloudify.relationships.connected_to, target: db}]
    """
    script = """
        from cloudify import ctx

        login = ctx.instance.relationships[0].target.instance.runtime_properties["login"]
        login["user"] = "app"
        ctx.instance.runtime_properties["login"] = login
    """
    files = {"db.sh": "ctx instance runtime_properties login.host db", "app.py": script}
    install(tutti, blueprint(main, files))
    assert runtime_properties(tutti) == {"login": {"host": "db", "user": "app"}}
    assert runtime_properties(tutti, "db") == {"login": {"host": "db"}}


@pytest.mark.parametrize(
    "ending, attempts, message",
    [
        ("raise NonRecoverableError('locked')", 1, "locked"),
        ("ctx.abort_operation('gave up')", 1, "gave up"),
        ("ctx.node.properties['port'] = 1", 1, "read-only"),
        ("ctx.instance.relationships[0].target.instance.runtime_properties[0] = 1", 1, "read-only"),
        ("ctx.source.node.id", 1, "ctx.source cannot be used"),
        ("ctx.get_resource('absent')", 1, "absent"),
        ("raise RecoverableError('busy', retry_after=0)", 2, "busy"),
        ("ctx.operation.retry('not yet')", 2, "not yet"),
        ("ctx.instance.runtime_properties['a'] = {1}", 2, "not JSON serializable"),
        ("raise SystemExit(4)", 2, "exited with status 4"),
        ("def broken(:", 0, "SyntaxError"),
    ],
)
def test_how_a_script_fails(tutti, blueprint, ending, attempts, message):
    script = f"""
        from cloudify import ctx
        from cloudify.exceptions import NonRecoverableError, RecoverableError
        ctx.instance.runtime_properties["attempts"] = ctx.operation.retry_number + 1
        {ending}
    """
    failed = install(tutti, one_script(blueprint, "create.py", script), status=1, retries=1)
    assert message in failed.stderr
    assert runtime_properties(tutti).get("attempts", 0) == attempts


RENDER = """
    ctx instance runtime_properties root /srv
    ctx download-resource-and-render page out '@{"template_variables": {"mode": "tls"}}'
"""


def test_a_template_reads_the_context(tutti, blueprint, tmp_path):
    page = """
        {% set names = [] %}{% for link in ctx.instance.relationships -%}
        {% set _ = names.append(link.target.node.id) %}{% endfor -%}
        {{ names }} {{ ctx.node.properties.port }} {{ ctx.instance.runtime_properties.root }}
        {{ mode | upper }} [{{ unknown }}] é
    """.rstrip(" ")
    install(tutti, one_script(blueprint, "create.sh", RENDER, files={"page": page}))
    assert (tmp_path / "out").read_text() == "['db'] 80 /srv\nTLS [] é"


@pytest.mark.parametrize(
    "line, message",
    [
        ("{% if %}", "line 2: Expected an expression"),
        ("{{ unknown.port }}", "line 2: 'unknown' is undefined"),
        ("{{ ctx.__class__.__mro__ }}", "unsafe"),
        ("{{ ctx.logger.handlers }}", "unsafe"),
        ("{{ ctx.download_resource('page', 'out') }}", "unsafe"),
        ("{{ ctx('abort_operation') }}", "not safely callable"),
        ("{{ ctx.instance.runtime_properties.clear() }}", "read-only"),
    ],
)
def test_a_bad_template_is_named_and_does_nothing(tutti, blueprint, tmp_path, line, message):
    main_file = one_script(blueprint, "create.sh", RENDER, files={"page": "first\n" + line})
    failed = install(tutti, main_file, status=1)
    assert "cannot render page" in failed.stderr and message in failed.stderr
    assert runtime_properties(tutti) == {"root": "/srv"}
    assert not (tmp_path / "out").exists()
