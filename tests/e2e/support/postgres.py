"""A real PostgreSQL in a scratch folder, on loopback.

As a program it runs a command beside one, whose URL is in TEST_POSTGRES. The tests then keep each
of their stores in a database of its own there, and not in SQLite.
"""

import glob
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psycopg2

SHARED_SERVER = os.environ.get("TEST_POSTGRES")


def program(name):
    versions = sorted(glob.glob(f"/usr/lib/postgresql/*/bin/{name}"))
    found = versions[-1] if versions else shutil.which(name)
    assert found, f"PostgreSQL's {name} is not installed"
    return found


def query(url, statement, *arguments):
    with closing(psycopg2.connect(url)) as connection:
        connection.autocommit = True
        with connection.cursor() as cursor:
            cursor.execute(statement, arguments or None)
            return cursor.fetchall() if cursor.description else None


def new_database(server):
    name = "test_" + secrets.token_hex(6)
    query(f"{server}/postgres", f"CREATE DATABASE {name}")
    return f"{server}/{name}"


def drop_database(url):
    server, _, name = url.rpartition("/")
    # Only a superuser may end an autovacuum that happens to be at work there.
    owner = server.replace("//tutti@", "//owner@")
    query(f"{owner}/postgres", f"DROP DATABASE {name} WITH (FORCE)")


class Postgres:
    """Its user `tutti` may create databases, and is no superuser."""

    def __init__(self, *settings):
        self.folder = Path(tempfile.mkdtemp(prefix="tutti-postgres-"))
        self._settings = [word for setting in settings for word in ("-c", setting)]
        self._as_user = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._as_user |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"postgresql://tutti@127.0.0.1:{self.port}"
        self._owner = f"postgresql://owner@127.0.0.1:{self.port}/postgres"

    def __enter__(self):
        options = ["-D", "data", "-U", "owner", "-A", "trust", "-E", "UTF8", "--no-sync"]
        subprocess.run([program("initdb"), *options, "--locale=C.UTF-8"], check=True,
                       stdout=subprocess.DEVNULL, **self._as_user)
        self.start()
        query(self._owner, "CREATE ROLE tutti LOGIN CREATEDB")
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", *self._settings]
        with open(self.folder / "log", "ab") as log:
            self._process = subprocess.Popen(
                [program("postgres"), *options], stderr=log, **self._as_user)
        deadline = time.monotonic() + 120
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                return query(self._owner, "SELECT 1")
            except psycopg2.OperationalError:
                time.sleep(0.05)
        raise AssertionError("PostgreSQL did not start:\n" + (self.folder / "log").read_text())

    def crash(self):
        """An immediate shutdown: the next start recovers from the log."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()


if __name__ == "__main__":
    # These tests cut no power, so nothing needs to reach the disk.
    with Postgres("fsync=off") as server:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"TEST_POSTGRES": server.url}))
