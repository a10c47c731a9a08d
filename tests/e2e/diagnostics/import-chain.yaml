tosca_definitions_version: cloudify_dsl_1_3
imports:
  - parts/outer.yaml
  - parts/outr.yaml
node_types:
  service: {}
node_templates:
  web: {type: defined_in_the_missing_file}
