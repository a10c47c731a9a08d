"""Several daemons on one PostgreSQL, each with a data folder and a runner of its own."""

import signal

from support.daemon import Daemon
from support.postgres import new_database, query

SECRET_KEY = "5e" * 32


class Manager(Daemon):
    def __init__(self, cluster, name, *options, env=None):
        self.name = name
        self.folder = cluster.tutti.data.with_name(name)
        super().__init__(
            cluster.tutti, "--data-dir", self.folder, "--manager-name", name, "--task-retries", 3,
            "--task-retry-interval", 0, *options, env=cluster.env | {"MANAGER": name} | (env or {}),
        )

    def freeze(self):
        self.process.signal(signal.SIGSTOP)

    def thaw(self):
        self.process.signal(signal.SIGCONT)


class Cluster:
    def __init__(self, tutti, postgres):
        self.tutti = tutti
        self.postgres = postgres
        self.url = new_database(postgres.url)
        self.env = {"TUTTI_DATABASE": self.url, "TUTTI_SECRET_KEY": SECRET_KEY}

    def start(self, names, *options):
        return [Manager(self, name, *options).start() for name in names]

    def query(self, statement, *arguments):
        return query(self.url, statement, *arguments)

    def manager_of(self, execution):
        """The name of the manager that holds an execution, if one does."""
        rows = self.query(
            "SELECT m.name FROM executions e JOIN managers m ON m.id = e.manager WHERE e.id = %s",
            execution["id"],
        )
        return rows[0][0] if rows else None
