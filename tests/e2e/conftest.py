"""Fixtures for end-to-end tests. TUTTI names the program; by default it is build/bin/tutti."""

from textwrap import dedent

import pytest

pytest.register_assert_rewrite("support")

from support.cluster import SECRET_KEY  # noqa: E402
from support.daemon import Daemon  # noqa: E402
from support.gcp import gcp, gcp_daemon, on_gcp  # noqa: E402, F401
from support.hosted import hosted  # noqa: E402, F401
from support.occi import occi, on_occi, pki, running  # noqa: E402, F401
from support.postgres import SHARED_SERVER, drop_database, new_database  # noqa: E402
from support.program import BINARY, Tutti  # noqa: E402
from support.shop import Shop  # noqa: E402
from support.sshd import new_sshd, sshd  # noqa: E402, F401
from support.tosca import traced  # noqa: E402, F401

HEADER = """\
tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
"""


@pytest.fixture
def tutti(tmp_path, tmp_path_factory):
    """Runs the program in tmp_path, on a scratch store. Whatever it starts ends with the test."""
    assert BINARY.is_file(), f"there is no {BINARY}: run ./dev build, or set TUTTI"
    program = Tutti(tmp_path, tmp_path_factory.mktemp("tutti"))
    if SHARED_SERVER:
        database = new_database(SHARED_SERVER)
        program.env |= {"TUTTI_DATABASE": database, "TUTTI_SECRET_KEY": SECRET_KEY}
    yield program
    program.close()
    if SHARED_SERVER:
        drop_database(database)


@pytest.fixture
def blueprint(tmp_path):
    """blueprint(text, files={path: text}, folder=NAME) writes a blueprint and gives its main file.

    Texts are dedented. One without a version gets two lines first: DSL 1_5 and the base types.
    """

    def write(text, files=None, folder="blueprint"):
        main = dedent(text).lstrip("\n")
        if "tosca_definitions_version" not in main:
            main = HEADER + main
        for name, content in {"blueprint.yaml": main, **(files or {})}.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            is_text = isinstance(content, str)
            path.write_bytes(dedent(content).lstrip("\n").encode() if is_text else content)
        return tmp_path / folder / "blueprint.yaml"

    return write


@pytest.fixture
def serve(tutti):
    """serve(*options, env={...}) starts a daemon."""
    return lambda *options, env=None: Daemon(tutti, *options, env=env).start()


@pytest.fixture
def daemon(serve):
    """A running daemon that does not wait between retries."""
    return serve("--task-retries", 3, "--task-retry-interval", 0)


@pytest.fixture(params=[pytest.param("embedded", marks=pytest.mark.sqlite_only), "url"])
def client(request, tutti):
    """`tutti`, once on its own and once through a daemon."""
    if request.param == "url":
        tutti.env |= request.getfixturevalue("daemon").client_env
    return tutti


@pytest.fixture
def shop(blueprint, tmp_path):
    return Shop(blueprint, tmp_path / "marks")
