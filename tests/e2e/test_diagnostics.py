"""Pins the wording of diagnostics: diagnostics/NAME.yaml must be answered with NAME.err."""

from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "diagnostics"


@pytest.mark.parametrize("case", sorted(FOLDER.glob("*.yaml")), ids=lambda case: case.stem)
def test_validate_says_what_is_wrong(tutti, case):
    expected = case.with_suffix(".err").read_text()
    status = 1 if ": error: " in expected else 0
    assert tutti("validate", case.name, "--offline", cwd=FOLDER, status=status).stderr == expected
