tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
inputs:
  port: {type: intger, default: 8080}
node_templates:
  vm:
    type: cloudify.nodes.Comptue
  web:
    type: cloudify.nodes.WebServer
    propertys:
      prot: {get_input: port}
    relationships:
      - {type: cloudify.relationships.contained_in, target: wm}
      - {type: connected_to, target: vm}
outputs:
  port: {value: {get_input: prot}}
  address: {value: {get_attribute: [wbe, ip]}}
