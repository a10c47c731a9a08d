"""The fabric plugin's tasks."""

import pytest

from support.hosted import on_vm

RETRIES = ("--task-retries", 2, "--task-retry-interval", 0)

# The tests cannot become root. This stands in for sudo: it takes the password as sudo does, and
# marks what it runs.
SUDO = """#!/bin/sh
case $1 in
  -n) [ -e ~/nopasswd ] || { echo 'sudo: a password is required' >&2; exit 1; }; shift ;;
  -S) read -r given; [ "$given" = 'touch leaked' ] || { echo 'Sorry' >&2; exit 1; }; shift 3 ;;
esac
AS_ROOT=yes exec "$@"
"""


@pytest.fixture
def fabric(hosted, sshd):
    """fabric(task, files, env, **inputs) writes a blueprint whose node `app` runs that task."""

    def write(task, files=None, env=None, **inputs):
        login = {"user": "deployer", "port": sshd.port, "key_filename": str(sshd.key)}
        create = {
            "implementation": f"fabric.fabric_plugin.tasks.{task}",
            "inputs": {"fabric_env": login | (env or {})} | inputs,
        }
        return hosted.write({"install_method": "none"}, {"app": on_vm(create=create)}, files)

    return write


def test_run_script(hosted, fabric, sshd):
    script = 'ctx instance runtime_properties seen "$PWD|$flag|$words|$SHARED|$fabric_env"\n'
    env = {
        "host_string": f"deployer@{sshd.endpoint}",
        "key_filename": None,
        "connect_kwargs": {"pkey": sshd.key.read_text()},
        "shell_env": {"SHARED": "all"},
    }
    inputs = {"script_path": "run.sh", "flag": True, "words": "a  $(b)"}
    hosted.install(fabric("run_script", {"run.sh": script}, env, **inputs))
    assert hosted.properties() == {"seen": f"{sshd.temp}/cloudify-ctx/work|True|a  $(b)|all|"}


@pytest.mark.parametrize("name", ["run.py", "run"])
def test_a_python_script_gets_ctx_and_variables(hosted, fabric, name):
    script = """
        #!/usr/bin/env python3
        import os
        from cloudify import ctx
        ctx.instance.runtime_properties["port"] = os.environ["port"]
    """
    hosted.install(fabric("run_script", {name: script}, script_path=name, port=80))
    assert hosted.properties() == {"port": "80"}


def test_run_commands_stops_at_the_first_failure(hosted, fabric, sshd):
    commands = ["cd /; X=1", 'echo "$X|$A|$PWD" >>log', "echo oops; exit 3", "echo never >>log"]
    main = fabric("run_commands", env={"shell_env": {"A": "it's"}}, commands=commands)
    said = hosted.failure(main, *RETRIES)
    assert f"command 3 (echo oops; exit 3) on {sshd.endpoint} exited with status 3" in said
    assert sshd.read("log") == f"|it's|{sshd.home}\n" * 3
    assert sshd.logins == 1


def test_statuses_that_are_final(hosted, fabric, sshd):
    commands = ["echo >>log; exit 3"]
    main = fabric("run_commands", commands=commands, non_recoverable_error_exit_codes=[3])
    hosted.failure(main, *RETRIES)
    assert sshd.read("log") == "\n"


def test_warn_only_and_hide_output(hosted, fabric):
    commands = ["false", "echo $((6 * 7))th; echo $((7 * 8))th >&2"]
    env = {"warn_only": True}
    hosted.install(fabric("run_commands", env=env, commands=commands, hide_output=["running"]))
    events = hosted.events()
    assert "exited with status 1" in events and "56th" in events and "42th" not in events


def test_command_timeout(hosted, fabric):
    main = fabric("run_commands", env={"command_timeout": 0.5}, commands=["sleep 600"])
    assert "timed out" in hosted.failure(main)


@pytest.mark.parametrize("asks", [True, False])
def test_the_password_goes_to_sudo_and_never_to_a_shell(hosted, fabric, sshd, asks):
    (sshd.bin / "sudo").write_text(SUDO)
    (sshd.bin / "sudo").chmod(0o755)
    if not asks:
        (sshd.home / "nopasswd").touch()
    script = 'ctx download_resource large ~/large && echo "$AS_ROOT $input" >~/log\n'
    files = {"run.sh": script, "large": bytes(200_000)}
    env = {"sudo_password": "touch leaked"}
    hosted.install(fabric("run_script", files, env, script_path="run.sh", use_sudo=True, input=1))

    assert sshd.read("log") == "yes 1\n"
    assert (sshd.home / "large").read_bytes() == bytes(200_000)
    assert not (sshd.home / "leaked").exists()


@pytest.mark.parametrize(
    "task, inputs, cause",
    [
        ("run_commands", {}, "'commands' is missing"),
        ("run_commands", {"commands": [{"a": 1}]}, "command 1 must be text, not a map"),
        ("run_commands", {"commands": [], "hide_output": ["all"]}, "'hide_output' holds 'all'"),
        ("run_commands", {"commands": [], "env": {"user": None}}, "no 'user' is given"),
    ],
)
def test_refusals_are_final(hosted, fabric, sshd, task, inputs, cause):
    assert cause in hosted.failure(fabric(task, **inputs), "--task-retries", -1)
    assert sshd.logins == 0


@pytest.mark.parametrize("task", ["run_task", "run_module_task"])
def test_a_python_task_is_refused_before_anything_runs(tutti, hosted, task):
    first = {"implementation": "first.sh", "executor": "central_deployment_agent"}
    operations = {"create": first, "start": f"fabric.fabric_plugin.tasks.{task}"}
    main = hosted.write({}, {"app": on_vm(**operations)}, {"first.sh": f"touch {tutti.folder}/ran"})
    assert f"tasks.{task}', which node 'app'" in hosted.failure(main)
    assert not (tutti.folder / "ran").exists()
