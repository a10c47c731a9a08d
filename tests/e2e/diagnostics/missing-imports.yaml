tosca_definitions_version: cloudify_dsl_1_3
node_templates:
  vm: {type: cloudify.nodes.Compute}
  web: {type: cloudify.nodes.WebServer}
  server: {type: cloudify.openstack.nodes.Server}
  newer: {type: cloudify.nodes.openstack.Server}
