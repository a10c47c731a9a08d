tosca_definitions_version: cloudify_dsl_1_3
description: Two web servers and a database on a private network, as a typical blueprint to time.

imports:
  - http://www.getcloudify.org/spec/cloudify/4.5/types.yaml
  - plugin:cloudify-openstack-plugin

inputs:
  auth_url: {type: string}
  project: {type: string}
  image: {type: string, default: debian-12}
  flavor: {type: string, default: m1.small}
  external_network: {type: string, default: public}
  port: {type: integer, default: 8080}

dsl_definitions:
  cloud: &cloud
    auth_url: {get_input: auth_url}
    project_name: {get_input: project}
    username: {get_secret: openstack_username}
    password: {get_secret: openstack_password}
  server: &server
    openstack_config: *cloud
    image: {get_input: image}
    flavor: {get_input: flavor}
    agent_config: {install_method: none, user: debian}

node_templates:
  network:
    type: cloudify.openstack.nodes.Network
    properties: {openstack_config: *cloud}
  router:
    type: cloudify.openstack.nodes.Router
    properties: {openstack_config: *cloud, external_network: {get_input: external_network}}
  subnet:
    type: cloudify.openstack.nodes.Subnet
    properties:
      openstack_config: *cloud
      subnet: {ip_version: 4, cidr: 192.0.2.0/24}
    relationships:
      - {type: cloudify.relationships.contained_in, target: network}
      - {type: cloudify.openstack.subnet_connected_to_router, target: router}
  firewall:
    type: cloudify.openstack.nodes.SecurityGroup
    properties:
      openstack_config: *cloud
      rules:
        - {remote_ip_prefix: 0.0.0.0/0, port: 22}
        - {remote_ip_prefix: 0.0.0.0/0, port: {get_input: port}}
  key:
    type: cloudify.openstack.nodes.KeyPair
    properties: {openstack_config: *cloud, private_key_path: shop.pem}

  database_port:
    type: cloudify.openstack.nodes.Port
    properties: {openstack_config: *cloud}
    relationships:
      - {type: cloudify.relationships.contained_in, target: network}
      - {type: cloudify.openstack.port_connected_to_subnet, target: subnet}
      - {type: cloudify.openstack.port_connected_to_security_group, target: firewall}
  database_host:
    type: cloudify.openstack.nodes.Server
    properties: *server
    relationships:
      - {type: cloudify.openstack.server_connected_to_keypair, target: key}
      - {type: cloudify.openstack.server_connected_to_port, target: database_port}
  disk:
    type: cloudify.openstack.nodes.Volume
    properties: {openstack_config: *cloud, volume: {size: 20}}
    relationships:
      - {type: cloudify.openstack.volume_attached_to_server, target: database_host}
  database:
    type: cloudify.nodes.DBMS
    interfaces:
      cloudify.interfaces.lifecycle:
        start: |
          #!/bin/sh
          sudo systemctl start postgresql
    relationships:
      - {type: cloudify.relationships.contained_in, target: database_host}
      - {type: cloudify.relationships.depends_on, target: disk}

  address:
    type: cloudify.openstack.nodes.FloatingIP
    properties:
      openstack_config: *cloud
      floatingip: {floating_network_name: {get_input: external_network}}
  web_host:
    type: cloudify.openstack.nodes.Server
    properties: *server
    relationships:
      - {type: cloudify.relationships.connected_to, target: network}
      - {type: cloudify.openstack.server_connected_to_keypair, target: key}
      - {type: cloudify.openstack.server_connected_to_security_group, target: firewall}
      - {type: cloudify.openstack.server_connected_to_floating_ip, target: address}
  web:
    type: cloudify.nodes.WebServer
    properties: {port: {get_input: port}}
    interfaces:
      cloudify.interfaces.lifecycle:
        start:
          implementation: |
            #!/bin/sh
            shop --port "$port" --database "$database" &
          inputs:
            port: {get_property: [SELF, port]}
            database: {get_attribute: [database_host, ip]}
    relationships:
      - {type: cloudify.relationships.contained_in, target: web_host}
      - {type: cloudify.relationships.connected_to, target: database}

groups:
  front: {members: [web_host, address]}
policies:
  two_fronts:
    type: cloudify.policies.scaling
    targets: [front]
    properties: {default_instances: 2}

outputs:
  addresses:
    value: {get_attributes_list: [address, floating_ip_address]}
