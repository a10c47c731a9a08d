"""Runs last."""

import re

from stacks import executed
from support.program import ROOT


def test_every_implementation_has_succeeded_against_the_cloud(admin):
    library = (ROOT / "plugins/openstack/plugin.yaml").read_text()
    published = set(re.findall(r"\bopenstack\.(\w+_plugin\.[\w.]+)", library))
    assert len(published) == 105
    ours = set(re.findall(r"\bopenstack\.(openstack_checks\.[\w.]+)", library))
    assert ours and sorted((published | ours) - executed) == []
