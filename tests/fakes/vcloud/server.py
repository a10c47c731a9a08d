"""The calls on an organisation and what it holds, with the refusals of the real service."""

import time
from xml.etree.ElementTree import canonicalize, tostring

from fakes.server import Reply, route
from fakes.vcloud.documents import RASD, SERVICES_TYPE, VMW, E, elements, firewall
from fakes.vcloud.service import Service
from fakes.vcloud.state import Disk, Gateway, Network, Template, VApp, Vdc
from fakes.vcloud.state import addresses, find, find_all, leaves, text

ID = "(?P<id>[^/]+)"
VAPP, VM = "/api/vApp/vapp-" + ID, "/api/vApp/vm-" + ID


class FakeVCloud(Service):
    """It starts with a VDC, a gateway that has somebody else's rules, a network and a template."""

    def __init__(self, gateway="edge", network="lan", **options):
        super().__init__(**options)
        self.customizes_later = True  # Whether VMs have the link customizeAtNextPowerOn.
        self.lease_time = 0.05  # From power-on to a DHCP address.
        self._leases = []
        self.vdc = self.add(Vdc(name="main"))
        for name in ("spare-1", "spare-2"):  # They push the real one to a second page.
            self.add_gateway(name)
        self.gateway = self.add_gateway(gateway)
        self.lan = self.add_network(network, "192.168.9", self.gateway)
        self.gateway.services.extend(self._others_services())
        self.add(Template(name="debian", catalog="images"))

    def _others_services(self):
        lan = E("Network", href=self.show.admin_href(self.lan), name=self.lan.name)
        pool = elements({"LowIpAddress": "192.168.9.101", "HighIpAddress": "192.168.9.200"})
        mail = {
            "OriginalIp": "203.0.113.40",
            "OriginalPort": 25,
            "TranslatedIp": "192.168.9.250",
            "TranslatedPort": 25,
            "Protocol": "Tcp",
        }
        rule = E(
            "NatRule",
            elements({"Description": "mail & more", "RuleType": "DNAT", "Id": 65540}),
            E("GatewayNatRule", E("Interface", **self.show.uplink()), elements(mail)),
        )
        route = elements({"Name": "office", "Network": "10.9.0.0/16", "NextHopIp": "192.168.9.9"})
        return [
            E("GatewayDhcpService", E("IsEnabled", "true"), E("Pool", lan, pool)),
            E("NatService", E("IsEnabled", "true"), rule),
            E("StaticRoutingService", E("IsEnabled", "true"), E("StaticRoute", route)),
        ]

    def add_gateway(self, name, vdc=None):
        rule = elements({"Description": "mail", "DestinationIp": "internal", "SourceIp": "Any"})
        services = E("EdgeGatewayServiceConfiguration", firewall(E("FirewallRule", rule)))
        return self.add(Gateway(name=name, vdc=vdc or self.vdc, services=services))

    def add_network(self, name, prefix, gateway=None, vdc=None):
        scope = {"Gateway": f"{prefix}.1", "Netmask": "255.255.255.0"}
        scope |= {"StartAddress": f"{prefix}.2", "EndAddress": f"{prefix}.100"}
        return self.add(Network(name=name, vdc=vdc or self.vdc, gateway=gateway, scope=scope))

    def named(self, kind, name):
        (found,) = [each for each in self.every(kind) if each.name == name]
        return found

    def inventory(self):
        """All that an uninstall must leave as it was."""
        with self.lock:
            names = sorted(f"{type(each).__name__} {each.name}" for each in self.entities)
            services = [tostring(each.services, "unicode") for each in self.every(Gateway)]
        return names, [canonicalize(each) for each in services]

    @property
    def vdcs(self):
        return self.every(Vdc)

    @property
    def templates(self):
        return self.every(Template)

    @property
    def catalogs(self):
        return sorted({template.catalog for template in self.templates})

    def advance(self):
        super().advance()
        for due, nic, network in list(self._leases):
            if due <= time.monotonic():
                self._leases.remove((due, nic, network))
                pool = network.gateway.pools[network.name]
                nic["IpAddress"] = self._unused(pool["LowIpAddress"], pool["HighIpAddress"])

    def _used(self):
        return {nic.get("IpAddress") for vapp in self.every(VApp) for nic in vapp.nics}

    def _unused(self, first, last):
        used = self._used()
        return next(address for address in addresses(first, last) if address not in used)

    def _new(self, kind, body, **fields):
        name = body.get("name")
        is_free = kind is Disk or all(each.name != name for each in self.every(kind))
        self.require(is_free, f"The VCD entity {name} already exists.", "DUPLICATE_NAME")
        return kind(name=name, description=text(body, "Description") or "", **fields)

    def _remove(self, operation, entity, also=None):
        return self.begin(operation, entity, lambda: self.entities.remove(entity), also)

    # The organisation

    @route("GET", "/api/org/?")
    def list_orgs(self, request):
        return self.xml(self.show.org_list())

    @route("GET", "/api/org/" + ID)
    def get_org(self, request, id):
        return self.xml(self.show.org(with_children=not self.modern))

    @route("GET", "/api/query")
    def query(self, request):
        records = {
            "orgVdc": [E("OrgVdcRecord", name=v.name, href=self.show.href(v)) for v in self.vdcs],
            "catalog": [
                E("CatalogRecord", name=name, href=self.show.catalog_href(name))
                for name in self.catalogs
            ],
        }
        return self.xml(self.show.page(request, records[request.query["type"]]))

    @route("GET", "/api/catalog/" + ID)
    def get_catalog(self, request, id):
        return self.xml(self.show.catalog(self.catalogs[int(id)]))

    @route("GET", "/api/catalogItem/" + ID)
    def get_catalog_item(self, request, id):
        return self.xml(self.show.catalog_item(self.get(Template, id)))

    # VDCs

    @route("GET", "/api/vdcTemplates")
    def list_vdc_templates(self, request):
        href = self.show.url("/api/vdcTemplate/small")
        return self.xml(E("VdcTemplateList", E("VdcTemplate", name="small", href=href)))

    @route("POST", f"/api/org/{ID}/action/instantiate")
    def create_vdc(self, request, id):
        body = self.body(request, "InstantiateVdcTemplateParams", "instantiateVdcTemplateParams")
        assert find(body, "Source").get("href").endswith("/vdcTemplate/small")
        vdc = self.add(self._new(Vdc, body))
        return self.begin(
            "createVdc", vdc, lambda: self.add_network(f"{vdc.name}-default", "10.77.0", vdc=vdc)
        )

    @route("GET", "/api/vdc/" + ID)
    def get_vdc(self, request, id):
        return self.xml(self.show.vdc(self.get(Vdc, id)))

    @route("DELETE", "/api/vdc/" + ID)
    def delete_vdc(self, request, id):
        vdc = self.idle(self.get(Vdc, id))
        assert request.query == {"recursive": "true", "force": "true"}

        def effect():
            self.entities[:] = [e for e in self.entities if getattr(e, "vdc", e) is not vdc]

        return self.begin("deleteVdc", vdc, effect)

    # Gateways and networks

    @route("GET", f"/api/admin/vdc/{ID}/edgeGateways")
    def list_gateways(self, request, id):
        records = [
            E("EdgeGatewayRecord", name=g.name, href=self.show.href(g), isBusy=str(g.busy).lower())
            for g in self.every(Gateway, self.get(Vdc, id))
        ]
        return self.xml(self.show.page(request, records))

    @route("GET", "/cloudapi/1.0.0/edgeGateways/" + ID)
    def get_gateway_as_json(self, request, id):
        kind = "NSXT_BACKED" if self.get(Gateway, id).nsx_t else "NSXV_BACKED"
        return Reply(200, {"id": id, "gatewayBacking": {"gatewayType": kind}})

    @route("GET", "/api/admin/edgeGateway/" + ID)
    def get_gateway(self, request, id):
        return self.xml(self.show.gateway(self.get(Gateway, id)))

    @route("POST", f"/api/admin/edgeGateway/{ID}/action/configureServices")
    def configure_gateway(self, request, id):
        gateway = self.idle(self.get(Gateway, id))
        services = self.body(request, "EdgeGatewayServiceConfiguration", SERVICES_TYPE)
        wanted = Gateway(name="", vdc=gateway.vdc, services=services)
        assert len({rule["Id"] for rule in wanted.nat}) == len(wanted.nat)
        for rule in wanted.nat:
            public = rule["OriginalIp" if rule["RuleType"] == "DNAT" else "TranslatedIp"]
            is_ours = public in addresses(*gateway.public)
            self.require(is_ours, f"{public} is not in the sub-allocated range.")
        for interface in find_all(services, "NatService/NatRule/GatewayNatRule/Interface"):
            assert interface.get("href").endswith("/network/uplink")
        for network in find_all(services, "GatewayDhcpService/Pool/Network"):
            assert self.get(Network, network.get("href")).gateway is gateway
        assert {rule.get("Policy", "allow") for rule in wanted.firewall} <= {"allow", "drop"}
        return self.begin("configure", gateway, lambda: setattr(gateway, "services", services))

    @route("GET", f"/api/admin/vdc/{ID}/networks")
    def list_networks(self, request, id):
        records = [
            E("OrgVdcNetworkRecord", name=network.name, href=self.show.admin_href(network))
            for network in self.every(Network, self.get(Vdc, id))
        ]
        return self.xml(self.show.page(request, records))

    @route("POST", f"/api/admin/vdc/{ID}/networks")
    def create_network(self, request, id):
        body = self.body(request, "OrgVdcNetwork", "orgVdcNetwork")
        gateway = self.idle(self.get(Gateway, find(body, "EdgeGateway").get("href")))
        scope = leaves(find(body, "Configuration/IpScopes/IpScope"))
        network = self._new(Network, body, vdc=self.get(Vdc, id), gateway=gateway, scope=scope)
        self.begin("createNetwork", self.add(network), also=gateway)
        return self.xml(self.show.network(network), 201)

    @route("GET", "/api(/admin)?/network/" + ID)
    def get_network(self, request, id):
        return self.xml(self.show.network(self.get(Network, id)))

    @route("DELETE", "/api/admin/network/" + ID)
    def delete_network(self, request, id):
        network = self.idle(self.get(Network, id))
        is_used = any(network in vapp.networks for vapp in self.every(VApp))
        is_used |= network.name in self.idle(network.gateway).pools
        self.require(not is_used, f"Network {network.name} cannot be deleted, as it is in use.")
        return self._remove("deleteNetwork", network, network.gateway)

    # Disks

    @route("POST", f"/api/vdc/{ID}/disk")
    def create_disk(self, request, id):
        body = find(self.body(request, "DiskCreateParams", "diskCreateParams"), "Disk")
        size = int(body.get("sizeMb")) if self.modern else int(body.get("size")) >> 20
        self.require(size <= 100_000, "The requested operation will exceed the storage quota.")
        disk = self.add(self._new(Disk, body, vdc=self.get(Vdc, id), megabytes=size))
        self.begin("createDisk", disk)
        return self.xml(self.show.disk(disk), 201)

    @route("GET", "/api/disk/" + ID)
    def get_disk(self, request, id):
        return self.xml(self.show.disk(self.get(Disk, id)))

    @route("GET", f"/api/disk/{ID}/attachedVms")
    def get_attached(self, request, id):
        vapp = self.get(Disk, id).attached_to
        return self.xml(E("Vms", vapp and E("VmReference", href=self.show.vm_href(vapp))))

    @route("DELETE", "/api/disk/" + ID)
    def delete_disk(self, request, id):
        disk = self.idle(self.get(Disk, id))
        self.require(disk.attached_to not in self.entities, f"Disk {disk.name} is in use.")
        return self._remove("deleteDisk", disk)

    @route("POST", VM + "/disk/action/(?P<action>attach|detach)")
    def attach_or_detach(self, request, id, action):
        vapp = self.idle(self.get(VApp, id))
        body = self.body(request, "DiskAttachOrDetachParams", "diskAttachOrDetachParams")
        disk = self.idle(self.get(Disk, find(body, "Disk").get("href")))
        before, after = (None, vapp) if action == "attach" else (vapp, None)
        user = disk.attached_to if disk.attached_to in self.entities else None
        self.require(user is before, f"Cannot {action} disk {disk.name}.")
        return self.begin(action, vapp, lambda: setattr(disk, "attached_to", after), disk)

    # vApps

    @route("POST", f"/api/vdc/{ID}/action/instantiateVAppTemplate")
    def create_vapp(self, request, id):
        body = self.body(request, "InstantiateVAppTemplateParams", "instantiateVAppTemplateParams")
        template = self.get(Template, find(body, "Source").get("href"))
        assert (body.get("deploy"), body.get("powerOn")) == ("false", "false")
        vapp = self.add(self._new(VApp, body, vdc=self.get(Vdc, id)))
        nic = {"network": "none", "NetworkConnectionIndex": "0", "IsConnected": "false"}
        vapp.nics = [nic | {"IpAddressAllocationMode": "NONE"}]
        self.begin("createVApp", vapp, lambda: setattr(vapp, "template", template.name))
        return self.xml(self.show.vapp(vapp), 201)

    @route("GET", VAPP)
    def get_vapp(self, request, id):
        return self.xml(self.show.vapp(self.get(VApp, id)))

    def _switched_off(self, id):
        vapp = self.idle(self.get(VApp, id))
        self.require(not vapp.on, f'Stop the vApp "{vapp.name}" and try again.')
        return vapp

    @route("DELETE", VAPP)
    def delete_vapp(self, request, id):
        vapp = self._switched_off(id)
        has_disks = any(disk.attached_to is vapp for disk in self.every(Disk))
        self.require(not has_disks, "A VM with independent disks cannot be deleted.")
        return self._remove("deleteVApp", vapp)

    @route("POST", VAPP + "/power/action/powerOn")
    def power_on(self, request, id):
        vapp = self._switched_off(id)

        def effect():
            vapp.on = True
            if vapp.customize_next and vapp.customization["Enabled"] == "true":
                vapp.scripts_run.append(vapp.customization.get("CustomizationScript"))
            vapp.customize_next = False
            for nic in vapp.nics:
                if nic["IpAddressAllocationMode"] == "DHCP" and "IpAddress" not in nic:
                    network = self.named(Network, nic["network"])
                    self._leases.append((time.monotonic() + self.lease_time, nic, network))

        return self.begin("powerOn", vapp, effect)

    @route("POST", VM + "/action/deploy")
    def deploy(self, request, id):
        body = self.body(request, "DeployVAppParams", "deployVAppParams")
        assert body.get("powerOn") == "true"
        self._switched_off(id).customize_next = body.get("forceCustomization") == "true"
        return self.power_on(request, id)

    @route("POST", VAPP + "/action/undeploy")
    def undeploy(self, request, id):
        self.body(request, "UndeployVAppParams", "undeployVAppParams")
        vapp = self.idle(self.get(VApp, id))
        self.require(vapp.on, f'The vApp "{vapp.name}" is not running.')
        return self.begin("undeploy", vapp, lambda: setattr(vapp, "on", False))

    @route("POST", VM + "/action/customizeAtNextPowerOn")
    def customize_next(self, request, id):
        self._switched_off(id).customize_next = True
        return Reply(204)

    def _update(self, id, **changes):
        vapp = self._switched_off(id)
        return self.begin("update", vapp, lambda: vars(vapp).update(changes))

    @route("POST", VM + "/action/reconfigureVm")
    def reconfigure(self, request, id):
        return self._update(id, vm_name=self.body(request, "Vm", "vm").get("name"))

    @route("GET|PUT", VAPP + "/networkConfigSection/?")
    def network_config(self, request, id):
        if request.method == "GET":
            return self.xml(self.show.network_config(self.get(VApp, id)))
        body = self.body(request, "NetworkConfigSection", "networkConfigSection")
        parents = find_all(body, "NetworkConfig/Configuration/ParentNetwork")
        networks = [self.get(Network, parent.get("href")) for parent in parents]
        assert len(set(networks)) == len(networks)
        return self._update(id, networks=networks)

    @route("GET|PUT", VM + "/networkConnectionSection/?")
    def nics(self, request, id):
        vapp = self.get(VApp, id)
        if request.method == "GET":
            return self.xml(self.show.connections(vapp))
        body = self.body(request, "NetworkConnectionSection", "networkConnectionSection")
        nics = [leaves(each) | each.attrib for each in find_all(body, "NetworkConnection")]
        networks = {network.name: network for network in vapp.networks}
        for index, nic in enumerate(nics):
            assert nic["NetworkConnectionIndex"] == str(index)
            assert ("IpAddress" in nic) == (nic["IpAddressAllocationMode"] == "MANUAL")
            self.require(nic["network"] in networks, f"The vApp has no network {nic['network']}.")

        def effect():
            vapp.nics, vapp.primary = nics, text(body, "PrimaryNetworkConnectionIndex")
            for nic in nics:
                if nic["IpAddressAllocationMode"] == "POOL":
                    scope = networks[nic["network"]].scope
                    nic["IpAddress"] = self._unused(scope["StartAddress"], scope["EndAddress"])

        return self.begin("update", self.idle(vapp), effect)

    @route("GET|PUT", VM + "/guestCustomizationSection/?")
    def customization(self, request, id):
        if request.method == "GET":
            return self.xml(self.show.customization(self.get(VApp, id)))
        values = leaves(
            self.body(request, "GuestCustomizationSection", "guestCustomizationSection")
        )
        del values["Info"]
        return self._update(id, customization=values)

    @route("GET|PUT", VM + "/virtualHardwareSection/(?P<item>cpu|memory)")
    def hardware(self, request, id, item):
        vapp = self.get(VApp, id)
        if request.method == "GET":
            return self.xml(self.show.hardware(vapp, item))
        body = self.body(request, "Item", "rasdItem")
        wanted = vapp.hardware | {item: int(body.findtext(RASD + "VirtualQuantity"))}
        wanted["cores"] = int(body.findtext(VMW + "CoresPerSocket", wanted["cores"]))
        self.require(wanted["cpu"] % wanted["cores"] == 0, "CPUs must fill whole sockets.")
        return self._update(id, hardware=wanted)
