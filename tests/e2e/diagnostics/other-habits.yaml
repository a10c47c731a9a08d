tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml, plugin:cloudify-gcp-plugin]
inputs:
  port: {type: int}
  tags: {type: map}
node_types:
  Disk:
    derived_from: cloudify.gcp.nodes.Volume
    interfaces:
      cloudify.interfaces.lifecycle: {create: {}, delete: {}}
node_templates:
  disk:
    type: Disk
    properties: {use_public_ip: true}
deployment_settings:
  display_name: {get_attribute: [disk, size]}
