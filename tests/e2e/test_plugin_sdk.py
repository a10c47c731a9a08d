"""Installs the SDK, builds plugins against it outside the tree, and deploys with them."""

import os
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

from support.program import BINARY, ROOT

EXAMPLE = ROOT / "examples/plugin"
NO_RETRIES = ("--task-retries", 0)
STAMP = struct.pack("=III8s", 6, 16, 1, b"Tutti")


def run(*command):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """The installed SDK. It is moved afterwards, as a package's files are."""
    folder = tmp_path_factory.mktemp("sdk")
    run("cmake", "--install", BINARY.parents[1], "--component", "sdk", "--prefix", folder / "new")
    return (folder / "new").rename(folder / "the prefix")


def build(source, prefix):
    """Builds a copy of a project, installs its plugin in `prefix`, and gives the build folder."""
    copy = shutil.copytree(source, prefix.parent / source.name)
    folder = copy / "build"
    flags = "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wpedantic -Werror -Wno-missing-field-initializers"
    run("cmake", "-S", copy, "-B", folder, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", flags)
    run("cmake", "--build", folder, "-j", 2)
    run("cmake", "--install", folder, "--prefix", prefix)
    return folder


@pytest.fixture(scope="module")
def example(prefix):
    return build(EXAMPLE, prefix)


@pytest.fixture(scope="module")
def unruly(prefix):
    return build(Path(__file__).parent / "unruly_plugin", prefix) / "unruly.so"


@pytest.fixture
def plugins(prefix, example, unruly):
    return "--plugins-dir", prefix / "lib/tutti/plugins"


def test_the_examples_own_tests_pass(example):
    run("ctest", "--test-dir", example, "--no-tests=error", "--output-on-failure")


def test_the_example_deploys(tutti, plugins):
    tutti("validate", EXAMPLE / "blueprint.yaml", *plugins)
    tutti("install", EXAMPLE / "blueprint.yaml", "-d", "net", *plugins)

    instances = tutti.json("instances", "-d", "net")
    held = {each["runtime_properties"].get("address"): each["id"] for each in instances}
    del held[None]
    assert sorted(held) == ["192.0.2.10", "192.0.2.11", "192.0.2.12"]
    assert tutti.json("outputs", "-d", "net") == {"leases": held}
    tutti("uninstall", "-d", "net", *plugins)


def test_an_installed_tutti_finds_its_plugins(tutti, prefix, example):
    (prefix / "bin").mkdir()
    try:
        os.link(BINARY, prefix / "bin/tutti")
    except OSError:
        shutil.copy(BINARY, prefix / "bin")
    listed = tutti.spawn([prefix / "bin/tutti", "plugins", "--json"]).wait(0).json()
    tasks = {plugin["name"]: sorted(plugin["implementations"]) for plugin in listed}
    assert tasks["ipam"] == ["ipam.address.lease", "ipam.address.release"]


@pytest.mark.parametrize(
    "task, cause", [("throw_error", "out of luck"), ("throw_number", "exception")]
)
def test_an_exception_fails_that_operation_only(serve, blueprint, plugins, task, cause):
    daemon = serve(*plugins, *NO_RETRIES)
    main = blueprint(f"""
        plugins:
          unruly: {{executor: central_deployment_agent, install: false}}
        node_templates:
          node:
            type: cloudify.nodes.Root
            interfaces:
              cloudify.interfaces.lifecycle:
                create: unruly.unruly.{task}
    """)
    daemon.deploy("bad", main)
    daemon.deploy("good", EXAMPLE / "blueprint.yaml")
    bad, good = daemon.execute("bad", "install"), daemon.execute("good", "install")

    assert cause in daemon.finished(bad, "failed")["error"]
    daemon.finished(good)
    daemon.run("good", "uninstall")


def restamped(content, field, change):
    """As if built elsewhere. The fields are major, minor, and the sizes of two library types."""
    offset = content.index(STAMP) + len(STAMP) + 4 * field
    (value,) = struct.unpack_from("=I", content, offset)
    return content[:offset] + struct.pack("=I", value + change) + content[offset + 4:]


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda so: restamped(so, 0, +1), "it was built for SDK 2.0, and Tutti"),
        (lambda so: restamped(so, 0, -1), "it was built for SDK 0.0, and Tutti"),
        (lambda so: restamped(so, 1, +1), "it was built for SDK 1.1, and Tutti"),
        (lambda so: restamped(so, 2, -8), "it was built with another C++ standard library"),
        (lambda so: so.replace(STAMP, bytes(len(STAMP))), "it is not a Tutti plugin"),
        (lambda so: so[:5000], "the file is cut short"),
        (lambda so: so.replace(b"_ZN5tutti7invalid", b"_ZN5tutti7invalix"), "undefined symbol"),
    ],
)
def test_a_wrong_plugin_is_refused_before_its_code_runs(tutti, tmp_path, unruly, spoil, cause):
    file, trace = tmp_path / "unruly.so", tmp_path / "trace"
    command = ("plugins", "--plugins-dir", tmp_path)
    env = {"UNRULY_TRACE": str(trace)}

    file.write_bytes(spoil(unruly.read_bytes()))
    said = tutti(*command, env=env, status=1).stderr
    assert f"cannot load the plugin {file}: " in said and cause in said
    assert not trace.exists()

    shutil.copy(unruly, file)
    tutti(*command, env=env)
    assert trace.exists()


def test_two_plugins_of_one_name_are_refused(tutti, tmp_path, unruly):
    for name in ("a.so", "b.so"):
        shutil.copy(unruly, tmp_path / name)
    said = tutti("plugins", "--plugins-dir", tmp_path, status=1).stderr
    assert "b.so: there are two plugins called 'unruly'" in said
