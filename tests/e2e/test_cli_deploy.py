"""The commands that make, run and show deployments, both embedded and through a daemon."""

import re
import shlex
import shutil

import pytest

from support.shop import INSTALL
from support.waiting import wait_for

NO_RETRIES = ("--task-retries", 0)


def states(client):
    return {i["node_id"]: i["state"] for i in client.json("instances", "-d", "shop")}


def hint(failure):
    """The arguments of the command that a failure says to resume with."""
    return shlex.split(re.search(r"To resume: tutti (.*)", failure.stderr)[1])


def test_from_install_to_uninstall(client, shop):
    done = client("install", *shop.arguments, "-i", "size=8", "-i", "label=8")
    assert shop.trace == INSTALL
    assert re.search(r"app_\w+ start: .*finished app.start\n", done.stdout)
    assert "install of 'shop' succeeded: 4 operations" in done.stdout
    assert "\x1b" not in done.stdout and not done.stderr

    assert client.json("outputs", "-d", "shop") == {"size": 8, "label": "8", "last": "app.start"}
    assert "last: app.start\n" in client("outputs", "-d", "shop").stdout
    assert client.json("outputs", "-d", "shop", "--capabilities") == {"kind": "shop"}
    assert states(client) == {"db": "started", "app": "started"}
    assert '{"last":"db.start"}' in client("instances", "-d", "shop").stdout
    assert re.search(r"shop +yes +install +completed +4/4", client("status").stdout)
    assert re.search(r"app +1 started", client("status", "-d", "shop").stdout)
    assert client.json("status", "-d", "shop")["nodes"]["db"] == {"started": 1}
    assert "'install' workflow execution succeeded" in client("events", "-d", "shop").stdout

    client("uninstall", "-d", "shop")
    assert shop.trace[4:] == ["app.delete", "db.delete"]
    assert client.json("status") == []


def test_create_run_and_keep(client, shop):
    assert client.json("create", *shop.arguments)["id"] == "shop"
    assert shop.trace == []
    assert client.json("run", "install", "-d", "shop")["execution"]["status"] == "terminated"
    client("uninstall", "-d", "shop", "--keep")
    assert states(client) == {"db": "deleted", "app": "deleted"}
    client("install", *shop.arguments)
    assert shop.trace[6:] == INSTALL


@pytest.mark.parametrize("force", [(), ("--force",)])
@pytest.mark.parametrize("name", ["node_ids", "node_instance_ids", "type_names"])
def test_uninstall_with_a_filter_keeps_the_deployment(client, shop, name, force):
    shop.edit("  db:\n    type: Part", "  db:\n    type: cloudify.nodes.Root")
    client("install", *shop.arguments)
    app = next(i["id"] for i in client.json("instances", "-d", "shop") if i["node_id"] == "app")
    value = {"node_ids": "app", "node_instance_ids": app, "type_names": "Part"}[name]
    client("uninstall", "-d", "shop", "-p", f"{name}=[{value}]", *force)
    assert states(client) == {"db": "started", "app": "deleted"}
    client("uninstall", "-d", "shop", "-p", f"{name}=[]")
    assert client.json("status") == []


def test_uninstall_of_what_was_never_installed(client, shop):
    client("create", *shop.arguments)
    client("uninstall", "-d", "shop")
    assert shop.trace == [] and client.json("status") == []


def test_parameters_follow_their_declared_types(client, shop):
    client("install", *shop.arguments)
    call = ("run", "execute_operation", "-d", "shop", "-p", "operation=start")
    client(*call, "-p", "node_ids=[db]", "-p", "run_by_dependency_order=true")
    assert shop.trace[4:] == ["db.start"]
    assert "colour" in client(*call, "-p", "colour=red", status=1).stderr
    client(*call, "-p", "colour=red", "--allow-custom-parameters")
    client("run", "scale", "-d", "shop", "-p", "scalable_entity_name=app", "-p", "delta=2")
    assert client.json("status", "-d", "shop")["nodes"]["app"] == {"started": 3}


def test_force_overrides_availability(client, shop):
    client("create", *shop.arguments)
    assert "not available" in client("run", "stop", "-d", "shop", status=1).stderr
    client("run", "stop", "-d", "shop", "--force")


def test_a_dry_run_runs_nothing(client, shop):
    assert "dry run of install" in client("install", *shop.arguments, "--dry-run").stdout
    assert shop.trace == []
    client("install", *shop.arguments)
    client("uninstall", "-d", "shop", "--dry-run")
    assert shop.trace == INSTALL and states(client)["app"] == "started"


def test_a_failure_names_node_operation_attempt_and_last_lines(client, shop):
    shop.fail("app.create")
    done = client(
        "install", *shop.arguments, "--task-retries", 2, "--task-retry-interval", 0, status=1
    )
    assert shop.trace.count("app.create") == 3
    assert done.stderr.startswith("error: ")
    for fact in ("app_", "create", "attempt 3", "the disk is on fire", "tutti resume -d shop"):
        assert fact in done.stderr
    assert "the disk is on fire" in client("status", "-d", "shop").stdout


def test_install_again_carries_on_after_a_failure(client, shop):
    shop.fail("app.create")
    failed = client.json("install", *shop.arguments, *NO_RETRIES, status=1)["execution"]
    shop.release("app.create")
    again = client("install", *shop.arguments, "--json")
    assert again.json()["execution"]["id"] == failed["id"]
    assert "finished app.start" in again.stderr and "finished db.start" not in again.stderr
    assert shop.trace == INSTALL[:3] + INSTALL[2:]

    assert "already installed" in client("install", *shop.arguments).stdout
    assert "Nothing to resume" in client("resume", "-d", "shop").stdout
    assert len(shop.trace) == 5


def test_a_failed_install_of_a_part_is_not_taken_for_the_whole(client, shop):
    shop.fail("db.start")
    client("install", *shop.arguments, *NO_RETRIES, "-p", "node_ids=[db]", status=1)
    shop.release("db.start")
    client("install", *shop.arguments)
    assert states(client) == {"db": "started", "app": "started"}


def test_the_hint_after_a_failed_uninstall_of_a_part_resumes_that_part(client, shop):
    client("install", *shop.arguments)
    shop.fail("app.delete")
    failure = client("uninstall", "-d", "shop", "-p", "node_ids=[app]", *NO_RETRIES, status=1)
    shop.release("app.delete")
    client(*hint(failure))
    assert states(client) == {"db": "started", "app": "deleted"}


@pytest.mark.parametrize("parameters", [(), ("-p", "recursive=true")])
def test_the_hint_after_a_failed_uninstall_resumes_it_and_deletes(client, shop, parameters):
    client("install", *shop.arguments)
    shop.fail("app.delete")
    failure = client("uninstall", "-d", "shop", *parameters, *NO_RETRIES, "--json", status=1)
    shop.release("app.delete")
    assert client.json(*hint(failure))["execution"]["id"] == failure.json()["execution"]["id"]
    assert client.json("status") == []


def test_a_plain_uninstall_does_not_take_over_a_recursive_one(client, shop):
    client("install", *shop.arguments)
    shop.fail("app.delete")
    client("uninstall", "-d", "shop", "-p", "recursive=true", *NO_RETRIES, status=1)
    shop.release("app.delete")
    assert not client.json("uninstall", "-d", "shop")["execution"]["parameters"]["recursive"]


def test_the_hint_names_an_execution_that_is_not_the_latest(client, shop):
    client("install", *shop.arguments)
    shop.fail("db.start")
    start = ("run", "execute_operation", "-d", "shop", "-p", "operation=start", *NO_RETRIES)
    first = client.json(*start, status=1)["execution"]["id"]
    client(*start, "-p", "node_ids=[app]")
    failure = client("resume", "-d", "shop", "-e", first, status=1)
    shop.release("db.start")
    assert client.json(*hint(failure))["execution"]["id"] == first


def test_install_again_refuses_to_ignore_a_change(client, shop):
    client("install", *shop.arguments)

    def refusal(*more):
        stderr = client("install", *shop.arguments, *more, status=1).stderr
        assert f"tutti update {shop.path} -d shop" in stderr
        return stderr

    assert "the input 'size'" in refusal("-i", "size=2")
    shop.edit("finished", "ended", "step.sh")
    assert "the script step.sh" in refusal()
    shop.edit("default: 0", "default: 7")
    assert "the blueprint" in refusal()
    assert shop.trace == INSTALL


def test_what_does_not_count_as_a_change(client, shop):
    notes = shop.path.with_name("notes.log")
    notes.write_text("one")
    client("install", *shop.arguments)
    shop.edit("node_templates:", "# The parts.\nnode_templates:")
    notes.write_text("two")
    done = client("install", *shop.arguments, "-i", "size=1")
    assert "already installed" in done.stdout and "older copy of notes.log" in done.stderr


def test_an_input_of_a_data_type_is_compared_with_its_defaults(client, blueprint):
    path = blueprint("""
        data_types: {Size: {properties: {width: {type: integer}, height: {default: 2}}}}
        inputs: {size: {type: Size}}
        node_templates: {box: {type: cloudify.nodes.Root}}
        outputs: {size: {value: {get_input: size}}}
    """)
    for width, status in ((1, 0), (1, 0), (3, 1)):
        client("install", path, "-d", "box", "-i", f"size={{width: {width}}}", status=status)


def test_update_with_a_preview(client, shop):
    client("install", *shop.arguments)
    shop.edit("  db:\n", "  cache: {type: Part}\n  db:\n")
    preview = client("update", shop.path, "-d", "shop", "-i", "size=2", "--preview").stdout
    for line in (
        r"~ inputs.size: 1 -> 2",
        r"\+ nodes.cache",
        r"~ nodes.app.properties.size: 1 -> 2",
        r"reinstall +app_",
        r"cache \(new 1\) +create",
    ):
        assert re.search(line, preview), preview
    assert shop.trace == INSTALL and "cache" not in states(client)

    client("update", shop.path, "-d", "shop", "-i", "size=2")
    assert states(client)["cache"] == "started" and shop.trace.count("db.create") == 1
    assert "No changes" in client("update", shop.path, "-d", "shop", "--preview").stdout
    client("update", "-d", "shop", "-i", "label=new")
    assert client.json("outputs", "-d", "shop") == {"size": 2, "label": "new", "last": "app.start"}


def test_update_again_carries_on(client, shop):
    client("install", *shop.arguments)
    shop.edit("  db:\n", "  cache: {type: Part}\n  db:\n")
    shop.fail("cache.start")
    failed = client.json("update", *shop.arguments, *NO_RETRIES, status=1)["execution"]
    shop.release("cache.start")
    assert client.json("update", *shop.arguments)["execution"]["id"] == failed["id"]
    assert shop.trace[4:] == ["cache.create", "cache.start", "cache.start"]


@pytest.mark.parametrize("option", ["--reinstall", "--inputs"])
def test_an_update_carries_on_only_with_what_it_asks_for(client, shop, option):
    client("install", *shop.arguments)
    app = next(i["id"] for i in client.json("instances", "-d", "shop") if i["node_id"] == "app")
    update = ("update", "-d", "shop", *NO_RETRIES)
    asking = (*update, option, app if option == "--reinstall" else "size=2")
    shop.fail("app.delete")
    failed = client.json(*asking, status=1)["execution"]["id"]
    assert client.json(*asking, status=1)["execution"]["id"] == failed
    shop.release("app.delete")
    assert client.json(*update)["execution"]["id"] != failed
    assert client.json("outputs", "-d", "shop")["size"] == 1


def test_a_mended_script_reaches_a_failed_install(client, shop):
    shop.edit("set -e", "exit 1", "step.sh")
    client("install", *shop.arguments, *NO_RETRIES, status=1)
    shop.edit("exit 1", "set -e", "step.sh")
    client("update", *shop.arguments, *NO_RETRIES)
    client("install", *shop.arguments, *NO_RETRIES)
    assert shop.trace == INSTALL


def test_an_upload_goes_with_its_last_use(client, shop, blueprint):
    def uploaded_for():
        return sorted(one["id"].split("~")[0] for one in client.json("blueprints", "list"))

    client("install", *shop.arguments)
    shop.edit("  db:\n", "  cache: {type: Part}\n  db:\n")
    shop.fail("cache.start")
    client("update", *shop.arguments, *NO_RETRIES, status=1)
    shop.release("cache.start")
    client("resume", "-d", "shop")
    assert uploaded_for() == ["shop"]

    nodes = "node_templates: {a: {type: cloudify.nodes.Root}}\n"
    child = blueprint(nodes + "labels: {csys-obj-parent: {values: [shop]}}", folder="child")
    client("install", child, "-d", "child")
    client("install", blueprint(nodes, folder="other"), "-d", "other")
    client("uninstall", "-d", "shop", "-p", "recursive=true")
    assert uploaded_for() == ["other"]
    client("forget", "-d", "other")
    assert uploaded_for() == []


def test_cancel_and_follow_beside_a_running_install(client, shop):
    shop.hold("db.start")
    install = client.start("install", *shop.arguments)
    shop.reached("db.start")
    assert re.search(r"running +db_\w+ +start", client("status", "-d", "shop").stdout)
    events = client.start("events", "-d", "shop", "--follow")
    wait_for(lambda: "finished db.create" in events.stdout)

    assert "is cancelled" in client("cancel", "-d", "shop").stdout
    shop.release("db.start")
    assert "was cancelled" in install.wait(1).stderr
    assert "execution cancelled" in events.wait(0).stdout
    assert "nothing to cancel" in client("cancel", "-d", "shop", status=1).stderr

    client("resume", "-d", "shop")
    assert shop.trace == INSTALL


def test_diagnostics_of_an_upload_name_the_users_paths(client, blueprint):
    blueprint(
        "tosca_definitions_version: cloudify_dsl_1_5\nimports: [sub/types.yaml]",
        {"sub/types.yaml": "node_types: {A: {derived_from: B}}\nnode_templates: {a: {type: A}}"},
        folder="mon modèle",
    )
    stderr = client("install", "mon modèle", "-d", "x", status=1).stderr
    assert stderr.startswith("mon modèle/sub/types.yaml:1:32: error:")
    assert "mon modèle/blueprint.yaml:2:" in stderr
    assert client.json("status") == []


def test_an_import_outside_the_folder(client, blueprint, tmp_path):
    (tmp_path / "common.yaml").write_text("node_types: {A: {}}")
    path = blueprint("""
        tosca_definitions_version: cloudify_dsl_1_5
        imports: [cloudify/types/types.yaml, ../common.yaml]
        node_templates: {a: {type: A}}
    """)
    client("validate", path)
    stderr = client("install", path, "-d", "x", status=1).stderr
    assert stderr.startswith(f"{path}:2:") and "outside" in stderr


def test_install_from_an_archive_and_from_odd_paths(client, shop, tmp_path):
    main = shop.path.rename(shop.path.with_name("mon modèle 100%.yaml"))
    archive = shutil.make_archive(str(tmp_path / "à lire"), "zip", main.parent)
    client("install", archive, *shop.arguments[1:])
    assert "already installed" in client("install", main, *shop.arguments[1:]).stdout
    assert shop.trace == INSTALL


def test_refused_inputs_leave_nothing(client, shop):
    refusal = client.json("install", shop.path, "-d", "shop", status=1)
    assert "marks" in refusal["error"]
    assert refusal["error_code"] == "missing_required_deployment_input_error"
    assert client.json("status") == []
    client("install", *shop.arguments)


def test_a_deployment_that_does_not_exist(client):
    for command in ("status", "events", "instances", "outputs", "resume", "cancel", "uninstall"):
        stderr = client(command, "-d", "a/b?c", status=1).stderr
        assert stderr == "error: deployment 'a/b?c' was not found\n", command


def test_a_blueprint_that_others_import(client, blueprint):
    base = blueprint("node_templates: {base: {type: cloudify.nodes.Root}}")
    for _ in range(2):
        client("blueprints", "upload", base, "-b", "base")
    user = blueprint(
        """
        tosca_definitions_version: cloudify_dsl_1_5
        imports: [cloudify/types/types.yaml, "ns--blueprint:base"]
        node_templates: {top: {type: cloudify.nodes.Root}}
        """,
        folder="user",
    )
    client("install", user, "-d", "shop")
    assert states(client) == {"ns--base": "started", "top": "started"}
    assert "other content" in client("blueprints", "upload", user, "-b", "base", status=1).stderr
    client("blueprints", "delete", "base", status=1)
    client("uninstall", "-d", "shop")
    assert [stored["id"] for stored in client.json("blueprints", "list")] == ["base"]
    client("blueprints", "delete", "base")
    assert "base" not in client("blueprints", "list").stdout


def test_secrets(client, tmp_path):
    key = "-----BEGIN-----\nabc\n-----END-----\n"
    (tmp_path / "key").write_text(key)
    (tmp_path / "binary").write_bytes(b"\xff\x00")
    client("secrets", "set", "a", "old")
    client("secrets", "set", "a", "n'é $w")
    client("secrets", "set", "b", stdin="piped\n")
    client("secrets", "set", "c", "--file", "key", "--hidden")
    assert "UTF-8" in client("secrets", "set", "d", "--file", "binary", status=1).stderr
    assert client("secrets", "get", "a").stdout == "n'é $w"
    assert client.json("secrets", "get", "b")["value"] == "piped"
    assert client("secrets", "get", "c").stdout == key
    client("secrets", "delete", "a")
    assert "not found" in client("secrets", "get", "a", status=1).stderr
    assert [secret["key"] for secret in client.json("secrets", "list")] == ["b", "c"]
    assert "piped" not in client("secrets", "list").stdout


def test_plugins(client):
    plugins = {plugin["name"]: plugin["implementations"] for plugin in client.json("plugins")}
    assert "script_runner.tasks.run" in plugins["script"]
    assert "  script_runner.tasks.run\n" in client("plugins").stdout
