"""Reaching a host: credentials, host keys, bastions, and hosts that are not up yet."""

import pytest

from support.hosted import LIFECYCLE, NO_RETRIES, on_vm
from support.sshd import PASSWORD, make_key
from support.waiting import wait_for

RUNS = 'echo "$USER" >>ran\n'
RETRIES = ("--task-retries", 1000, "--task-retry-interval", 0.1)


def run_again(tutti, status):
    operation = f"operation={LIFECYCLE}.create"
    return tutti("run", "execute_operation", "-d", "d", "-p", operation, *NO_RETRIES, status=status)


def known_hosts(tutti):
    return {each["host"]: each for each in tutti.json("hosts", "list")}


@pytest.mark.parametrize("method", ["text", "passphrase", "password"])
def test_logging_in_leaves_no_secret_on_disk(hosted, sshd, tutti, method):
    if method == "passphrase":
        make_key(sshd.key, secret := "open sesame")
        login = sshd.login(passphrase={"get_secret": "s"})
    elif method == "password":
        secret, login = PASSWORD, sshd.login(key="", password={"get_secret": "s"})
    else:
        secret, login = sshd.key.read_text().strip(), sshd.login(key={"get_secret": "s"})
    tutti("secrets", "set", "s", stdin=secret)

    hosted.install(hosted.script(login, RUNS))
    assert sshd.read("ran") == "deployer\n"
    assert ("Accepted password" in sshd.log) == (method == "password")
    files = [file for file in tutti.data.rglob("*") if file.is_file()]
    assert not [file for file in files if secret.encode() in file.read_bytes()]


@pytest.mark.parametrize(
    "changes, cause",
    [
        ({"key": "", "password": "wrong"}, "Permission denied"),
        ({"key": ""}, "neither a 'key' nor a 'password'"),
        ({"key": "/no/such/key"}, "/no/such/key: No such file"),
        ({"key": "-----BEGIN PRIVATE KEY-----\nnonsense"}, "cannot use the private key"),
        ({"port": 5985}, "WinRM is not supported"),
    ],
)
def test_a_host_that_cannot_be_used_is_explained(hosted, sshd, tmp_path, changes, cause):
    main = hosted.script(sshd.login(**changes), f"touch {tmp_path}/ran-here\n")
    said = hosted.failure(main)
    assert cause in said and "passphrase" not in said
    assert not (tmp_path / "ran-here").exists()


@pytest.mark.parametrize("passphrase", ["", "wrong"])
def test_a_key_that_stays_locked_is_explained(hosted, sshd, passphrase):
    make_key(sshd.key, "open sesame")
    said = hosted.failure(hosted.script(sshd.login(passphrase=passphrase), RUNS))
    assert "passphrase" in said.partition("cannot")[2]


def test_a_windows_host_is_refused_without_retries(hosted, sshd):
    main = hosted.script(sshd.login(), RUNS, vm={"os_family": "windows"})
    assert "WinRM is not supported" in hosted.failure(main, "--task-retries", -1)


def test_parallel_operations_share_one_connection(hosted, sshd):
    meet = 'echo >>here; until [ "$(wc -l <here)" -ge 8 ]; do sleep 0.05; done\n'
    nodes = {f"app{n}": on_vm(create="meet.sh", start="meet.sh") for n in range(20)}
    hosted.install(hosted.write(sshd.login(), nodes, {"meet.sh": meet}))
    assert (len(sshd.read("here")), sshd.logins) == (40, 1)


def test_more_operations_than_a_connection_has_sessions(hosted, new_sshd):
    sshd = new_sshd("MaxSessions 2").start()
    meet = 'echo >>here; until [ "$(wc -l <here)" -ge 12 ]; do sleep 0.2; done\n'
    nodes = {f"app{n}": on_vm(create="meet.sh") for n in range(12)}
    hosted.install(hosted.write(sshd.login(max_workers=12), nodes, {"meet.sh": meet}))
    assert len(sshd.read("here")) == 12


def test_a_login_that_prints_and_has_a_forced_command(hosted, new_sshd):
    sshd = new_sshd('ForceCommand echo welcome; sh -c "$SSH_ORIGINAL_COMMAND"; true').start()
    hosted.install(hosted.script(sshd.login(), RUNS))
    assert sshd.read("ran") == "deployer\n"
    assert "welcome" not in hosted.events()


def test_a_host_that_comes_up_late_costs_no_retry(hosted, new_sshd, daemon):
    sshd = new_sshd()
    script = "ctx -j operation retry_number >ran; echo >>ran\n"
    daemon.deploy("d", hosted.script(sshd.login(boot_timeout=600), script))
    execution = daemon.execute("d", "install")
    wait_for(lambda: "Connection refused" in str(daemon.items("/events")), "a refused attempt")
    sshd.start()
    daemon.finished(execution)
    assert sshd.read("ran") == "0\n"


def test_a_host_that_never_comes_up_fails(hosted, new_sshd):
    sshd = new_sshd()
    said = hosted.failure(hosted.script(sshd.login(boot_timeout=0.5), RUNS))
    assert f"cannot reach deployer@{sshd.endpoint}" in said and "Connection refused" in said


def test_a_changed_host_key_is_refused_until_it_is_forgotten(hosted, sshd, tutti):
    hosted.install(hosted.script(sshd.login(), RUNS))
    assert known_hosts(tutti)[sshd.endpoint]["key"] in sshd.host_key
    sshd.rebuild()

    assert f"tutti hosts forget {sshd.endpoint}" in run_again(tutti, status=1).stderr
    assert sshd.logins == 0

    tutti("hosts", "forget", sshd.endpoint)
    run_again(tutti, status=0)
    assert known_hosts(tutti)[sshd.endpoint]["key"] in sshd.host_key


def test_deleting_a_compute_forgets_its_key(hosted, sshd, daemon, tutti):
    daemon.deploy("d", hosted.script(sshd.login(), RUNS))
    daemon.run("d", "install")
    assert known_hosts(tutti)
    daemon.run("d", "uninstall")
    assert not known_hosts(tutti)

    sshd.rebuild()
    daemon.run("d", "install")
    assert sshd.logins == 1, "the connection to the old host must not be used"


@pytest.mark.parametrize("is_right", [True, False])
def test_a_given_host_key_is_the_only_one_accepted(hosted, sshd, is_right):
    other = sshd.key.with_suffix(".pub").read_text()
    main = hosted.script(sshd.login(host_key=sshd.host_key if is_right else other), RUNS)
    install = hosted.install(main, *RETRIES, status=0 if is_right else 1)
    assert is_right or "not the one that 'host_key' gives" in install.stderr
    assert sshd.logins == is_right


def test_through_two_bastions_with_credentials_of_their_own(hosted, sshd, new_sshd, tutti):
    outer, inner = new_sshd().start(), new_sshd().start()
    outer_login = outer.login(host="127.0.0.1", key="", password=PASSWORD)
    bastion = inner.login(host="127.0.0.1", bastion=outer_login)
    hosted.install(hosted.script(sshd.login(bastion=bastion), RUNS))

    assert sshd.read("ran") == "deployer\n"
    assert (outer.logins, inner.logins, sshd.logins) == (1, 1, 1)
    assert known_hosts(tutti)[sshd.endpoint]["bastion"] == f"{inner.endpoint}, {outer.endpoint}"

    inner.rebuild()
    assert f"tutti hosts forget {inner.endpoint}" in run_again(tutti, status=1).stderr


def test_a_host_behind_a_bastion_may_come_up_late(hosted, new_sshd):
    gate, sshd = new_sshd().start(), new_sshd()
    login = sshd.login(bastion=gate.login(host="127.0.0.1"), boot_timeout=600)
    install = hosted.start(hosted.script(login, RUNS))
    wait_for(lambda: "connect_to" in gate.log, "the bastion to be refused")
    sshd.start()
    install.wait(0)
    assert sshd.read("ran") == "deployer\n"


def test_a_bastion_that_does_not_forward_is_not_waited_for(hosted, sshd, new_sshd):
    login = new_sshd().login(bastion=sshd.login(host="127.0.0.1"), boot_timeout=600)
    assert "administratively prohibited" in hosted.failure(hosted.script(login, RUNS))


def test_a_key_in_another_deployments_work_folder_is_refused(hosted, sshd, tutti):
    theirs = tutti.data / "work/999/openstack/key"
    theirs.parent.mkdir(parents=True)
    theirs.write_bytes(sshd.key.read_bytes())
    said = hosted.failure(hosted.script(sshd.login(key=str(theirs)), RUNS))
    assert "belongs to another deployment" in said
    assert sshd.logins == 0
