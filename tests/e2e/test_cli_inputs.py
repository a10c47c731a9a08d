"""Where a blueprint's scripts and values come from, on the command line."""

NODE = """
    node_templates:
      a:
        type: cloudify.nodes.Root
        interfaces:
          cloudify.interfaces.lifecycle:
            create: s.sh
            start: >
              ../shared.sh
    outputs: {ran: {value: {get_attribute: [a, ran]}}, also: {value: {get_attribute: [a, also]}}}
"""


def test_scripts_are_found_from_a_main_file_in_a_subfolder(tutti, blueprint):
    mark = "ctx instance runtime-properties %s"
    files = {"s.sh": mark % "ran inner", "../s.sh": mark % "ran outer"}
    blueprint(NODE, files | {"../shared.sh": mark % "also shared"}, folder="top/sub")
    tutti("install", "top", "-n", "sub/blueprint.yaml", "-d", "d")
    assert tutti.json("outputs", "-d", "d") == {"ran": "inner", "also": "shared"}


def with_input(blueprint, declaration):
    outputs = "outputs: {x: {value: {get_input: x}}}"
    return blueprint(f"inputs: {{x: {declaration}}}\nnode_templates: {{}}\n{outputs}")


def test_a_lists_items_follow_their_declared_type(tutti, blueprint):
    main = with_input(blueprint, "{type: list, item_type: string}")
    tutti("validate", main, "-i", "x=1.9,22")
    tutti("install", main, "-d", "d", "-i", "x=1.9,22,true")
    assert tutti.json("outputs", "-d", "d") == {"x": ["1.9", "22", "true"]}


def test_an_input_that_was_left_out_follows_its_new_declaration(tutti, blueprint):
    tutti("install", with_input(blueprint, "{required: false}"), "-d", "d")
    refusal = tutti("update", with_input(blueprint, "{type: string}"), "-d", "d", status=1)
    assert "input 'x' is required" in refusal.stderr
    tutti("update", with_input(blueprint, "{type: integer, default: 7}"), "-d", "d")
    assert tutti.json("outputs", "-d", "d") == {"x": 7}


def test_a_key_that_a_typed_input_replaces_is_warned_of(tutti, blueprint):
    text = """
        node_types:
          Disk:
            derived_from: cloudify.nodes.Root
            interfaces:
              own:
                make: {implementation: s.sh, inputs: {disk: {type: dict, default: {type: ssd}}}}
        node_templates: {a: {type: Disk}}
    """
    assert "replaced by 'dict'" in tutti("validate", blueprint(text, {"s.sh": "true"})).stderr
