"""TOSCA's imports, namespaces and profiles, and CSARs in each layout."""

import shutil

import pytest
from support.templates import Templates

SERVICE = """
    imports: [../types/app.yaml]
    topology_template: {node_templates: {app: {type: App}}}
"""
APP = "node_types: {App: {interfaces: {Standard: {create: %s}}}}"
META = """TOSCA-Meta-File-Version: 1.1
CSAR-Version: 1.1
Entry-Definitions:
  definitions/service.yaml

Name: another block
"""
NAMED = "metadata: {template_name: a, template_version: 1.0}\n"
ONE_NODE = "topology_template: {node_templates: {app: {type: Root}}}"


@pytest.fixture
def tosca(tutti):
    return Templates(tutti)


def pack(tosca, form="zip"):
    folder = tosca.tutti.folder
    return shutil.move(
        shutil.make_archive(folder / "packed", form, folder / "csar"), folder / "shop.csar"
    )


def write_csar(
    tosca, script="../scripts/create.sh", meta=META, meta_name="TOSCA-Metadata/TOSCA.meta"
):
    tosca.write("csar/definitions/service.yaml", SERVICE)
    tosca.write("csar/types/app.yaml", APP % script)
    tosca.write("csar/scripts/create.sh", "true\n", None)
    tosca.write(f"csar/{meta_name}", meta, None)


def test_namespaces_nest_and_keep_namesakes_apart(tosca):
    pod = (
        "data_types: {Size: {derived_from: %s}}\n"
        "node_types: {Pod: {properties: {size: {type: Size}}}}\n"
    )
    tosca.write("deep/k8s.yaml", pod % "integer", "2.0")
    tosca.write(
        "deep/mine.yaml",
        "imports: [{url: /deep/k8s.yaml, namespace: k8s}]\n" + pod % "string",
        "2.0",
    )
    text = """
        imports: [{url: deep/mine.yaml, namespace: my}]
        service_template:
          node_templates:
            a: {type: 'my:Pod', properties: {size: big}}
            b: {type: 'my:k8s:Pod', properties: {size: 3}}
            c: {type: Pod}
    """
    assert tosca.problems(text, version="2.0") == ["error: unknown node type 'Pod'"]


def test_a_name_defined_twice_is_an_error_only_in_2_0(tosca):
    for version, severity in ("1.3", "warning"), ("2.0", "error"):
        tosca.write("other.yaml", "node_types: {T: {}}", version)
        (problem,) = tosca.problems("imports: [other.yaml]\nnode_types: {T: {}}", version=version)
        assert problem.startswith(f"{severity}: node type 'T' is also defined in")


def test_imports_of_1_x_in_every_form_and_in_a_circle(tosca):
    tosca.write("a.yaml", "imports: [main.yaml]\nnode_types: {A: {derived_from: B}}", "1.0")
    tosca.write("b.yaml", "node_types: {B: {derived_from: Compute}}", "1.1")
    tosca.write("shelf/c.yaml", "node_types: {C: {}}")
    plan = tosca.plan(
        """
        repositories: {shelf: 'file:shelf'}
        imports:
          - a.yaml
          - named: b.yaml
          - named: {file: c.yaml, repository: shelf, namespace_prefix: lib}
        topology_template: {node_templates: {a: {type: A}, c: {type: 'lib:C'}, d: {type: lib.C}}}
    """
    )
    assert plan["nodes"]["a"]["type_hierarchy"][-3:] == ["tosca.nodes.Compute", "B", "A"]


def test_nothing_is_called_unknown_after_a_failed_import(tosca):
    text = "imports: [gone.yaml]\ntopology_template: {node_templates: {a: {type: A}}}"
    assert tosca.problems(text) == ["error: import 'gone.yaml' was not found"]


def test_a_profile_is_found_beside_the_template_before_the_profile_path(tosca):
    profile = (
        "profile: org.example:1\n"
        "node_types: {T: {properties: {origin: {type: string, default: %s}}}}"
    )
    text = "imports: [profile: 'org.example:1']\nservice_template: {node_templates: {n: {type: T}}}"
    main = tosca.write("service/main.yaml", text, "2.0")

    def origin():
        return tosca.tutti.json("plan", main, "--profile-path", "profiles")["nodes"]["n"][
            "properties"
        ]["origin"]

    tosca.write("profiles/org/example/types.yaml", profile % "path", "2.0")
    assert tosca.problems_of(main) == ["error: profile 'org.example:1' was not found"]
    assert origin() == "path"
    tosca.write("service/own.yaml", profile % "beside", "2.0")
    assert origin() == "beside"


@pytest.mark.parametrize("form", ["zip", "tar", "gztar"])
@pytest.mark.parametrize("meta_name", ["TOSCA-Metadata/TOSCA.meta", "TOSCA.meta"])
def test_a_csar_names_its_entry(tosca, form, meta_name):
    write_csar(tosca, meta=META.replace("\n", "\r\n"), meta_name=meta_name)
    assert tosca.problems_of(pack(tosca, form)) == []


def test_a_csar_is_uploaded_with_no_main_file_named(tosca, daemon):
    write_csar(tosca)
    stored = daemon.put("/blueprints/shop", pack(tosca).read_bytes(), expect=201)
    assert stored["main_file_name"] == "definitions/service.yaml"

    write_csar(tosca, script="../scripts/gone.sh")
    refusal = daemon.put("/blueprints/bad", pack(tosca).read_bytes(), expect=400)
    assert "types/app.yaml:2:" in refusal["message"] and "was not found" in refusal["message"]


def test_an_unpacked_csar_is_deployed_by_its_folder_or_by_its_entry(tosca, tutti):
    write_csar(tosca, script="/scripts/create.sh")
    for name, path in ("folder", "csar"), ("entry", "csar/definitions/service.yaml"):
        assert "warning" not in tutti("create", path, "-d", name, "--offline").stderr


@pytest.mark.parametrize(
    "change, fault",
    [
        ({"script": "scripts/create.sh"}, "the artifact 'scripts/create.sh' was not found"),
        ({"script": "../../create.sh"}, "lies outside the blueprint's folder"),
        ({"meta": "CSAR-Version, 1.1\n"}, "line 1 of TOSCA-Metadata/TOSCA.meta is not of the form"),
        (
            {"meta": "CSAR-Version: 1.1\nEntry-Definition: a.yaml\n"},
            "'Entry-Definition' is misspelt",
        ),
        ({"meta": "Entry-Definitions: service.yaml\n"}, "has no file 'service.yaml'"),
        ({"meta": "Entry-Definitions: ../main.yaml\n"}, "lies outside the blueprint"),
        (
            {"meta": META.replace("CSAR-Version: 1.1", "CSAR-Version: 3")},
            "unknown CSAR-Version '3'",
        ),
    ],
)
def test_a_faulty_csar_is_refused(tosca, change, fault):
    write_csar(tosca, **change)
    (problem,) = tosca.problems_of(pack(tosca))
    assert problem.startswith("error: ") and fault in problem


def test_outside_a_csar_a_missing_artifact_is_a_warning(tosca):
    text = APP % "gone.sh" + "\ntopology_template: {node_templates: {app: {type: App}}}"
    assert tosca.problems(text) == ["warning: the artifact 'gone.sh' was not found"]


@pytest.mark.parametrize(
    "version, text, problem",
    [
        ("1.3", NAMED + ONE_NODE, None),
        ("2.0", "service_template: {node_templates: {}}", None),
        ("1.3", ONE_NODE, "warning: a CSAR without TOSCA.meta needs 'template_name'"),
        ("1.0", NAMED + ONE_NODE, "error: a CSAR of version 1.0 needs TOSCA-Metadata/TOSCA.meta"),
    ],
)
def test_a_csar_without_tosca_meta(tosca, version, text, problem):
    tosca.write("csar/service.yaml", text, version)
    problems = tosca.problems_of(pack(tosca))
    assert [found.startswith(problem) for found in problems] == ([True] if problem else [])


def test_other_definitions_supply_the_templates_that_stand_in(tosca, tutti):
    meta = 'CSAR-Version: 1.1\nEntry-Definitions: main.yaml\nOther-Definitions: "the inner.yaml"\n'
    tosca.write("csar/TOSCA.meta", meta, None)
    tosca.write(
        "csar/main.yaml",
        "topology_template: {node_templates: {vm: {type: Compute, directives: [substitute]}}}",
    )
    tosca.write(
        "csar/the inner.yaml",
        "topology_template: {substitution_mappings: {node_type: Compute}, "
        "node_templates: {real: {type: Compute}}}",
    )
    assert list(tutti.json("plan", pack(tosca))["nodes"]) == ["vm", "vm.real"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_template_is_read_however_it_was_saved(tosca, tutti, encoding):
    path = tosca.write(
        "main.yaml", "topology_template: {inputs: {answer: {type: string, default: no}}}\n"
    )
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert tutti.json("plan", path)["inputs"]["answer"]["default"] == "no"
