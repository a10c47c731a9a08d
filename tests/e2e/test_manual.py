"""The manual's links lead somewhere, the README leads to every page, and the recipes work."""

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


STAND_INS = {
    # As sudo does, it drops the variables that it is not told to preserve, and logs the others.
    "sudo": """
        kept=(PATH="$PATH" HOME="$HOME")
        IFS=, read -ra names <<< "${1#--preserve-env=}"
        for name in "${names[@]}"; do [[ -v $name ]] && kept+=("$name=${!name}"); done
        echo "${kept[@]}" "$@" >> sudo.log
        exec env -i "${kept[@]}" "${@:2}"
    """,
    "runuser": 'exec "${@:4}"',
}


@pytest.mark.sqlite_only
def test_the_operators_function_passes_the_tenant_and_logs_no_key(tutti, tmp_path):
    page = (ROOT / "docs/operating.md").read_text()
    function = re.search(r"^tutti\(\) {.*?^}", page, re.M | re.S)
    script = function[0].replace("/etc/tutti", str(tmp_path)) + '\ntutti "$@"'
    for name, body in STAND_INS.items():
        (tmp_path / name).write_text(f"#!/bin/bash\n{body}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "tutti.yaml").write_text("data-dir: served")

    def run(*arguments, **env):
        env["PATH"] = f"{tmp_path}:{tutti.binary.parent}:{tutti.env['PATH']}"
        return tutti.spawn(["bash", "-c", script, "bash", *arguments], env=env).wait(0).stdout

    run("tenants", "create", "sales")
    run("secrets", "set", "word", "two words", TUTTI_TENANT="sales")
    key = "7" * 64
    (tmp_path / "environment").write_text(f"TUTTI_NEW_SECRET_KEY='{key}'\n")
    run("rotate-key")
    (tmp_path / "environment").write_text(f"TUTTI_SECRET_KEY='{key}'\n")
    (tmp_path / "served/secret.key").unlink()

    assert run("secrets", "get", "word", TUTTI_TENANT="sales") == "two words"
    assert "word" not in run("secrets", "list")
    assert key not in (tmp_path / "sudo.log").read_text()
