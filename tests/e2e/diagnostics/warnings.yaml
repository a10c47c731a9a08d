tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
inputs:
  spare: {default: 1}
plugins:
  acme: {executor: central_deployment_agent, install: false}
node_templates:
  rocket:
    type: cloudify.nodes.Compute
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        create: acme.acme_plugin.tasks.launch
