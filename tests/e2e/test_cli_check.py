"""validate and plan, the forms of -i and PATH, and wrong calls."""

import re
import shutil

import pytest

TYPED = """
    inputs:
      port: {type: integer, default: 1}
      name: {type: string, default: x}
      debug: {type: boolean, default: false}
      tags: {type: list, default: []}
    node_templates:
      web: {type: cloudify.nodes.Root}
    outputs:
      all: {value: [{get_input: port}, {get_input: name}, {get_input: debug}, {get_input: tags}]}
"""
MISSPELT = "node_templates: {web: {type: cloudify.nodes.Comptue}}"


@pytest.fixture
def bound(tutti, blueprint):
    path = blueprint(TYPED)

    def inputs(*values):
        options = [word for value in values for word in ("-i", value)]
        return tutti.json("plan", path, "--deploy", *options)["input_values"]

    return inputs


def test_validate_needs_no_inputs_and_no_store(tutti, shop):
    assert "is valid: 2 nodes" in tutti("validate", shop.path).stdout
    assert not tutti.data.exists()


def test_validate_checks_the_inputs_that_are_given(tutti, shop):
    stderr = tutti("validate", shop.path, "-i", "size=big", "-i", "lable=x", status=1).stderr
    assert "size" in stderr and "did you mean 'label'?" in stderr


def test_diagnostics_as_text_and_as_data(tutti, blueprint):
    blueprint(MISSPELT)
    done = tutti("validate", "blueprint/blueprint.yaml", "--json", status=1)
    assert re.match(r"blueprint/blueprint.yaml:3:30: error: ", done.stderr)
    assert done.json()["valid"] is False
    [diagnostic] = done.json()["diagnostics"]
    assert (diagnostic["line"], diagnostic["column"]) == (3, 30)
    assert tutti.json("plan", "blueprint", status=1)["diagnostics"] == [diagnostic]


def test_plan_shows_instances_and_order(tutti, shop):
    text = tutti("plan", shop.path).stdout
    assert re.search(r"^app +Part +1 +depends_on db$", text, re.MULTILINE)
    assert re.findall(r"^(\d) +(\S+) +(\w+) +step.sh$", text, re.MULTILINE) == [
        ("1", "db[1]", "create"),
        ("2", "db[1]", "start"),
        ("3", "app[1]", "create"),
        ("4", "app[1]", "start"),
    ]


def test_plan_with_a_count_that_needs_an_input(tutti, blueprint):
    path = blueprint("""
        inputs: {count: {type: integer}}
        node_templates:
          web:
            type: cloudify.nodes.Root
            capabilities: {scalable: {properties: {default_instances: {get_input: count}}}}
    """)
    assert "depends on inputs" in tutti("plan", path).stderr
    assert re.search(r"web +\S+ +3\n", tutti("plan", path, "-i", "count=3").stdout)
    assert "count" in tutti("plan", path, "--deploy", status=1).stderr


def test_dot_quotes_names(tutti, blueprint):
    path = blueprint("""
        node_templates:
          'a"b': {type: cloudify.nodes.Root}
          c:
            type: cloudify.nodes.Root
            relationships: [{type: cloudify.relationships.contained_in, target: 'a"b'}]
    """)
    dot = tutti("plan", path, "--dot").stdout
    assert dot.startswith("digraph") and r'"c" -> "a\"b" [label="contained_in"' in dot


def test_key_and_value_follow_the_declared_type(bound):
    assert bound("port=8080", "name=8080", "debug=true", "tags=[a, 2]") == {
        "port": 8080,
        "name": "8080",
        "debug": True,
        "tags": ["a", 2],
    }


@pytest.mark.parametrize("text", ["", "a=b; c=d", "Note: x", "{a}", "$(id) 'é'", "1\n2", "007"])
def test_a_string_arrives_as_typed(bound, text):
    assert bound(f"name={text}")["name"] == text


@pytest.mark.parametrize("text", ['{"name": "/?a=b"}', "{name: /a=b}", "name: /?a=b"])
def test_inline_documents(bound, text):
    assert bound(text)["name"].endswith("a=b")


def test_the_last_value_wins(bound, tmp_path):
    (tmp_path / "a=b.yaml").write_text("port: 2\nname: file")
    (tmp_path / "empty.yaml").touch()
    values = bound("name=first", "a=b.yaml", "empty.yaml", "port=3")
    assert (values["name"], values["port"]) == ("file", 3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_inputs_files_as_people_save_them(bound, tmp_path, encoding):
    (tmp_path / "mes entrées.yaml").write_bytes("---\r\nport: 80\r\nname: Zoë".encode(encoding))
    values = bound("mes entrées.yaml")
    assert (values["port"], values["name"]) == (80, "Zoë")


def test_inputs_from_a_pipe(tutti, blueprint):
    script = '"$0" plan "$1" --deploy --json -i <(echo "port: 5")'
    done = tutti.spawn(["bash", "-c", script, tutti.binary, blueprint(TYPED)]).wait(0)
    assert done.json()["input_values"]["port"] == 5


@pytest.mark.parametrize(
    "argument, cause",
    [
        ("missing.yaml", "there is no file 'missing.yaml'"),
        ("=3", "neither key=value nor"),
        ("list.yaml", "list.yaml must hold a map"),
        ("broken.yaml", "broken.yaml:1:7: error:"),
        ('{"port": ', "error:"),
        ("blueprint", "Is a directory"),
    ],
)
def test_inputs_that_cannot_be_read(tutti, blueprint, tmp_path, argument, cause):
    (tmp_path / "list.yaml").write_text("- 1")
    (tmp_path / "broken.yaml").write_text('name: "open\nport: 1\n')
    assert cause in tutti("validate", blueprint(TYPED), "-i", argument, status=1).stderr


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar"])
@pytest.mark.parametrize("top", [".", "mon modèle"])
def test_an_archive_gives_the_same_plan(tutti, blueprint, tmp_path, kind, top):
    path = blueprint(TYPED, folder="mon modèle")
    root = path.parent if top == "." else tmp_path
    archive = shutil.make_archive(str(tmp_path / "à lire"), kind, root, top)
    plans = [tutti.json("plan", source) for source in (archive, path, path.parent)]
    assert plans[0] == plans[1] == plans[2]


def test_diagnostics_name_the_archive(tutti, blueprint, tmp_path):
    shutil.make_archive(str(tmp_path / "web"), "zip", blueprint(MISSPELT).parent)
    assert tutti("validate", "web.zip", status=1).stderr.startswith("web.zip/blueprint.yaml:3:30:")


def test_choosing_the_main_file(tutti, blueprint):
    path = blueprint(MISSPELT)
    shutil.copy(blueprint(TYPED, folder="other"), path.with_name("good.yaml"))
    tutti("validate", path.parent, status=1)
    tutti("validate", path.parent, "-n", "good.yaml")


@pytest.mark.parametrize("name", ["missing.yaml", "empty", "broken.zip"])
def test_a_path_that_holds_no_blueprint(tutti, tmp_path, name):
    (tmp_path / "empty").mkdir()
    (tmp_path / "broken.zip").write_text("<html>Not found</html>")
    stderr = tutti("validate", name, status=1).stderr
    assert stderr.startswith("error: ") and name in stderr


def test_import_map_is_relative_to_its_file(tutti, blueprint, tmp_path):
    path = blueprint("""
        tosca_definitions_version: cloudify_dsl_1_5
        imports: [cloudify/types/types.yaml, "http://127.0.0.1:1/mine.yaml"]
        node_templates: {web: {type: Mine}}
    """)
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/mine.yaml").write_text("node_types: {Mine: {}}")
    (tmp_path / "maps/map.json").write_text('{"http://127.0.0.1:1/mine.yaml": "mine.yaml"}')
    assert "network" in tutti("validate", path, "--offline", status=1).stderr
    tutti("validate", path, "--offline", "--import-map", "maps/map.json")
    tutti("install", path, "-d", "x", "--offline", "--import-map", "maps/map.json")


@pytest.mark.parametrize(
    "call, cause",
    [
        ("instal", "unknown command 'instal'; did you mean 'install'?"),
        ("--json status", "options go after the command"),
        ("validate", "PATH is required"),
        ("validate a b", "unexpected argument 'b'"),
        ("install a", "--deployment is required"),
        ("install a --deploymnt x", "did you mean '--deployment'?"),
        ("plan a --json --dot", "--dot"),
        ("run heal -d x --task-retries many", "whole number"),
        ("run heal -d x --concurrency 0", "at least 1"),
        ("run heal -d x --task-retry-interval nan", "takes a number"),
        ("status --url 127.0.0.1:1 --data-dir d", "--url"),
        ("secrets lst", "did you mean 'list'?"),
        ("serve --listen 8080", "HOST:PORT"),
        ("serve --listen 127.0.0.1:70000", "HOST:PORT"),
        ("serve --listen 127.0.0.1:0 --executor-concurrency scripts=2", "no plugin 'scripts'"),
    ],
)
def test_wrong_calls(tutti, call, cause):
    done = tutti(*call.split(), status=2)
    assert done.stderr.startswith("error: ") and cause in done.stderr
    assert not done.stdout and not tutti.data.exists()


def test_every_command_has_help(tutti):
    def commands(*parent):
        text = tutti(*parent, "--help").stdout
        assert f"Usage: {' '.join(['tutti', *parent])} " in text
        names = re.findall(r"^  (\w+) ", text.partition("Commands:")[2], re.MULTILINE)
        return [parent] + [found for name in names for found in commands(*parent, name)]

    assert {("install",), ("secrets", "set"), ("hosts", "forget")} <= set(commands())
    assert "Commands:" in tutti(status=2).stderr
    assert re.fullmatch(r"tutti \d+\.\d+\.\d+\n", tutti("--version").stdout)


def test_output_that_cannot_be_written_is_an_error(tutti, shop):
    done = tutti.spawn(["sh", "-c", '"$0" plan "$1" >/dev/full', tutti.binary, shop.path]).wait(1)
    assert "No space left" in done.stderr
