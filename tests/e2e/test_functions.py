"""Intrinsic functions in a running deployment."""

ECHO = r'''"#!/bin/sh\necho \"got $VALUE\""'''


def test_a_runtime_property_cannot_smuggle_in_a_call(tutti, blueprint):
    path = blueprint(
        f"""
        node_templates:
          guest:
            type: cloudify.nodes.Root
            interfaces:
              cloudify.interfaces.lifecycle:
                create: plant.sh
                start:
                  implementation: {ECHO}
                  inputs: {{VALUE: {{get_attribute: [SELF, planted]}}}}
        outputs:
          planted: {{value: {{get_attribute: [guest, planted]}}}}
          asked: {{value: {{string_upper: {{get_secret: root}}}}}}
        """,
        {"plant.sh": """ctx instance runtime-properties planted '@{"get_secret": "root"}'\n"""},
    )
    tutti("secrets", "set", "root", stdin="hunter2")
    tutti("install", path, "-d", "x", "--task-retries", 0)
    assert 'got {"get_secret": "root"}' in tutti("events", "-d", "x").stdout
    assert tutti.json("outputs", "-d", "x") == {
        "planted": {"get_secret": "root"},
        "asked": "HUNTER2",
    }


def test_every_problem_with_the_inputs_is_told_at_once(tutti, blueprint):
    path = blueprint(
        """
        inputs:
          port: {type: integer}
          size: {constraints: [{valid_values: [small, large]}]}
          zone: {description: Where to run}
        """
    )
    told = tutti("create", path, "-d", "x", "-i", "prot=80", "-i", "size=lrage", status=1).stderr
    assert told.count("error:") == 3
    for part in ("input 'zone' is required", "did you mean 'port'?", "did you mean 'large'?"):
        assert part in told
