tosca_definitions_version: cloudify_dsl_1_4
imports: [lib--a.yaml, b.yaml]
node_templates:
  user:
    type: lib--derived
    relationships: [{type: cloudify.relationships.depends_on, target: lib--service}]
workflows:
  turn: {mapping: tool.turn, parameters: {times: {type: integer, default: 1}}}
#next
lib--size: 2
#next
imports: [b.yaml]
inputs: {size: {default: 1}}
node_types:
  derived: {derived_from: base, properties: {size: {default: {get_input: size}}}}
node_templates:
  service: {type: derived}
#next
plugins:
  tool: {executor: central_deployment_agent, install: false}
node_types:
  base:
    interfaces: {life: {make: {implementation: tool.make, inputs: {n: {type: integer, default: 1}}}}}
relationships:
  cloudify.relationships.depends_on:
    properties: {connection_type: {default: all_to_all}}
    source_interfaces: {life: {link: {}}}
