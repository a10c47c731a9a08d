"""examples/two-clouds."""

import base64

from support.clouds import Stack
from support.gcp import config_of
from support.program import ROOT


def test_each_cloud_gets_the_others_address(gcp, occi, gcp_daemon):
    inputs = {"google": config_of(gcp), "site": {"endpoint": occi.endpoint}}
    inputs |= {"image": "debian", "size": "small", "network": "PUBLIC"}
    stack = Stack(gcp_daemon, ROOT / "examples/two-clouds/blueprint.yaml", inputs).run("install")

    collector, (worker,) = gcp.one("instances"), occi.all("compute")
    at_google = collector["networkInterfaces"][0]["accessConfigs"][0]["natIP"]
    at_the_site = occi.links(worker)[-1].attributes["occi.networkinterface.address"]
    user_data = base64.b64decode(worker.attributes["org.openstack.compute.user_data"]).decode()
    assert f"http://{at_google}:8080/" in user_data
    assert gcp.one("firewalls")["sourceRanges"] == [f"{at_the_site}/32"]
    assert gcp.one("firewalls")["targetTags"] == collector["tags"]["items"]
    assert "http.server 8080" in collector["metadata"]["items"][-1]["value"]
    assert stack.outputs() == {"collector": at_google, "worker": at_the_site}

    stack.run("uninstall")
    assert gcp.leftovers() == occi.leftovers() == []
