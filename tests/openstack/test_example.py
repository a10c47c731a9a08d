"""examples/openstack-web, as its README runs it."""

from pathlib import Path

from support.program import ROOT


def test_from_an_openrc_file_to_a_stack_that_scales(tutti, cloud, site):
    variables = {"region": "region_name", "ca_cert": "cacert"}
    tutti.env |= {f"OS_{variables.get(k, k).upper()}": value for k, value in cloud.config.items()}
    offline = ["--offline"] if cloud.is_on_loopback else []
    inputs = [word for name, value in site.items() for word in ("-i", f"{name}={value}")]
    before = cloud.inventory()

    def served():
        """The floating IPs that lead to a running server."""
        ports = {port["id"]: port["device_id"] for port in cloud.neutron.get("/ports")}
        return {
            address["floating_ip_address"]
            for address in cloud.neutron.get("/floatingips")
            if address["port_id"] and cloud.server(ports[address["port_id"]])["status"] == "ACTIVE"
        }

    others = served()
    try:
        tutti("install", ROOT / "examples/openstack-web", "-d", "web", *inputs, *offline)
        tutti("run", "scale", "-d", "web", "-p", "scalable_entity_name=web")
        outputs = tutti.json("outputs", "-d", "web")
        assert len(outputs["addresses"]) == 2 and set(outputs["addresses"]) == served() - others
        assert "PRIVATE KEY" in Path(outputs["private_key"]).read_text()
    finally:
        tutti("uninstall", "-d", "web")
    assert cloud.inventory() == before
