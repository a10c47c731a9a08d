"""Runs the `tutti` under test."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from support.processes import Family
from support.waiting import PATIENCE

ROOT = Path(__file__).resolve().parents[3]
BINARY = Path(os.environ.get("TUTTI", ROOT / "build/bin/tutti")).resolve()


class Process:
    """One call. Its output goes to files, since a service that it leaves would hold a pipe open."""

    def __init__(self, command, folder, stdin="", **options):
        self._folder = Path(tempfile.mkdtemp(dir=folder))
        (self._folder / "in").write_text(stdin)
        with (
            open(self._folder / "in") as input_file,
            open(self._folder / "out", "w") as out,
            open(self._folder / "err", "w") as err,
        ):
            self.popen = subprocess.Popen(
                command, stdin=input_file, stdout=out, stderr=err, start_new_session=True, **options
            )
        self.pid = self.popen.pid

    def __repr__(self):
        return f"{self.popen.args} -> {self.status}\n{self.stdout[-3000:]}{self.stderr[-3000:]}"

    @property
    def status(self):
        """The exit status; None while it runs."""
        return self.popen.poll()

    @property
    def stdout(self):
        return (self._folder / "out").read_bytes().decode(errors="replace")

    @property
    def stderr(self):
        return (self._folder / "err").read_bytes().decode(errors="replace")

    def json(self):
        return json.loads(self.stdout)

    def signal(self, number):
        self.popen.send_signal(number)

    def wait(self, status=None, timeout=PATIENCE):
        """Wait for the end, and check the exit status if one is given."""
        self.popen.wait(timeout)
        assert status is None or self.status == status, f"expected status {status}: {self}"
        return self

    def kill(self):
        """SIGKILL, for this process alone."""
        self.popen.kill()
        self.popen.wait()


class Tutti:
    """Calls run in `folder`, and use the scratch store `data` unless they name another."""

    def __init__(self, folder, private_folder):
        self.binary = BINARY
        self.folder = folder
        self.data = private_folder / "state/tutti"
        self.family = Family()
        self._private_folder = private_folder
        self._processes = []
        ours = ("TUTTI_", "NO_COLOR")
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(ours) and not name.lower().endswith("_proxy")
        }
        self.env |= self.family.environment
        self.env["XDG_STATE_HOME"] = str(self.data.parent)
        self.env["XDG_CACHE_HOME"] = str(private_folder / "cache")

    def spawn(self, command, env=None, cwd=None, **options):
        """Start any program as a process of this test."""
        process = Process(
            [str(word) for word in command],
            self._private_folder,
            env=self.env | (env or {}),
            cwd=cwd or self.folder,
            **options,
        )
        self._processes.append(process)
        return process

    def start(self, *arguments, within=(), **options):
        """Start tutti in the background, as the last words of the command `within`."""
        return self.spawn([*within, BINARY, *arguments], **options)

    def __call__(self, *arguments, status=0, timeout=PATIENCE, **options):
        """Run tutti to its end, and check its exit status unless `status` is None."""
        return self.start(*arguments, **options).wait(status, timeout)

    def json(self, *arguments, **options):
        return self(*arguments, "--json", **options).json()

    def close(self):
        for process in self._processes:
            process.kill()
        self.family.end()
