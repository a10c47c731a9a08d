# 25 resources, with every kind and relationship that needs no administrator.
tosca_definitions_version: cloudify_dsl_1_5
imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-openstack-plugin

inputs:
  config: {}
  external_network: {type: string}
  image: {type: string}
  flavor: {type: string}
  key_file: {type: string}

dsl_definitions:
  - &config {openstack_config: {get_input: config}}
  - &server
    <<: *config
    flavor: {get_input: flavor}
    agent_config: {install_method: none}
  - &uses {type: cloudify.relationships.depends_on}
  - &routed {type: cloudify.openstack.subnet_connected_to_router, target: router}

node_templates:
  public:
    type: cloudify.openstack.nodes.Network
    properties: {<<: *config, use_external_resource: true, resource_id: {get_input: external_network}}

  router:
    type: cloudify.openstack.nodes.Router
    properties: *config
    relationships: [{<<: *uses, target: public}]
  routes:
    type: cloudify.openstack.nodes.Routes
    properties:
      <<: *config
      routes: [{destination: 10.99.0.0/24, nexthop: 10.1.0.99}]
    relationships:
      - {type: cloudify.openstack.route_connected_to_router, target: router}
      - {<<: *uses, target: front_subnet}

  front:
    type: cloudify.openstack.nodes.Network
    properties: {<<: *config, resource_id: 'front & "ü" (1)', network: {description: Mine}}
  front_subnet:
    type: cloudify.openstack.nodes.Subnet
    properties: {<<: *config, subnet: {ip_version: 4, cidr: 10.1.0.0/24}}
    relationships: [{<<: *uses, target: front}, *routed]
  back:
    type: cloudify.openstack.nodes.Network
    properties: *config
  back_subnet:
    type: cloudify.openstack.nodes.Subnet
    properties: {<<: *config, subnet: {ip_version: 4, cidr: 10.0.0.0/24}}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {inputs: {args: {cidr: 10.2.0.0/24}}}
    relationships: [{<<: *uses, target: back}, *routed]
  back_subnet6:
    type: cloudify.openstack.nodes.Subnet
    properties: {<<: *config, subnet: {ip_version: 6, cidr: 'fd00:2::/64'}}
    relationships: [{<<: *uses, target: back}]
  sharing:
    type: cloudify.openstack.nodes.RBACPolicy
    properties:
      <<: *config
      rbac_policy: {action: access_as_shared, target_tenant: a-friendly-project}
    relationships: [{type: cloudify.openstack.rbac_policy_applied_to, target: back}]

  web_group:
    type: cloudify.openstack.nodes.SecurityGroup
    properties:
      <<: *config
      description: The web
      disable_default_egress_rules: true
      rules:
        - {port: 443}
        - {protocol: icmp}
        - {ethertype: IPv6, port_range_min: 80, port_range_max: 81}
        - {direction: egress, protocol: udp, port: 53, remote_ip_prefix: 10.0.0.0/8}
  db_group:
    type: cloudify.openstack.nodes.SecurityGroup
    properties:
      <<: *config
      rules:
        - {port: 5432, remote_group_node: web_group}
        - {port: 22, remote_group_name: {get_attribute: [web_group, external_name]}}
    relationships: [{<<: *uses, target: web_group}]
  old_group:
    type: cloudify.openstack.nova_net.nodes.SecurityGroup
    properties:
      <<: *config
      description: From before Neutron
      rules: [{ip_protocol: udp, from_port: 7, to_port: 9, cidr: 192.0.2.0/24}]

  web_ip:
    type: cloudify.openstack.nodes.FloatingIP
    properties: *config
    relationships: [{<<: *uses, target: public}]
  db_ip:
    type: cloudify.openstack.nodes.FloatingIP
    properties: {<<: *config, floatingip: {floating_network_name: {get_input: external_network}}}
  old_ip:
    type: cloudify.openstack.nova_net.nodes.FloatingIP
    properties: {<<: *config, floatingip: {pool: {get_input: external_network}}}

  web_port:
    type: cloudify.openstack.nodes.Port
    properties: {<<: *config, fixed_ip: 10.1.0.10}
    relationships:
      - {<<: *uses, target: front}
      - {type: cloudify.openstack.port_connected_to_subnet, target: front_subnet}
      - {type: cloudify.openstack.port_connected_to_security_group, target: web_group}
      - {type: cloudify.openstack.port_connected_to_floating_ip, target: web_ip}
  inner_port:
    type: cloudify.openstack.nodes.Port
    properties: {<<: *config, fixed_ip: 10.2.0.10}
    relationships:
      - {<<: *uses, target: back}
      - {<<: *uses, target: back_subnet6}
      - {<<: *uses, target: back_subnet}
  spare_port:
    type: cloudify.openstack.nodes.Port
    properties: *config
    relationships: [{<<: *uses, target: front}, {<<: *uses, target: front_subnet}]

  key:
    type: cloudify.openstack.nodes.KeyPair
    properties: {<<: *config, private_key_path: {get_input: key_file}}
  spread:
    type: cloudify.openstack.nodes.ServerGroup
    properties: {<<: *config, policy: soft-anti-affinity}
  image:
    type: cloudify.openstack.nodes.Image
    properties:
      <<: *config
      image: {container_format: bare, disk_format: raw, data: disk.img, protected: true, os_distro: x}

  data:
    type: cloudify.openstack.nodes.Volume
    properties: {<<: *config, volume: {size: 1, metadata: {use: data}}}
    relationships: [{type: cloudify.openstack.volume_attached_to_server, target: web}]
  system:
    type: cloudify.openstack.nodes.Volume
    properties: {<<: *config, volume: {size: 1}}
    relationships: [{<<: *uses, target: image}]
  scratch:
    type: cloudify.openstack.nodes.Volume
    properties: {<<: *config, volume: {size: 1}}

  web:
    type: cloudify.openstack.nodes.Server
    properties:
      <<: *server
      image: {get_input: image}
      server: {meta: {role: web}, userdata: "#!/bin/sh\necho grüß dich\n", admin_pass: s3cret-root}
    relationships:
      - {type: cloudify.openstack.server_connected_to_port, target: web_port}
      - {type: cloudify.openstack.server_connected_to_port, target: inner_port}
      - {type: cloudify.openstack.server_connected_to_keypair, target: key}
      - {type: cloudify.openstack.server_connected_to_server_group, target: spread}
  db:
    type: cloudify.openstack.nodes.Server
    properties:
      <<: *server
      management_network_name: {get_attribute: [back, external_name]}
      server: {security_groups: [default]}
    relationships:
      - {<<: *uses, target: system}
      - {<<: *uses, target: back_subnet}
      - {<<: *uses, target: back_subnet6}
      - {type: cloudify.openstack.server_connected_to_floating_ip, target: db_ip}
      - {type: cloudify.openstack.server_connected_to_security_group, target: db_group}
