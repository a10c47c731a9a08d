tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
node_templates:
  vm: {type: cloudify.nodes.Compute}
  app:
    type: cloudify.nodes.Root
    relationships: [{type: cloudify.relationships.contained_in, target: vm}]
  address:
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: https://example.org/a.sh, executor: host_agent}
groups:
  pair: {members: [app, address]}
policies:
  scale:
    type: cloudify.policies.scaling
    properties: {default_instances: 5, max_instances: 3}
    targets: [pair, vm]
