tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
data_types:
  endpoint:
    properties:
      host: {type: string}
      port: {type: integer, default: 80}
node_types:
  proxy:
    derived_from: cloudify.nodes.Root
    properties:
      upstream: {type: endpoint}
      workers: {type: integer}
      debug: {type: boolean, default: "no"}
    interfaces:
      admin:
        reload:
          implementation: https://example.org/reload.sh
          inputs: {signal: {}, grace: 5}
node_templates:
  proxy:
    type: proxy
    properties:
      upstream: {port: "8080"}
    interfaces:
      admin:
        reload: {inputs: {singal: HUP}}
