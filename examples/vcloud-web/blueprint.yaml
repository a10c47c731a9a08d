tosca_definitions_version: cloudify_dsl_1_5
description: A web server on a network of its own, with a data disk and a public address.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-vcloud-plugin

inputs:
  vcloud_config:
    type: dict
    default: {}
    description: Settings to lay over those in ~/vcloud_config.yaml.
  edge_gateway: { type: string }
  catalog: { type: string }
  template: { type: string, description: A Linux with VMware's tools and Python 3. }
  user: { type: string, default: ubuntu }

dsl_definitions:
  - &config { get_input: vcloud_config }
  - &gateway { get_input: edge_gateway }

node_templates:
  network:
    type: cloudify.vcloud.nodes.Network
    properties:
      vcloud_config: *config
      network:
        name: tutti-web
        edge_gateway: *gateway
        gateway_ip: 10.20.0.1
        netmask: 255.255.255.0
        static_range: 10.20.0.10-10.20.0.99

  key:
    type: cloudify.vcloud.nodes.KeyPair
    properties:
      auto_generate: true
      private_key: { create_file: true }
      public_key: { user: { get_input: user } }

  address:
    type: cloudify.vcloud.nodes.FloatingIP
    properties:
      vcloud_config: *config
      floatingip: { edge_gateway: *gateway }

  firewall:
    type: cloudify.vcloud.nodes.SecurityGroup
    properties:
      vcloud_config: *config
      security_group: { edge_gateway: *gateway }
      rules:
        - { description: web, protocol: tcp, destination: internal, destination_port: 8080 }
        - { description: updates, source: host }

  server:
    type: cloudify.vcloud.nodes.Server
    properties:
      vcloud_config: *config
      server:
        catalog: { get_input: catalog }
        template: { get_input: template }
        hardware: { cpu: 2, memory: 2048 }
        guest_customization:
          computer_name: web
          post_script: |
            mkdir -p /srv/www && echo 'Hello from Tutti' >/srv/www/index.html
            systemd-run python3 -m http.server 8080 --directory /srv/www
    relationships:
      - { type: cloudify.vcloud.server_connected_to_network, target: network }
      - { type: cloudify.vcloud.server_connected_to_keypair, target: key }
      - { type: cloudify.vcloud.server_connected_to_floating_ip, target: address }
      - { type: cloudify.vcloud.server_connected_to_security_group, target: firewall }

  data:
    type: cloudify.vcloud.nodes.Volume
    properties:
      vcloud_config: *config
      volume: { name: tutti-web-data, size: 1024 }
    relationships:
      - { type: cloudify.vcloud.volume_attached_to_server, target: server }

outputs:
  url:
    value: { concat: ["http://", { get_attribute: [address, public_ip] }, ":8080/"] }
  key_file:
    value: { get_attribute: [key, private_key, path] }
