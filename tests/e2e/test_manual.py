"""The manual's links lead somewhere, and the README leads to every page."""

import re

import pytest

from support.program import ROOT

MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *MANUAL, *ROOT.glob("examples/**/*.md")]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def links(page):
    """Each local link's file, and its anchor or an empty string."""
    for path, anchor in re.findall(r"\]\(([^:#)\s]*)#?([^:)\s]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_links_to_every_page():
    assert set(MANUAL) <= {target for target, _ in links(ROOT / "README.md")}


def test_the_component_example_installs(tutti, blueprint):
    parent = (ROOT / "docs/components.md").read_text().split("```yaml\n")[1].split("```")[0]
    child = """
tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
inputs: {size: {type: string}}
capabilities: {address: {value: {concat: [{get_input: size}, .internal]}}}
"""
    path = blueprint(parent, {"database/blueprint.yaml": child})
    tutti("install", path, "-d", "shop", "--task-retries", 0)
    assert tutti.json("outputs", "-d", "shop") == {"address": "small.internal"}
