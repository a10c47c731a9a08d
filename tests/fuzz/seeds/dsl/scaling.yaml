tosca_definitions_version: cloudify_dsl_1_3
imports: [cloudify/types/types.yaml]
node_templates:
  vm:
    type: cloudify.nodes.Compute
    capabilities: {scalable: {properties: {default_instances: 2, max_instances: 3}}}
  ip: {type: cloudify.nodes.VirtualIP}
  db: {type: cloudify.nodes.Root, instances: {deploy: 2}}
  app:
    type: cloudify.nodes.WebServer
    interfaces:
      cloudify.interfaces.lifecycle:
        start: {implementation: run.sh, max_retries: 1, inputs: {ip: {get_attribute: [vm, ip]}}}
    relationships:
      - {type: cloudify.relationships.contained_in, target: vm}
      - {type: cloudify.relationships.connected_to, target: db, properties: {connection_type: all_to_one}}
groups:
  pair: {members: [vm, ip]}
  site: {members: [pair]}
policies:
  twice: {type: cloudify.policies.scaling, targets: [pair, site], properties: {default_instances: 2}}
