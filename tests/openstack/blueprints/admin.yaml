# Every kind that takes an administrator.
tosca_definitions_version: cloudify_dsl_1_5
imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-openstack-plugin

inputs:
  config: {}
  hosts: {type: list}

dsl_definitions:
  - &config {openstack_config: {get_input: config}}

node_templates:
  user:
    type: cloudify.openstack.nodes.User
    properties: {<<: *config, user: {password: Us3r-passw0rd, email: ada@example.org}}
  project:
    type: cloudify.openstack.nodes.Project
    properties:
      <<: *config
      project: {description: A test}
      users: [{name: {get_attribute: [user, external_name]}, roles: [member]}]
      quota: {nova: {instances: 3}, neutron: {network: 1}, cinder: {volumes: 9}}
    interfaces:
      cloudify.interfaces.lifecycle:
        start: {inputs: {quota_dict: {cinder: {volumes: 0}}}}
    relationships: [{type: cloudify.relationships.depends_on, target: user}]
  flavor:
    type: cloudify.openstack.nodes.Flavor
    properties:
      <<: *config
      flavor: {ram: 64, vcpus: 1, disk: 1, ephemeral: 2, is_public: false, flavorid: auto}
      extra_specs: {'hw:cpu_sockets': 1}
      tenants: [{get_attribute: [project, external_id]}]
    relationships: [{type: cloudify.relationships.depends_on, target: project}]
  aggregate:
    type: cloudify.openstack.nodes.HostAggregate
    properties: {<<: *config, hosts: {get_input: hosts}, metadata: {ssd: true}}
