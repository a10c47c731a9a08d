tosca_definitions_version: cloudify_dsl_1_5

description: A web server with a public address and a volume, on a site that speaks OCCI.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-occi-plugin

inputs:
  site:
    description: The endpoint, and how to log in to it.
    type: cloudify.datatypes.occi.Config
  image:
    description: The term of one of the site's os_tpl mixins.
    type: string
  size:
    description: The term of one of its resource_tpl mixins.
    type: string
  network:
    description: The network that gives a public address. Empty if servers get one anyway.
    type: string
    default: ''
  public_key:
    description: The SSH key that opens the account `admin`.
    type: string

node_templates:
  web:
    type: cloudify.occi.nodes.Server
    properties:
      occi_config: {get_input: site}
      resource_config:
        os_tpl: {get_input: image}
        resource_tpl: {get_input: size}
        network: {get_input: network}
      cloud_config:
        username: admin
        public_key: {get_input: public_key}
        data: {packages: [nginx]}
      agent_config: {install_method: none}

  data:
    type: cloudify.occi.nodes.Volume
    properties:
      occi_config: {get_input: site}
      size: 10
    relationships:
      - {type: cloudify.occi.relationships.volume_attached_to_server, target: web}

outputs:
  url:
    value: {concat: ['http://', {get_attribute: [web, ip]}, /]}
  device:
    value: {get_attribute: [data, device]}
