"""What the fake holds. A task changes it only when it ends, as in the real service."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from ipaddress import ip_address
from xml.etree.ElementTree import Element

NAMESPACE = "http://www.vmware.com/vcloud/v1.5"


def find(element, path):
    return element.find(path, {"": NAMESPACE})


def find_all(element, path):
    return element.findall(path, {"": NAMESPACE})


def text(element, path):
    return element.findtext(path, None, {"": NAMESPACE})


def leaves(element):
    """The text of each element below that has some, by its bare name."""
    return {e.tag.split("}")[1]: e.text for e in element.iter() if e.text and not len(e)}


def addresses(first, last):
    return [str(ip_address(n)) for n in range(int(ip_address(first)), int(ip_address(last)) + 1)]


@dataclass(eq=False, kw_only=True)
class Entity:
    name: str
    description: str = ""
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    failed: bool = False
    tasks: list = field(default_factory=list)

    @property
    def busy(self):
        return any(task.status == "running" for task in self.tasks)


@dataclass(eq=False, kw_only=True)
class Task:
    operation: str
    owner: Entity
    effect: Callable
    due: float
    error: tuple | None = None  # Its code and message, if it is to fail.
    status: str = "running"
    id: str = field(default_factory=lambda: str(uuid.uuid4()))


@dataclass(eq=False, kw_only=True)
class Vdc(Entity):
    path = "/api/vdc/"


@dataclass(eq=False, kw_only=True)
class Gateway(Entity):
    path = "/api/admin/edgeGateway/"
    vdc: Vdc
    services: Element
    public: tuple = ("203.0.113.40", "203.0.113.49")
    nsx_t: bool = False

    def _listed(self, path):
        return [leaves(each) for each in find_all(self.services, path)]

    @property
    def nat(self):
        return self._listed("NatService/NatRule")

    @property
    def firewall(self):
        return self._listed("FirewallService/FirewallRule")

    @property
    def pools(self):
        """By network name."""
        pools = find_all(self.services, "GatewayDhcpService/Pool")
        return {find(pool, "Network").get("name"): leaves(pool) for pool in pools}


@dataclass(eq=False, kw_only=True)
class Network(Entity):
    path = "/api/network/"
    vdc: Vdc
    gateway: Gateway | None
    scope: dict  # Gateway, Netmask, StartAddress...


@dataclass(eq=False, kw_only=True)
class Template(Entity):
    path = "/api/vAppTemplate/vappTemplate-"
    catalog: str


@dataclass(eq=False, kw_only=True)
class VApp(Entity):
    """With its one VM."""

    path = "/api/vApp/vapp-"
    vdc: Vdc
    template: str = ""
    vm_name: str = "template-vm"
    on: bool = False
    hardware: dict = field(default_factory=lambda: {"cpu": 2, "memory": 1024, "cores": 2})
    networks: list = field(default_factory=list)
    # Each has "network", and the elements of a NetworkConnection.
    nics: list = field(default_factory=list)
    primary: str = "0"
    customization: dict = field(default_factory=lambda: {"Enabled": "false", "ChangeSid": "false"})
    customize_next: bool = False
    scripts_run: list = field(default_factory=list)

    @property
    def address(self):
        return self.nics[int(self.primary)].get("IpAddress")


@dataclass(eq=False, kw_only=True)
class Disk(Entity):
    path = "/api/disk/"
    vdc: Vdc
    megabytes: int
    attached_to: VApp | None = None
