"""Holds the bundled aiorchestra types against the published ones, in the folder REFERENCE."""

import os
import shutil
from pathlib import Path

import pytest

TEMPLATES = sorted((Path(os.environ["REFERENCE"]).resolve() / "corpus/aiorchestra").glob("*.yaml"))


def tasks(operations):
    return {name: operation["implementation"] for name, operation in operations.items()}


def meaning(plan):
    """All that an executor is given, less the ancestry of the types."""
    return {
        name: {
            "type": node["type"],
            "properties": node["properties"],
            "operations": node["operations"],
            "links": [
                (link["type"], link["target"], tasks(link["source_operations"]))
                for link in node["relationships"]
            ],
        }
        for name, node in plan["nodes"].items()
    }


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda path: path.stem)
def test_a_template_means_the_same_with_either_edition(tutti, template):
    published = tutti("plan", template, "--offline", "--json")
    alone = tutti("plan", shutil.copy(template, tutti.folder), "--offline", "--json")
    assert "bundled OpenStack types" not in published.stderr
    assert "bundled OpenStack types" in alone.stderr
    assert meaning(alone.json()) == meaning(published.json())
    assert tutti("validate", template, "--offline", "--strict", status=1).stderr
