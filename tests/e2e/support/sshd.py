"""A real OpenSSH server on loopback, with its own keys, configuration and user database.

It never runs as root, so it behaves alike for whoever runs the tests. nss_wrapper gives it its one
user, who has a password and a scratch home.
"""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from support.waiting import wait_for

USER = "deployer"
PASSWORD = "it's a \"pass\" $word"
PASSWORD_HASH = "$1$tuttisal$M2k/yoexWlzDMZ.QlzmRt1"  # openssl passwd -1
NOBODY = 65534


def make_key(path, passphrase=""):
    for old in (path, path.with_suffix(".pub")):
        old.unlink(missing_ok=True)
    command = ["ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", passphrase, "-f", path]
    subprocess.run(command, check=True)
    return path


class Sshd:
    """Until `start`, its port is reserved and refuses connections."""

    def __init__(self, tutti, *settings):
        self._tutti = tutti
        self._settings = settings
        self._process = None
        is_root = os.geteuid() == 0
        self._uid, self._gid = (NOBODY, NOBODY) if is_root else (os.geteuid(), os.getegid())
        self._identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if is_root else {}

        self._reservation = socket.socket()
        self._reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reservation.bind(("127.0.0.1", 0))
        self.port = self._reservation.getsockname()[1]
        self.endpoint = f"127.0.0.1:{self.port}"

        self.folder = Path(tempfile.mkdtemp(prefix="sshd-", dir="/tmp"))
        self.home, self.temp, self.bin = (self.folder / name for name in ("home", "tmp", "bin"))
        for folder in (self.home, self.temp, self.bin):
            folder.mkdir()
        self.key = make_key(self.folder / "user_key")
        self._make_host_key()

    def login(self, **changes):
        """For agent_config; with `host`, for fabric_env and for a bastion."""
        return {"user": USER, "port": self.port, "key": str(self.key)} | changes

    def start(self):
        self._configure()
        program = shutil.which("sshd", path="/usr/sbin:/usr/bin:/sbin")
        assert program, "sshd is missing: install openssh-server"
        env = {
            "LD_PRELOAD": "libnss_wrapper.so",
            "NSS_WRAPPER_PASSWD": str(self.folder / "passwd"),
            "NSS_WRAPPER_GROUP": str(self.folder / "group"),
        }
        command = [program, "-D", "-e", "-f", self.folder / "config"]
        process = self._tutti.spawn(command, env=env, cwd=self.folder, **self._identity)
        wait_for(lambda: "listening" in process.stderr or process.status is not None, "sshd")
        assert process.status is None, process
        assert "libnss_wrapper" not in process.stderr, "install libnss-wrapper"
        self._process = process
        return self

    def rebuild(self):
        """Another machine at the same address. Connections to the old one stay open."""
        self._process.kill()
        self._make_host_key()
        self.start()

    @property
    def pid(self):
        return self._process.pid

    @property
    def log(self):
        return self._process.stderr

    @property
    def logins(self):
        return self.log.count("Accepted ")

    def read(self, name):
        """A file in the user's home, once a whole line is in it."""
        path = self.home / name
        wait_for(lambda: path.exists() and path.read_text().endswith("\n"), f"{name} on the host")
        return path.read_text()

    def close(self):
        self._reservation.close()
        shutil.rmtree(self.folder)

    def _make_host_key(self):
        make_key(self.folder / "host_key")
        self.host_key = " ".join((self.folder / "host_key.pub").read_text().split()[:2])

    def _configure(self):
        session = self._tutti.family.environment | {
            "TMPDIR": self.temp,
            "PATH": f"{self.bin}:/usr/bin:/bin",
        }
        config = [
            *self._settings,
            f"ListenAddress {self.endpoint}",
            f"HostKey {self.folder}/host_key",
            f"AuthorizedKeysFile {self.folder}/user_key.pub",
            "PermitOpen 127.0.0.1:*",
            "PidFile none",
            "StrictModes no",
            "UsePAM no",
            "SetEnv " + " ".join(f"{name}={value}" for name, value in session.items()),
        ]
        (self.folder / "config").write_text("\n".join(config) + "\n")
        (self.folder / "passwd").write_text(
            f"{USER}:{PASSWORD_HASH}:{self._uid}:{self._gid}::{self.home}:/bin/sh\n"
        )
        (self.folder / "group").write_text(f"{USER}:x:{self._gid}:\n")
        for path in (self.folder, *self.folder.iterdir()):
            os.chown(path, self._uid, self._gid)


@pytest.fixture
def new_sshd(tutti):
    """new_sshd(*lines of sshd_config) gives a server that has not been started."""
    servers = []

    def make(*settings):
        servers.append(Sshd(tutti, *settings))
        return servers[-1]

    yield make
    tutti.close()
    for server in servers:
        server.close()


@pytest.fixture
def sshd(new_sshd):
    """It forwards nothing, which Tutti must not need."""
    return new_sshd("DisableForwarding yes").start()
