tosca_definitions_version: cloudify_dsl_1_5
imports:
  - plugin: cloudify-fabric-plugin
  - plugin:cloudify-opnestack-plugin
  - plugin:cloudify-aws-plugin
