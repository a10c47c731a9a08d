tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
data_types:
  tree: {properties: {branch: {type: branch}}}
  branch: {derived_from: tree}
node_templates:
  web:
    type: cloudify.nodes.Root
    relationships:
      - {type: cloudify.relationships.connected_to, target: database}
  database:
    type: cloudify.nodes.Root
    relationships:
      - {type: cloudify.relationships.contained_in, target: vm}
  vm:
    type: cloudify.nodes.Compute
    relationships:
      - {type: cloudify.relationships.depends_on, target: web}
