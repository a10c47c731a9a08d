"""vCloud's public blueprints and recorded replies, in the folder that REFERENCE names.

With REFERENCE set, the fake also holds every body in test_vcloud*.py against VMware's schemas.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from fakes.vcloud import FakeVCloud, schemas
from fakes.vcloud.state import Disk, Template, VApp
from lxml import etree
from support.guests import Guests
from support.program import BINARY

REFERENCE = Path(os.environ["REFERENCE"]).resolve()
BLUEPRINTS = REFERENCE / "corpus/cloudify/blueprints"
SPECS = REFERENCE / "specs/vcloud"
ROWS = [line.split("\t") for line in (BLUEPRINTS / "manifest.tsv").read_text().splitlines()]
PUBLIC = {row[0]: row[1] for row in ROWS if row[7] == "vcloud:used"}
INPUTS = {
    "vcloud-example-2015": {},
    "vcloud-nodecellar": {
        "catalog": "giga",
        "template": "plugin-test-VApp",
        "agent_public_key": "ssh-ed25519 AAAA",
        "edge_gateway": "M000000000-1111",
        "management_network_name": "CFY-Internal",
    },
}


@pytest.mark.parametrize("modern", [False, True])
@pytest.mark.parametrize("published_types", [False, True])
@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_blueprint_goes_up_and_down(tutti, tmp_path, name, published_types, modern):
    gateway = "M000000000-1111"
    with FakeVCloud(gateway, "CFY-Internal", org=gateway, modern=modern) as cloud:
        cloud.add(Template(name="plugin-test-VApp", catalog="giga"))
        before = cloud.inventory()
        shutil.copytree(BLUEPRINTS / name, tmp_path / name, copy_function=shutil.copyfile)
        main = tmp_path / PUBLIC[name]
        # One spells out a login at vCloud Air. Only that is changed.
        text = main.read_text().replace("https://vchs.vmware.com", cloud.url)
        main.write_text(text.replace("username: user", "").replace("password: pw", ""))
        (tmp_path / "config").write_text(json.dumps(cloud.config | {"service_type": "vcd"}))
        (tmp_path / "inputs.json").write_text(json.dumps(INPUTS[name]))
        tutti.env["VCLOUD_CONFIG_PATH"] = str(tmp_path / "config")
        options = ["--offline"]
        if published_types:
            options += ["--import-map", BLUEPRINTS / "import-map.json"]
        guests = Guests(tutti, main, *options)

        tutti("install", main, "-d", "d", "-i", "inputs.json", "--task-retries", 0, *options)
        servers = cloud.every(VApp)
        assert all(vapp.on for vapp in servers)
        if name == "vcloud-nodecellar":
            assert (len(servers), len(cloud.gateway.nat), len(cloud.gateway.firewall)) == (2, 3, 4)
            assert {call["host_ip"] for call in guests.calls} == {vm.address for vm in servers}
            assert "203.0.113.41" in tutti("outputs", "-d", "d").stdout
        else:
            assert (len(servers), len(cloud.gateway.nat)) == (3, 7)
            assert cloud.named(Disk, "my_disk").attached_to.name == "cfy-plugin-example-server3"
        tutti("uninstall", "-d", "d", "--task-retries", 0)
        assert cloud.inventory() == before and cloud.validated > 0


def recordings():
    for file in sorted(SPECS.glob("*/*.xml")):
        yield pytest.param(file.read_bytes(), id=f"{file.parent.name}/{file.stem}")
    for file in sorted(SPECS.glob("transcripts/*.json")):
        for number, exchange in enumerate(json.loads(file.read_text())):
            yield pytest.param(
                (exchange["response"]["body"] or "").encode(), id=f"{file.stem}/{number}"
            )


def read(body):
    reader = BINARY.parents[1] / "tests/vcloud_reader/vcloud_reader"
    return json.loads(subprocess.run([reader], input=body, capture_output=True, check=True).stdout)


def at(element, path):
    return element.findall("/".join("{*}" + name for name in path.split("/")))


def text(element, path):
    return next(((each.text or "").strip() for each in at(element, path)), "")


def shape(element):
    children = [shape(child) for child in element if isinstance(child.tag, str)]
    return element.tag, dict(element.attrib), (element.text or "").strip(), children


def parse(body):
    # One recording has a slip in a namespace's name.
    return etree.fromstring(body.strip(), etree.XMLParser(recover=True, no_network=True))


@pytest.mark.parametrize("body", recordings())
def test_our_parsers_read_a_recorded_reply_as_libxml2_does(body):
    ours = read(body)
    if not body:
        assert ours is None
        return
    root = parse(body)
    name = etree.QName(root).localname

    def pairs(path, kind=""):
        chosen = [each for each in at(root, path) if kind in each.get("type", "")]
        return [[each.get("name", ""), each.get("href")] for each in chosen]

    tasks = (
        [root] if name == "Task" else at(root, "Tasks/Task") + at(root, "Children/Vm/Tasks/Task")
    )
    vm = (at(root, "Children/Vm") or [root])[0]
    section = (at(vm, "NetworkConnectionSection") or [root])[0]
    primary = text(section, "PrimaryNetworkConnectionIndex")
    first_links = {link.get("rel"): link.get("href") for link in reversed(at(root, "Link"))}
    expected = {
        "root": name,
        "error": root.get("message", ""),
        "busy": any(task.get("status") in ("queued", "preRunning", "running") for task in tasks),
        "links": [first_links[link.get("rel")] for link in at(root, "Link")],
        "vdcs": pairs("Link", "vcloud.vdc+xml"),
        "vapps": pairs("ResourceEntities/ResourceEntity", "vcloud.vApp+xml"),
        "networks": pairs("AvailableNetworks/Network"),
        "items": pairs("CatalogItems/CatalogItem"),
        "tasks": [
            [
                task.get("href"),
                task.get("status") == "error",
                "".join(error.get("minorErrorCode") for error in at(task, "Error")),
            ]
            for task in tasks
        ],
        "nics": [
            [
                nic.get("network"),
                text(nic, "IpAddress"),
                text(nic, "NetworkConnectionIndex") == primary,
            ]
            for nic in at(section, "NetworkConnection")
        ],
        "ranges": [
            [text(each, "StartAddress"), text(each, "EndAddress")]
            for each in at(root, "Configuration/IpScopes/IpScope/IpRanges/IpRange")
        ],
    }
    assert {key: ours[key] for key in expected} == expected
    assert shape(parse(ours["written"].encode())) == shape(root)


def test_the_recorded_versions_lead_to_the_current_login():
    version, login = read((SPECS / "go-vcloud-director/api_versions.xml").read_bytes())["version"]
    assert version == "37.0" and login.endswith("/cloudapi/1.0.0/sessions")


def test_an_edit_of_the_recorded_gateway_is_valid_and_keeps_all_else():
    body = (SPECS / "govcloudair/edge_gateway.xml").read_bytes()
    gateway = read(body)["gateway"]
    assert gateway["free_address"] == "198.18.1.73"
    assert gateway["nat"] == [
        [True, "198.18.1.51", "999", "192.168.109.8"],
        [False, "198.18.1.51", "any", "192.168.109.8"],
        [False, "198.18.0.255", "any", "192.168.109.3"],
        [True, "198.18.0.255", "any", "192.168.109.3"],
    ]
    assert schemas.validate(gateway["edited"].encode())
    edited = parse(gateway["edited"].encode())
    added = at(edited, "NatService/NatRule")[-1]
    assert text(added, "Id") == "65541"
    assert at(added, "GatewayNatRule/Interface")[0].get("name") == "d2p3-ext"
    added.getparent().remove(added)
    assert shape(edited) == shape(
        at(parse(body), "Configuration/EdgeGatewayServiceConfiguration")[0]
    )


def test_the_schemas_notice_elements_out_of_order():
    body = '<Disk xmlns="http://www.vmware.com/vcloud/v1.5" name="d" size="1">{}</Disk>'
    description, link = "<Description/>", '<Link rel="up" href="/"/>'
    assert schemas.validate(body.format(link + description).encode())
    with pytest.raises(etree.DocumentInvalid):
        schemas.validate(body.format(description + link).encode())
