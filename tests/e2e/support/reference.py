"""The reference data, whose folder REFERENCE names. Only for the reference_*.py files."""

import csv
import os
from pathlib import Path

REFERENCE = Path(os.environ["REFERENCE"]).resolve()
BLUEPRINTS = REFERENCE / "corpus/cloudify/blueprints"
IMPORT_MAP = BLUEPRINTS / "import-map.json"


def public_blueprints(plugin):
    """The main file of each that uses a cloud's plugin, by name."""
    with open(BLUEPRINTS / "manifest.tsv") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    used = [row for row in rows if row["mission_plugin"] == f"{plugin}:used"]
    assert used
    return {row["name"]: BLUEPRINTS / row["main"] for row in used}
