"""Bash, Python and Ansible as TOSCA operations, on this machine and over SSH."""

import hashlib
import json
import shutil
import sys

import pytest

from support.sshd import PASSWORD, USER
from support.tenant_runner import start_tenant_runner
from support.tosca import machine

AWKWARD = "it's \"$(odd)\" 100%n {{ 1 + 1 }}\nsecond line é"

TEMPLATE = """
    tosca_definitions_version: tosca_simple_yaml_1_3
    node_types:
      Machine:
        derived_from: tosca.nodes.Compute
        properties:
          credentials: {type: tosca.datatypes.Credential, required: false}
          agent_config: {type: map, required: false}
      Job:
        derived_from: tosca.nodes.SoftwareComponent
        attributes:
          said: {type: string}
          who: {type: string}
    topology_template:
      inputs:
        text: {type: string}
      node_templates:
        vm: %(vm)s
        job:
          type: Job
          requirements: [{host: vm}]
          artifacts:
            data: {type: tosca.artifacts.File, file: files/data.txt%(artifact)s}
          interfaces:
            Standard:
              operations:
                create:
                  implementation: {primary: %(script)s, dependencies: [files/lib]}
                  inputs:
                    text: {get_input: text}
                    file: {get_artifact: [SELF, data]}
                  outputs:
                    echoed: [SELF, said]
      outputs:
        said: {value: {get_attribute: [job, said]}}
        who: {value: {get_attribute: [job, who]}}
        read: {value: {get_operation_output: [job, Standard, create, read]}}
        user: {value: {get_operation_output: [job, Standard, create, who]}}
"""

FILES = {
    "files/data.txt": "data",
    "files/lib/deep/part.txt": "part",
    "job.sh": """
        #!/bin/bash -eu
        trap 'echo leaving' EXIT
        part=$(<lib/deep/part.txt)
        cd /
        export echoed=$text read="$(<"$file") $part $NODE $HOST" who=${SSH_CONNECTION:+$USER}
        (exit 0)
        exit
    """,
    "job.py": """
        import os, sys
        echoed, who = text, os.environ["USER"] if "SSH_CONNECTION" in os.environ else ""
        read = " ".join([open(file).read(), open("lib/deep/part.txt").read(), NODE, HOST])
        sys.exit(0)
    """,
    "job.yaml": """
        - hosts: all
          gather_facts: false
          tasks:
            - {shell: "echo ${SSH_CONNECTION:+$USER}", register: user}
            - set_fact:
                read: >-
                  {{ lookup('file', file) }} {{ lookup('file', 'lib/deep/part.txt') }}
                  {{ NODE }} {{ HOST }}
            - set_stats: {data: {echoed: "{{ text }}", who: "{{ user.stdout }}"}}
    """,
}

HERE = {"type": "Compute", "attributes": {"public_address": "localhost"}}


@pytest.fixture
def install(tutti, blueprint):
    tutti.env.pop("SSH_CONNECTION", None)

    def run(script, vm=HERE, files=None, artifact="", **options):
        text = TEMPLATE % {"script": script, "vm": json.dumps(vm), "artifact": artifact}
        main = blueprint(text, files=FILES | (files or {}))
        return tutti("install", main, "-d", "t", "-i", f"text={AWKWARD}", **options)

    return run


@pytest.mark.parametrize("script", ["job.sh", "job.py", "job.yaml"])
@pytest.mark.parametrize("where", ["here", "ssh"])
def test_inputs_files_and_outputs(tutti, install, request, script, where):
    vm = HERE
    if where == "ssh":
        sshd = request.getfixturevalue("sshd")
        vm = machine(sshd, token=sshd.key.read_text(), token_type="private_key")
    install(script, vm)
    outputs = tutti.json("outputs", "-d", "t")
    assert outputs["said"] == AWKWARD
    assert outputs["read"] == "data part job vm"
    assert outputs["user"] == (USER if where == "ssh" else "")
    assert outputs["who"] == (outputs["user"] if script == "job.yaml" else None)


def test_a_playbook_logs_in_by_password_and_deploys_an_artifact(tutti, install, sshd):
    path = sshd.home / "new folder/copy.txt"
    done = install("job.yaml", machine(sshd, token=PASSWORD), artifact=f", deploy_path: '{path}'")
    assert path.read_text() == "data"
    assert PASSWORD not in done.stdout + done.stderr + tutti("events", "-d", "t").stdout


@pytest.mark.parametrize("script", ["job.sh", "job.yaml"])
def test_a_machine_behind_a_bastion(tutti, install, sshd, new_sshd, script):
    gate = new_sshd().start()
    vm = machine(sshd)
    vm["properties"] = {"agent_config": sshd.login(bastion=gate.login(host="127.0.0.1"))}
    install(script, vm)
    assert tutti.json("outputs", "-d", "t")["user"] == USER
    assert gate.logins >= sshd.logins > 0


@pytest.mark.parametrize("key_as", ["text", "path"])
def test_a_tenants_runner_gets_a_playbooks_key_only_as_text(tutti, install, serve, sshd, key_as):
    start_tenant_runner(tutti)
    tutti.env |= serve("--runner-sockets", tutti.folder).client_env
    key = sshd.key.read_text() if key_as == "text" else str(sshd.key)
    done = install("job.yaml", machine(sshd, token=key, token_type="private_key"), status=None)
    if key_as == "text":
        assert done.status == 0 and tutti.json("outputs", "-d", "t")["who"] == USER
    else:
        assert done.status == 1 and "is given no key file" in done.stdout + done.stderr


def test_a_script_deploys_an_artifact_that_has_its_checksum(install, tmp_path):
    checksum = hashlib.sha256(b"data").hexdigest()
    artifact = f", deploy_path: {tmp_path}/to/, checksum_algorithm: SHA-256, checksum: {checksum}"
    install("job.sh", artifact=artifact)
    assert (tmp_path / "to/data.txt").read_text() == "data"


STATS = "- {hosts: all, gather_facts: false, tasks: [set_stats: {data: {echoed: a, woh: b}}]}"


@pytest.mark.parametrize(
    "script, changes, message",
    [
        ("job.sh", {"files": {"job.sh": "echod=1"}}, "the operation gave no output 'echoed'"),
        ("job.sh", {"files": {"job.sh": "echo oh; exit 3"}}, "job.sh exited with status 3"),
        ("job.yaml", {"files": {"job.yaml": STATS}}, "has its name (did you mean 'who'"),
        ("job.sh", {"vm": {"type": "Compute"}}, "the Compute 'vm', which has no public_address"),
        ("job.sh", {"artifact": ", checksum_algorithm: sha256, checksum: ab"}, "has the checksum"),
    ],
)
def test_failures_name_their_cause(install, script, changes, message):
    assert message in install(script, status=1, **changes).stderr


def test_what_is_missing_is_refused_before_anything_starts(tutti, install, tmp_path):
    def states():
        return {one["state"] for one in tutti.json("instances", "-d", "t")}

    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/sh").symlink_to(shutil.which("sh"))
    refused = install("job.yaml", status=1, env={"PATH": str(tmp_path / "bin")})
    assert "runs job.yaml for Standard.create, but ansible-playbook is not" in refused.stderr
    assert states() == {"uninitialized"}

    tutti("uninstall", "-d", "t")
    assert "has no file 'gone.sh'" in install("gone.sh", status=1).stderr
    assert states() == {"uninitialized"}


def test_a_relationship_has_variables_and_attributes_of_its_own(tutti, blueprint):
    main = blueprint(
        """
        tosca_definitions_version: tosca_simple_yaml_1_3
        relationship_types:
          Wire:
            derived_from: tosca.relationships.ConnectsTo
            attributes:
              seen: {type: string}
            interfaces:
              Configure:
                operations:
                  add_target:
                    implementation: wire.sh
                    outputs: {seen: [SELF, seen], note: [TARGET, note]}
        node_types:
          End:
            derived_from: tosca.nodes.Root
            attributes:
              note: {type: string}
            capabilities:
              api: tosca.capabilities.Endpoint
            requirements:
              - api: {capability: Endpoint, occurrences: [0, 1]}
        topology_template:
          node_templates:
            server: {type: End, capabilities: {api: {properties: {port: 8080}}}}
            client:
              type: End
              requirements: [{api: {node: server, relationship: wire}}]
          relationship_templates:
            wire: {type: Wire}
          outputs:
            seen: {value: {get_attribute: [wire, seen]}}
            note: {value: {get_attribute: [server, note]}}
        """,
        files={"wire.sh": 'seen="$TARGET_NODE:$TARGET_CAPABILITY_PROPERTY_port" note=$SOURCE_NODE'},
    )
    tutti("install", main, "-d", "t")
    assert tutti.json("outputs", "-d", "t") == {"seen": "server:8080", "note": "client"}


@pytest.mark.parametrize(
    "script, text",
    [
        ("web.sh", "for port in 80 443; do :; done"),
        ("web.yaml", "- {hosts: all, gather_facts: false, tasks: [set_fact: {port: 443}]}"),
    ],
)
def test_reading_an_output_changes_no_attribute(tutti, blueprint, script, text):
    main = blueprint(
        """
        tosca_definitions_version: tosca_simple_yaml_1_3
        node_types:
          Server: {properties: {port: {type: integer, default: 8080}}}
        topology_template:
          node_templates:
            db: {type: Server, interfaces: {Standard: {operations: {create: db.sh}}}}
            web: {type: Server, interfaces: {Standard: {operations: {create: %s}}}}
          outputs:
            read: {value: {get_operation_output: [db, Standard, create, port]}}
            ports: {value: [get_attribute: [db, port], get_attribute: [web, port]]}
        """
        % script,
        files={"db.sh": "port=5432", script: text},
    )
    tutti("install", main, "-d", "t")
    assert tutti.json("outputs", "-d", "t") == {"read": "5432", "ports": [8080, 8080]}


@pytest.mark.parametrize("script", ["job.py", "job"])
def test_a_python_script_runs_under_the_interpreter_that_it_names(tutti, install, tmp_path, script):
    python = tmp_path / "python3"
    python.symlink_to(sys.executable)
    text = f"#!{python} -O\nimport sys\nechoed = f'{{sys.executable}} {{__debug__}}'"
    install(script, files={script: text})
    assert tutti.json("outputs", "-d", "t")["said"] == f"{python} False"


def test_a_script_with_outputs_runs_under_the_bash_that_it_names(tutti, install, tmp_path):
    bash = tmp_path / "bash"
    bash.symlink_to(shutil.which("bash"))
    install("job.sh", files={"job.sh": f"#!{bash}\nechoed=$BASH"})
    assert tutti.json("outputs", "-d", "t")["said"] == str(bash)


def test_python3_stands_in_for_a_python_that_is_missing(tutti, install):
    done = install("job.py", files={"job.py": "#!/nowhere/python\nechoed = 'ran'"})
    assert "/nowhere/python is missing or too old" in done.stdout + done.stderr
    assert tutti.json("outputs", "-d", "t")["said"] == "ran"
