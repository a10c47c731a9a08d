tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
node_templates:
	vm:
		type: cloudify.nodes.Compute
