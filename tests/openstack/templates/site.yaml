# Every node type and relationship type of aiorchestra's library.

tosca_definitions_version: tosca_simple_yaml_1_3

imports:
  - plugin:aiorchestra

topology_template:
  inputs:
    auth_url: {type: string}
    username: {type: string}
    password: {type: string}
    project_name: {type: string}
    image: {type: string}
    flavor: {type: string}
    external_network: {type: string}

  node_templates:
    login:
      type: tosca.nodes.openstack.authorization
      properties:
        auth_url: {get_input: auth_url}
        username: {get_input: username}
        password: {get_input: password}
        project_name: {get_input: project_name}

    key:
      type: tosca.nodes.openstack.ssh_keypair
      properties: {name: site-key}
      requirements: [auth: login]

    outside:
      type: tosca.nodes.openstack.network
      properties: {is_external: true, network_id: {get_input: external_network}}
      requirements: [auth: login]

    router:
      type: tosca.nodes.openstack.network.router
      properties: {router_name: site-router}
      requirements: [auth: login, link: outside]

    network:
      type: tosca.nodes.openstack.network
      properties: {network_name: site-network}
      requirements: [auth: login]

    subnet:
      type: tosca.nodes.openstack.network.subnet
      properties:
        network_name: site-subnet
        cidr: 10.30.0.0/24
        gateway_ip: 10.30.0.254
        start_ip: 10.30.0.10
        end_ip: 10.30.0.99
        dns_nameservers: [10.30.0.2]
        dhcp_enabled: false
      requirements: [auth: login, link: network, router_link: router]

    ssh_in:
      type: tosca.nodes.openstack.network.port.security_group.rule
      properties: &rule
        direction: ingress
        ethertype: IPv4
        protocol: tcp
        port_range_min: 22
        port_range_max: 22
        remote_ip_prefix: 10.30.0.0/16

    dns_out:
      type: tosca.nodes.openstack.network.port.security_group.rule
      properties:
        <<: *rule
        direction: egress
        protocol: udp
        port_range_min: 53
        port_range_max: 53

    group:
      type: tosca.nodes.openstack.network.port.security_group
      properties: {security_group_name: site-group}
      requirements: [auth: login, ingress: ssh_in, egress: dns_out]

    front:
      type: tosca.nodes.openstack.network.port
      properties: {ip_address: 10.30.0.200}
      requirements: [auth: login, link: subnet, security_groups: group]

    # It has no login of its own, and so uses its subnet's.
    back:
      type: tosca.nodes.openstack.network.port
      properties: {order: 1}
      requirements: [link: subnet]

    late:
      type: tosca.nodes.openstack.network.port
      requirements: [auth: login, link: subnet, binding: server]

    address:
      type: tosca.nodes.openstack.network.floating_ip
      requirements: [auth: login, link: outside, binding: front]

    greeting:
      type: tosca.nodes.openstack.compute.file
      properties: {source: greeting.txt, destination: /etc/motd}

    server:
      type: tosca.nodes.openstack.compute
      properties: {compute_name: site-server}
      capabilities:
        host: &host
          properties: {flavor: {get_input: flavor}}
      artifacts:
        image_ref: &image
          type: tosca.artifacts.openstack.image
          properties: {id: {get_input: image}}
        userdata:
          type: tosca.artifacts.openstack.compute.userdata
          properties: {script: cloud-config.txt}
        issue:
          type: tosca.artifacts.openstack.compute.injection_file
          properties: {source: greeting.txt, destination: /etc/issue}
      requirements:
        - auth: login
        - ssh: key
        - injection: greeting
        - binding: back
        - binding: front
        - dependency:
            node: address
            relationship: tosca.relationships.openstack.network.floating_ip.provider

    # With no port, Nova puts it on the project's only network.
    worker:
      type: tosca.nodes.openstack.compute
      capabilities:
        host: *host
        scalable:
          properties: {max_instances: 3}
      artifacts: {image_ref: *image}
      requirements: [auth: login, dependency: subnet]

    balancer:
      type: tosca.nodes.openstack.network.load_balancer
      properties: {algorithm: least_connections, protocol: http, protocol_port: 8080}
      capabilities:
        client:
          properties: {network_id: {get_attribute: [subnet, network_id]}}
      requirements:
        - auth: login
        - application: worker
        - application:
            node: server
            capability:
              type: tosca.capabilities.openstack.network.load_balancer.member.endpoint
              properties: {weight: 3, ip_address: {get_attribute: [back, ip_address]}}
