"""The examples in docs/blueprints.md do what the page says."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs/blueprints.md").read_text()
BLOCKS = re.findall(r"^```(?:yaml|sh)\n(.*?)^```$", PAGE, re.DOTALL | re.MULTILINE)

# A block that starts with a comment naming a file is that file.
FILES = {match[1]: block for block in BLOCKS if (match := re.match(r"# (\S+\.\w+)\n", block))}
EXAMPLES = {
    section.partition("\n")[0]: block
    for section in PAGE.split("\n## ")
    for block in BLOCKS
    if block.startswith("tosca_definitions_version") and block in section
}


@pytest.fixture
def example(blueprint):
    return lambda heading: blueprint(EXAMPLES[heading], FILES)


def test_every_yaml_block_is_tried():
    assert len(EXAMPLES) + sum(name.endswith(".yaml") for name in FILES) == PAGE.count("```yaml")


@pytest.mark.parametrize("heading", EXAMPLES)
def test_an_example_is_valid_without_a_warning_and_installs(tutti, example, heading):
    assert "warning" not in tutti("validate", example(heading), "--offline").stderr
    tutti("install", example(heading), "-d", "shop", "--task-retries", 0)
    assert "<ERROR" not in tutti("outputs", "-d", "shop", "--json").stdout
    tutti("uninstall", "-d", "shop")


def test_the_first_blueprint_passes_values_along(tutti, example):
    path = example("A first blueprint")
    tutti("install", path, "-d", "shop", "-i", "port=9000", "--task-retries", 0)
    assert "listening on 9000, using db.internal" in tutti("events", "-d", "shop").stdout
    assert tutti.json("outputs", "-d", "shop") == {"url": "http://localhost:9000"}


def test_a_data_type_is_merged_over_its_defaults(tutti, example):
    orders = tutti.json("plan", example("Types"))["nodes"]["orders"]
    assert orders["properties"]["disk"] == {"gigabytes": 50, "encrypted": True}


def test_each_machine_gets_its_own_volume_and_workers(tutti, example):
    plan = tutti.json("plan", example("Instances and scaling groups"), "--deploy")
    assert plan["instance_counts"] == {"volume": 3, "machine": 3, "worker": 6}
    assert plan["link_counts"] == {"machine": {"volume": 3}, "worker": {"machine": 6}}


def test_a_built_in_workflow_runs_under_another_name(tutti, example):
    tutti("install", example("Workflows"), "-d", "shop", "--task-retries", 0)
    tutti("run", "backup", "-d", "shop")
    assert "backing up" in tutti("events", "-d", "shop").stdout
