tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
inputs:
  port: {default: 80}
relationships:
  uses: {}
node_templates:
  db: {type: cloudify.nodes.Root}
  web:
    type: cloudify.nodes.WebServer
    properties:
      port: {get_inptu: port}
    interfaces:
      cloudify.interfaces.lifecycle:
        craete: {}
        restart: {}
        preupdate: {}
      cloudify.interface.lifecycle:
        start: {}
        stop: {}
    relationships:
      - {type: uses, target: db}
      - type: cloudify.relationships.connected_to
        target: db
        properties: {connection_type: all_to_al}
      - {type: uses, target: db}
outputs:
  no_space: {value: {get_input:port}}
  stray_key: {value: [{get_input: port, default: 80}]}
  data: {value: [{contact: me}, {merge: true, squash: false}, {get_input: port}]}
