"""Other users of a daemon."""

from support.rest import Api, basic

PASSWORD = "a-user's-password"


def as_user(daemon, name, tenant="default_tenant", password=PASSWORD):
    api = Api(daemon.url, password)
    api.headers |= {"Authorization": basic(name, password), "Tenant": tenant}
    return api


def member(daemon, name, role, tenant="default_tenant"):
    """Create a user with a role in a tenant, which is made if need be, and give their client."""
    daemon.request("POST", f"/tenants/{tenant}")
    daemon.put("/users", {"username": name, "password": PASSWORD}, expect=201)
    daemon.put("/tenants/users", {"tenant_name": tenant, "username": name, "role": role})
    return as_user(daemon, name, tenant)
