"""A blueprint whose one node runs one script."""

import json


def one_script(blueprint, name, text, inputs=None, files=None):
    """The node `app` has the property `port`, uses `db`, and is created by the script `name`."""
    create = {"implementation": name, "inputs": inputs or {}}
    return blueprint(
        f"""
        node_types:
          App: {{derived_from: cloudify.nodes.Root, properties: {{port: {{default: 80}}}}}}
        node_templates:
          db: {{type: cloudify.nodes.Root}}
          app:
            type: App
            relationships: [{{type: cloudify.relationships.connected_to, target: db}}]
            interfaces:
              cloudify.interfaces.lifecycle:
                create: {json.dumps(create)}
        """,
        files={**({name: text} if text is not None else {}), **(files or {})},
    )


def install(tutti, main_file, status=0, retries=0):
    """Gives the finished call."""
    options = ("--task-retries", retries, "--task-retry-interval", 0)
    return tutti("install", main_file, "-d", "d", *options, status=status)


def runtime_properties(tutti, node="app"):
    instances = tutti.json("instances", "-d", "d")
    return next(each["runtime_properties"] for each in instances if each["node_id"] == node)
