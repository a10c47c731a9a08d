"""The fake's state as vCloud's XML, in the order of VMware's schemas."""

from copy import deepcopy
from xml.etree import ElementTree

from fakes.vcloud.state import NAMESPACE, Disk, Network, VApp

OVF = "{http://schemas.dmtf.org/ovf/envelope/1}"
RASD = "{http://schemas.dmtf.org/wbem/wscim/1/cim-schema/2/CIM_ResourceAllocationSettingData}"
VMW = "{http://www.vmware.com/schema/ovf}"
VERSIONS = "{http://www.vmware.com/vcloud/versions}"
SERVICES_TYPE = "application/vnd.vmware.admin.edgeGatewayServiceConfiguration+xml"
ElementTree.register_namespace("vcloud", NAMESPACE)


def E(tag, /, *content, **attributes):
    """An element. Content is text, elements, and lists of them; None and False are left out."""
    element = ElementTree.Element(
        tag if tag.startswith("{") else f"{{{NAMESPACE}}}{tag}",
        {name: str(value) for name, value in attributes.items()},
    )
    for item in content:
        if isinstance(item, ElementTree.Element):
            element.append(item)
        elif isinstance(item, list):
            element.extend(item)
        elif item is not None and item is not False:
            element.text = str(item)
    return element


def elements(values, *names):
    return [E(name, values[name]) for name in names or values if name in values]


def boolean(value):
    return "true" if value else "false"


def media(name):
    return f"application/vnd.vmware.vcloud.{name}+xml"


def serialize(element, prefixed):
    written = ElementTree.tostring(element, "unicode")
    if not prefixed:
        written = written.replace("<vcloud:", "<").replace("</vcloud:", "</")
        written = written.replace(" xmlns:vcloud=", " xmlns=", 1)
    return ('<?xml version="1.0" encoding="UTF-8"?>\n' + written).encode()


def link(rel, href, kind=None, **more):
    return E("Link", rel=rel, href=href, **more, **({"type": media(kind)} if kind else {}))


def ip_ranges(first, last):
    return E("IpRanges", E("IpRange", E("StartAddress", first), E("EndAddress", last)))


def error(status, code, message):
    return E("Error", majorErrorCode=status, minorErrorCode=code, message=message)


def firewall(*rules):
    return E("FirewallService", E("IsEnabled", "true"), E("DefaultAction", "drop"), list(rules))


class Documents:
    def __init__(self, cloud):
        self.cloud = cloud

    def url(self, path):
        return self.cloud.public_url + path

    def href(self, entity):
        return self.url(entity.path + entity.id)

    def admin_href(self, entity):
        return self.href(entity).replace("/api/", "/api/admin/")

    def vm_href(self, vapp):
        return self.url("/api/vApp/vm-" + vapp.id)

    @property
    def org_href(self):
        return self.url("/api/org/" + self.cloud.org.id)

    def reference(self, tag, entity, kind, href=None):
        return E(tag, href=href or self.href(entity), name=entity.name, type=media(kind))

    def entity(self, tag, entity, links, *content, status=1, **attributes):
        shown = [self.task(task) for task in entity.tasks if task.status == "running"]
        return E(
            tag,
            links,
            E("Description", entity.description),
            E("Tasks", shown) if shown else None,
            *content,
            **{"href": self.href(entity), "name": entity.name} | attributes,
            status=-1 if entity.failed else status,
        )

    def task(self, task):
        return E(
            "Task",
            error(400, *task.error) if task.status == "error" else None,
            href=self.url("/api/task/" + task.id),
            name="task",
            status=task.status,
            operation=f"{task.operation} {task.owner.name}",
            operationName=task.operation,
        )

    def versions(self):
        def info(version):
            path = "/cloudapi/1.0.0/sessions" if self.cloud.modern else "/api/sessions"
            login = self.url(path)
            return E(
                VERSIONS + "VersionInfo",
                E(VERSIONS + "Version", version),
                E(VERSIONS + "LoginUrl", login),
            )

        return E(VERSIONS + "SupportedVersions", [info(each) for each in self.cloud.versions])

    def session(self):
        name = self.cloud.org.name
        place = E(
            "Location",
            E("LocationId", "here"),
            elements(dict.fromkeys(["SiteName", "OrgName"], name)),
            elements(dict.fromkeys(["RestApiEndpoint", "UIEndpoint"], self.url(""))),
            E("AuthContext", name),
            name=name,
        )
        return E(
            "Session",
            link("down", self.url("/api/org/"), "orgList"),
            link("down", self.org_href, "org", name=name),
            E("AuthorizedLocations", place),
            org=name,
        )

    def org_list(self):
        return E("OrgList", self.reference("Org", self.cloud.org, "org", self.org_href))

    def catalog_href(self, name):
        return self.url(f"/api/catalog/{self.cloud.catalogs.index(name)}")

    def org(self, with_children):
        cloud = self.cloud
        links = [link("down", self.href(vdc), "vdc", name=vdc.name) for vdc in cloud.vdcs]
        links += [link("down", self.catalog_href(n), "catalog", name=n) for n in cloud.catalogs]
        name = cloud.org.name
        return E("Org", with_children and links, E("FullName", name), name=name, href=self.org_href)

    def page(self, request, records):
        """Small pages, whatever is asked for."""
        number, size = int(request.query.get("page", 1)), self.cloud.page_size
        query = "&".join(f"{k}={v}" for k, v in (request.query | {"page": number + 1}).items())
        following = link("nextPage", self.url(f"{request.path}?{query}"), "query.records")
        return E(
            "QueryResultRecords",
            following if number * size < len(records) else None,
            records[size * (number - 1):][:size],
            page=number,
            pageSize=size,
            total=len(records),
        )

    def catalog(self, name):
        items = [
            self.reference("CatalogItem", t, "catalogItem", self.url("/api/catalogItem/" + t.id))
            for t in self.cloud.templates
            if t.catalog == name
        ]
        return E("Catalog", E("CatalogItems", items), name=name)

    def catalog_item(self, template):
        return E("CatalogItem", self.reference("Entity", template, "vAppTemplate"), name="item")

    def vdc(self, vdc):
        href, admin = self.href(vdc), self.admin_href(vdc)
        links = [
            link("add", href + "/action/composeVApp", "composeVAppParams"),
            link("add", href + "/action/instantiateVAppTemplate", "instantiateVAppTemplateParams"),
            link("add", href + "/disk", "diskCreateParams"),
            link("add", admin + "/networks", "orgVdcNetwork"),
            link("edgeGateways", admin + "/edgeGateways", "query.records"),
            link("orgVdcNetworks", admin + "/networks", "query.records"),
        ]
        held = [
            self.reference("ResourceEntity", each, name)
            for kind, name in ((VApp, "vApp"), (Disk, "disk"))
            for each in self.cloud.every(kind, vdc)
        ]
        ready = [n for n in self.cloud.every(Network, vdc) if not n.busy and not n.failed]
        return self.entity(
            "Vdc",
            vdc,
            links,
            E("ResourceEntities", held),
            E("AvailableNetworks", [self.reference("Network", n, "network") for n in ready]),
        )

    def network(self, network):
        scope = network.scope
        return self.entity(
            "OrgVdcNetwork",
            network,
            [],
            E(
                "Configuration",
                E(
                    "IpScopes",
                    E(
                        "IpScope",
                        E("IsInherited", "false"),
                        elements(scope, "Gateway", "Netmask", "Dns1", "Dns2", "DnsSuffix"),
                        "EndAddress" in scope
                        and ip_ranges(scope["StartAddress"], scope["EndAddress"]),
                    ),
                ),
                E("FenceMode", "natRouted" if network.gateway else "bridged"),
            ),
        )

    def uplink(self):
        return {"href": self.url("/api/admin/network/uplink"), "name": "internet"}

    def gateway(self, gateway):
        def interface(kind, network, *subnet):
            return E(
                "GatewayInterface",
                E("Name", network["name"]),
                E("Network", **network, type="application/vnd.vmware.admin.network+xml"),
                E("InterfaceType", kind),
                E("SubnetParticipation", *subnet),
            )

        interfaces = [
            interface(
                "internal",
                {"href": self.admin_href(network), "name": network.name},
                elements(network.scope, "Gateway", "Netmask"),
            )
            for network in self.cloud.every(Network)
            if network.gateway is gateway
        ]
        outside = elements({"Gateway": "203.0.113.1", "Netmask": "255.255.255.0"})
        interfaces.append(interface("uplink", self.uplink(), outside, ip_ranges(*gateway.public)))
        configure = E(
            "Link",
            rel="edgeGateway:configureServices",
            href=self.href(gateway) + "/action/configureServices",
            type=SERVICES_TYPE,
        )
        return self.entity(
            "EdgeGateway",
            gateway,
            [] if gateway.busy else [configure],
            E("Configuration", E("GatewayInterfaces", interfaces), deepcopy(gateway.services)),
        )

    def disk(self, disk):
        return self.entity("Disk", disk, [], size=disk.megabytes << 20)

    def vapp(self, vapp):
        href, vm = self.href(vapp), self.vm_href(vapp)
        links = [link("up", self.href(vapp.vdc), "vdc")]
        vm_links = []
        if not vapp.busy:
            links.append(
                link("undeploy", href + "/action/undeploy", "undeployVAppParams")
                if vapp.on
                else link("power:powerOn", href + "/power/action/powerOn")
            )
            vm_links = [
                link("reconfigureVm", vm + "/action/reconfigureVm", "vm"),
                link("disk:attach", vm + "/disk/action/attach", "diskAttachOrDetachParams"),
                link("disk:detach", vm + "/disk/action/detach", "diskAttachOrDetachParams"),
                link("deploy", vm + "/action/deploy", "deployVAppParams"),
            ]
            if self.cloud.customizes_later and not vapp.on:
                name = "customizeAtNextPowerOn"
                vm_links.append(link(name, f"{vm}/action/{name}"))
        state = {"status": 4 if vapp.on else 8, "deployed": boolean(vapp.on)}
        child = E("Vm", vm_links, self.connections(vapp), href=vm, name=vapp.vm_name, **state)
        if not vapp.template:  # Not copied yet.
            return self.entity("VApp", vapp, links, status=0, deployed="false")
        return self.entity("VApp", vapp, links, E("Children", child), **state)

    def section(self, tag, *content):
        return E(tag, E(OVF + "Info", tag), *content, **{OVF + "required": "false"})

    def network_config(self, vapp):
        def bridge(network):
            parent = E("ParentNetwork", href=self.href(network))
            inside = E("Configuration", parent, E("FenceMode", "bridged"))
            return E("NetworkConfig", inside, networkName=network.name)

        return self.section("NetworkConfigSection", [bridge(each) for each in vapp.networks])

    def connections(self, vapp):
        order = "NetworkConnectionIndex IpAddress IsConnected MACAddress IpAddressAllocationMode"
        return self.section(
            "NetworkConnectionSection",
            E("PrimaryNetworkConnectionIndex", vapp.primary),
            [
                E("NetworkConnection", elements(nic, *order.split()), network=nic["network"])
                for nic in vapp.nics
            ],
            link("edit", self.vm_href(vapp) + "/networkConnectionSection/"),
        )

    def customization(self, vapp):
        edit = link("edit", self.vm_href(vapp) + "/guestCustomizationSection/")
        return self.section("GuestCustomizationSection", elements(vapp.customization), edit)

    def hardware(self, vapp, item):
        return E(
            "Item",
            E(RASD + "ElementName", item),
            E(RASD + "InstanceID", 4),
            E(RASD + "VirtualQuantity", vapp.hardware[item]),
            item == "cpu" and E(VMW + "CoresPerSocket", vapp.hardware["cores"]),
        )
