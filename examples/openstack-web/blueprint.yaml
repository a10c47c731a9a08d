tosca_definitions_version: cloudify_dsl_1_5

description: Web servers on a network of their own, each with a public address.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-openstack-plugin

inputs:
  image:
    type: string
    description: The name or id of an image with cloud-init and Python 3, such as Debian's.
  flavor:
    type: string
    default: m1.small
  external_network:
    type: string
    description: The network that floating IPs come from.
    default: public
  ssh_from:
    type: string
    description: The addresses that may log in.
    default: 0.0.0.0/0

# No node has an openstack_config, so the OS_* variables or clouds.yaml say where they go.
node_templates:
  router:
    type: cloudify.openstack.nodes.Router
    properties:
      external_network: { get_input: external_network }

  network:
    type: cloudify.openstack.nodes.Network

  subnet:
    type: cloudify.openstack.nodes.Subnet
    properties:
      subnet: { ip_version: 4, cidr: 10.10.0.0/24 }
    relationships:
      - { type: cloudify.relationships.contained_in, target: network }
      - { type: cloudify.openstack.subnet_connected_to_router, target: router }

  firewall:
    type: cloudify.openstack.nodes.SecurityGroup
    properties:
      description: HTTP for all, and SSH
      rules:
        - { port: 80 }
        - { port: 22, remote_ip_prefix: { get_input: ssh_from } }

  key:
    type: cloudify.openstack.nodes.KeyPair
    properties:
      private_key_path: web.pem # A relative path is among the deployment's own files.

  address:
    type: cloudify.openstack.nodes.FloatingIP
    properties:
      floatingip: { floating_network_name: { get_input: external_network } }

  port:
    type: cloudify.openstack.nodes.Port
    relationships:
      - { type: cloudify.openstack.port_connected_to_subnet, target: subnet }
      - { type: cloudify.openstack.port_connected_to_security_group, target: firewall }
      - { type: cloudify.openstack.port_connected_to_floating_ip, target: address }

  server:
    type: cloudify.openstack.nodes.Server
    properties:
      image: { get_input: image }
      flavor: { get_input: flavor }
      agent_config: { install_method: none }
      server:
        userdata: |
          #!/bin/sh
          mkdir -p /srv/www
          echo "Hello from $(hostname)" >/srv/www/index.html
          systemd-run --unit web python3 -m http.server --directory /srv/www 80
    relationships:
      - { type: cloudify.openstack.server_connected_to_port, target: port }
      - { type: cloudify.openstack.server_connected_to_keypair, target: key }

groups:
  web:
    members: [server, port, address]

policies:
  web_scaling:
    type: cloudify.policies.scaling
    properties: { default_instances: 1 }
    targets: [web]

outputs:
  addresses:
    description: Each serves a page on port 80, once its server has booted.
    value: { get_attributes_list: [address, floating_ip_address] }
  private_key:
    description: The file to give to ssh -i.
    value: { get_attribute: [key, private_key_path] }
