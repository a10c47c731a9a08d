"""Groups inside scaling groups."""

NESTED_GROUPS = """
    node_templates:
      web: {type: cloudify.nodes.Root}
    groups:
      plain: {members: [%s]}
      tier: {members: [plain]}
    policies:
      three:
        type: cloudify.policies.scaling
        properties: {default_instances: 3}
        targets: [tier]
"""


def test_a_plain_group_scales_with_the_group_around_it(tutti, blueprint):
    plan = tutti.json("plan", blueprint(NESTED_GROUPS % "web"), "--deploy")
    assert plan["instance_counts"] == {"web": 3}


def test_a_cycle_through_a_plain_group_is_refused(tutti, blueprint):
    assert "cycle" in tutti("validate", blueprint(NESTED_GROUPS % "tier"), status=1).stderr
