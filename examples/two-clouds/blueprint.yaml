tosca_definitions_version: cloudify_dsl_1_5

description: A collector in Google Cloud that only a worker on an OCCI site may reach.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-gcp-plugin
  - plugin:cloudify-occi-plugin

inputs:
  google:
    description: A gcp_config.
    type: dict
  site:
    description: The OCCI endpoint, and how to log in to it.
    type: cloudify.datatypes.occi.Config
  image:
    description: The term of one of the site's os_tpl mixins.
    type: string
  size:
    description: The term of one of its resource_tpl mixins.
    type: string
  network:
    description: The site's network that gives a public address. Empty if servers get one anyway.
    type: string
    default: ''

node_templates:
  collector:
    type: cloudify.gcp.nodes.Instance
    properties:
      gcp_config: {get_input: google}
      instance_type: e2-micro
      image_id: projects/debian-cloud/global/images/family/debian-12
      agent_config: {install_method: none}
    interfaces:
      cloudify.interfaces.lifecycle:
        start:
          inputs:
            external_ip: true
            startup_script: systemd-run --unit collector python3 -m http.server 8080 --directory /srv

  # Google's address goes to the OCCI site,
  worker:
    type: cloudify.occi.nodes.Server
    properties:
      occi_config: {get_input: site}
      resource_config:
        os_tpl: {get_input: image}
        resource_tpl: {get_input: size}
        network: {get_input: network}
      cloud_config:
        data:
          write_files:
            - path: /etc/collector-url
              content: {concat: ['http://', {get_attribute: [collector, public_ip_address]}, ':8080/']}
      agent_config: {install_method: none}
    relationships:
      - {type: cloudify.relationships.connected_to, target: collector}

  # and the site's address goes to Google.
  from_worker:
    type: cloudify.gcp.nodes.SecurityGroup
    properties:
      gcp_config: {get_input: google}
      rules:
        - ip_protocol: tcp
          port: 8080
          cidr_ip: {concat: [{get_attribute: [worker, ip]}, /32]}
          # An instance has its own name as a tag.
          target_tags: [{get_attribute: [collector, gcp_name]}]
    relationships:
      - {type: cloudify.relationships.depends_on, target: worker}

outputs:
  collector:
    value: {get_attribute: [collector, public_ip_address]}
  worker:
    value: {get_attribute: [worker, ip]}
