"""`tutti serve` on a loopback port."""

import re
import signal

from support.rest import Api
from support.waiting import wait_for

PASSWORD = "e2e-password"


class Daemon(Api):
    """It uses the store of `tutti`, and takes a new port at each start."""

    def __init__(self, tutti, *options, env=None):
        super().__init__(None, PASSWORD)
        self._tutti = tutti
        self._options = options
        self._env = {"TUTTI_ADMIN_PASSWORD": PASSWORD} | (env or {})
        self.process = None

    def start(self, **process_options):
        self.process = self._tutti.start(
            "serve", "--listen", "127.0.0.1:0", *self._options, env=self._env, **process_options
        )

        def address():
            assert self.process.status is None, f"the daemon ended: {self.process}"
            return re.search(r"Listening on (https?://\S+)\n", self.process.stdout)

        self.url = wait_for(address, "the daemon to listen")[1]
        return self

    def kill(self):
        self.process.kill()

    def stop(self):
        """SIGTERM, and a clean exit."""
        self.process.signal(signal.SIGTERM)
        self.process.wait(0)

    def restart(self):
        """SIGKILL, if it still runs, and a new start."""
        self.kill()
        return self.start()

    @property
    def client_env(self):
        """What makes the command line use this daemon."""
        return {"TUTTI_URL": self.url, "TUTTI_USERNAME": "admin", "TUTTI_PASSWORD": PASSWORD}
