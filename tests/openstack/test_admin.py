"""Projects, users, quotas, flavors and host aggregates."""

import pytest
from cloud import Cloud
from stacks import BLUEPRINTS, Stack, node


@pytest.fixture(scope="module")
def hosts(admin):
    return sorted({item["host"] for item in admin.nova.get("/os-services", binary="nova-compute")})


@pytest.fixture(scope="module")
def stack(daemon, admin, hosts):
    inputs = {"config": admin.config, "hosts": hosts[:1]}
    with Stack.deployed(daemon, BLUEPRINTS / "admin.yaml", inputs) as stack:
        stack.call("project", "validation.creation")
        stack.run("install")
        yield stack


def login_of(stack, admin, password="Us3r-passw0rd"):
    config = {k: v for k, v in admin.config.items() if k in ("auth_url", "region", "ca_cert")}
    user = {"username": stack["user"]["external_name"], "password": password}
    return config | user | {"project_id": stack.id("project")}


def quotas(admin, project):
    return (
        admin.nova.get(f"/os-quota-sets/{project}")["instances"],
        admin.neutron.get(f"/quotas/{project}")["network"],
        admin.cinder.get(f"/os-quota-sets/{project}")["volumes"],
    )


def test_the_user_works_in_the_project_and_sees_its_flavor(stack, admin):
    flavor = Cloud(login_of(stack, admin)).nova.get(f"/flavors/{stack.id('flavor')}")
    assert (flavor["ram"], flavor["OS-FLV-EXT-DATA:ephemeral"]) == (64, 2)
    assert flavor["os-flavor-access:is_public"] is False
    assert admin.nova.get(f"/flavors/{flavor['id']}/os-extra_specs") == {"hw:cpu_sockets": "1"}
    assert stack["flavor"]["tenants"] == [stack.id("project")]


def test_a_full_quota_fails_validation_and_create_at_once(stack, admin, deploy):
    assert quotas(admin, stack.id("project")) == (3, 1, 0)
    tenant = deploy(
        login_of(stack, admin),
        first=node("Network"),
        second=node("Network", "first"),
        volume=node("Volume", volume={"size": 1}),
    )
    tenant.call("second", "validation.creation")
    assert "quota" in tenant.call("volume", "validation.creation", "failed")
    error = tenant.run("install", "failed")
    assert "Quota exceeded for resources: ['network']" in error
    assert "VolumeLimitExceeded" in error
    assert "gave up" not in error
    assert "quota" in tenant.call("second", "validation.creation", "failed")


def test_quotas_are_changed_and_read(stack, admin):
    quota = {"nova": {"instances": 4}, "neutron": {"network": 5}, "cinder": {"volumes": 6}}
    stack.call("project", "operations.update_quota", quota=quota)
    assert quotas(admin, stack.id("project")) == (4, 5, 6)
    stack.call("project", "operations.get_quota")
    read = stack["project"]["quota"]
    assert all(read[service].items() >= limits.items() for service, limits in quota.items())
    error = stack.call("project", "operations.update_quota", "failed", quota={"nuetron": {"a": 1}})
    assert "did you mean 'neutron'" in error


def test_each_kind_lists_its_collection(stack):
    stack.call("user project", "operations.list", args={"domain": "default"})
    stack.call("flavor", "operations.list", args={"is_public": None, "min_ram": 64})
    stack.call("aggregate", "operations.list")
    for name in ("user", "project", "flavor", "aggregate"):
        assert stack.id(name) in [item["id"] for item in stack[name][f"{name}_list"]]


def test_a_project_and_a_user_are_updated(stack, admin):
    name = stack.name + "-renamed"
    stack.call("project", "operations.update_project", args={"name": name})
    project = admin.keystone.get(f"/projects/{stack.id('project')}")
    assert project["name"] == stack["project"]["external_name"] == name
    assert project["description"] == "A test"
    stack.call("user", "operations.update", args={"name": name, "password": "An0ther-one"})
    assert Cloud(login_of(stack, admin, "An0ther-one")).user_id == stack.id("user")


def test_an_aggregate_changes_its_hosts_name_and_metadata(stack, admin, hosts):
    def aggregate():
        return admin.nova.get(f"/os-aggregates/{stack.id('aggregate')}")

    assert (aggregate()["hosts"], aggregate()["metadata"]) == (hosts[:1], {"ssd": "true"})
    stack.call("aggregate", "operations.remove_hosts", hosts=hosts[:1])
    assert aggregate()["hosts"] == [] and "hosts" not in stack["aggregate"]
    stack.call("aggregate", "operations.add_hosts", hosts=hosts[:2])
    assert sorted(aggregate()["hosts"]) == sorted(stack["aggregate"]["hosts"]) == hosts[:2]

    args = {"aggregate": {"name": stack.name}, "metadata": {"ssd": None, "gpu": "yes"}}
    stack.call("aggregate", "operations.update", args=args)
    assert (aggregate()["name"], aggregate()["metadata"]) == (stack.name, {"gpu": "yes"})
    assert stack["aggregate"]["external_name"] == stack.name


def test_a_name_that_is_taken_is_not_claimed(stack, admin, deploy):
    kinds = {"user": "User", "project": "Project", "flavor": "Flavor", "aggregate": "HostAggregate"}
    nodes = {n: node(kind, resource_id=stack[n]["external_name"]) for n, kind in kinds.items()}
    nodes["flavor"]["properties"]["flavor"] = {"ram": 64, "vcpus": 1, "disk": 1}
    rival = deploy(admin.config, **nodes)
    rival.run("install", "failed")
    assert [name for name in kinds if "external_id" in rival[name]] == []
    rival.run("uninstall")
    stack.run("check_status")


def test_uninstall_removes_all_and_restores_the_quotas(stack, admin):
    project = stack.id("project")
    paths = [
        (admin.keystone, f"/projects/{project}"),
        (admin.keystone, f"/users/{stack.id('user')}"),
        (admin.nova, f"/flavors/{stack.id('flavor')}"),
        (admin.nova, f"/os-aggregates/{stack.id('aggregate')}"),
    ]
    assert all(service.has(path) for service, path in paths)
    stack.run("uninstall")
    assert not any(service.has(path) for service, path in paths)
    assert project not in [group["project_id"] for group in admin.neutron.get("/security-groups")]
    assert project not in [quota["project_id"] for quota in admin.neutron.get("/quotas")]
