"""Fixtures for tests against the cloud that the OS_* variables name.

An administrator's login is used for what needs one, and to make a project and a plain member for
the rest. With any other login, the tests run in its project and skip what it may not do.
"""

import contextlib
import os
import secrets

import pytest

pytest.register_assert_rewrite("support", "cloud", "stacks", "wiring")

from cloud import Cloud  # noqa: E402
from stacks import Stack, start_daemon, unique, write_blueprint  # noqa: E402
from support.program import Tutti  # noqa: E402


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name == "test_coverage.py")


@pytest.fixture(scope="session")
def login():
    if "OS_AUTH_URL" not in os.environ:
        pytest.exit("OS_AUTH_URL is not set: source an openrc file first", 2)
    return Cloud.named_by(os.environ)


@pytest.fixture(scope="session")
def admin(login):
    if not login.is_admin:
        pytest.skip("it takes an administrator")
    return login


def remove_project(admin, project_id):
    """Neutron would keep the project's default security group."""
    admin.keystone.delete(f"/projects/{project_id}")
    for group in admin.neutron.get("/security-groups", project_id=project_id):
        admin.neutron.delete(f"/security-groups/{group['id']}")


@pytest.fixture(scope="session")
def cloud(login):
    """A member of a project, in which the tests must leave nothing."""
    with contextlib.ExitStack() as undo:
        member = login
        if login.is_admin:
            keystone, name, password = login.keystone, unique("test"), secrets.token_hex(12)
            project = keystone.post("/projects", project={"name": name, "domain_id": "default"})
            undo.callback(remove_project, login, project["id"])
            fields = {"name": name, "password": password, "domain_id": "default"}
            user = keystone.post("/users", user=fields)
            undo.callback(keystone.delete, f"/users/{user['id']}")
            (role,) = keystone.get("/roles", name="member")
            keystone.put(f"/projects/{project['id']}/users/{user['id']}/roles/{role['id']}")
            kept = {k: v for k, v in login.config.items() if k in ("auth_url", "region", "ca_cert")}
            member = Cloud(kept | {"username": name, "password": password, "tenant_name": name})
        before = member.inventory()
        yield member
        assert member.inventory() == before


@pytest.fixture(scope="session")
def site(cloud):
    """The smallest image and flavor, and an external network, unless OS_TEST_* name others."""
    images = cloud.glance.get("/images", key="images", status="active")
    flavors = cloud.nova.get("/flavors/detail")
    networks = cloud.neutron.get("/networks", **{"router:external": True})
    chosen = {
        "image": min(images, key=lambda image: image["size"])["name"],
        "flavor": min(flavors, key=lambda flavor: flavor["ram"])["name"],
        "external_network": networks[0]["name"],
    }
    return {key: os.environ.get(f"OS_TEST_{key.upper()}", name) for key, name in chosen.items()}


@pytest.fixture(scope="module")
def tutti(tmp_path_factory):
    """It has a home folder of its own, and no credentials but those that a test gives it."""
    program = Tutti(tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("tutti"))
    program.env = {name: value for name, value in program.env.items() if not name.startswith("OS_")}
    program.env["HOME"] = str(program.folder)
    yield program
    program.close()


@pytest.fixture(scope="module")
def daemon(tutti, cloud):
    """It does not retry, so a test passes only if every operation succeeds at once or waits."""
    return start_daemon(tutti, cloud, "--task-retries", 0)


@pytest.fixture
def deploy(daemon, cloud, tmp_path):
    """deploy(name=node(...), ...) gives a Stack, which is uninstalled when the test ends."""
    with contextlib.ExitStack() as stacks:

        def make(config=None, **nodes):
            main_file = write_blueprint(tmp_path / unique("blueprint"), nodes)
            inputs = {"config": config or cloud.config}
            return stacks.enter_context(Stack.deployed(daemon, main_file, inputs))

        yield make
