tosca_definitions_version: cloudify_dsl_1_5

description: Leases three addresses from a pool, with the plugin in this folder.

imports:
  - cloudify/types/types.yaml
  - plugin:ipam

inputs:
  first:
    default: 192.0.2.10
  last:
    default: 192.0.2.99

node_templates:
  pool:
    type: ipam.nodes.Pool
    properties:
      first: { get_input: first }
      last: { get_input: last }

  address:
    type: ipam.nodes.Address
    capabilities:
      scalable:
        properties:
          default_instances: 3
    relationships:
      - type: ipam.relationships.leased_from
        target: pool

outputs:
  leases:
    value: { get_attribute: [pool, leases] }
