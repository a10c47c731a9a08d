tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
node_types:
  service:
    derived_from: cloudify.nodes.Rot
    properties:
      port: {type: integer}
  database:
    derived_from: cloudify.nodes.Root
    properties:
      password: {}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: scripts/missing.sh, executor: host_agent}
node_template:
  web:
    type: service
    properties: {port: 80, inherited: maybe}
  primary:
    tpye: database
    properties: {pasword: secret}
  replica:
    type: database
    properties: {password: {get_property: [primary, password]}}
outputs:
  port: {value: {get_property: [web, inherited]}}
