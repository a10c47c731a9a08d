tosca_definitions_version: cloudify_dsl_1_5

description: Web servers in a network of their own, behind Google's HTTPS load balancer.

imports:
  - cloudify/types/types.yaml
  - plugin:cloudify-gcp-plugin

inputs:
  auth:
    description: A service account's JSON key, or the path of its file.
  zone:
    type: string
    default: europe-west1-b
  certificate:
    description: The site's certificate, as PEM.
    type: string
  private_key:
    description: Its key, as PEM.
    type: string

dsl_definitions:
  - &project
    auth: {get_input: auth}
    zone: {get_input: zone}
  - &in_network
    <<: *project
    network: {get_attribute: [network, gcp_name]}

node_templates:
  network:
    type: cloudify.gcp.nodes.Network
    properties: {gcp_config: *project}

  from_balancer:
    type: cloudify.gcp.nodes.SecurityGroup
    properties:
      gcp_config: *in_network
      rules:
        # Where Google's proxies and health checks come from.
        - {ip_protocol: tcp, port: 80, cidr_ip: [130.211.0.0/22, 35.191.0.0/16], target_tags: [web]}
    relationships:
      - {type: cloudify.relationships.depends_on, target: network}

  group:
    type: cloudify.gcp.nodes.InstanceGroup
    properties:
      gcp_config: *project
      named_ports: [{name: http, port: 80}]
    relationships:
      - {type: cloudify.relationships.depends_on, target: network}

  web:
    type: cloudify.gcp.nodes.Instance
    capabilities: {scalable: {properties: {default_instances: 2}}}
    properties:
      gcp_config: *in_network
      instance_type: e2-micro
      image_id: projects/debian-cloud/global/images/family/debian-12
      agent_config: {install_method: none}
    interfaces:
      cloudify.interfaces.lifecycle:
        start:
          inputs:
            startup_script: {type: file, script: serve.sh}
    relationships:
      - {type: cloudify.gcp.relationships.instance_connected_to_security_group, target: from_balancer}
      - {type: cloudify.gcp.relationships.instance_connected_to_instance_group, target: group}

  # The balancer, from the servers outwards.

  health:
    type: cloudify.gcp.nodes.HealthCheck
    properties:
      gcp_config: *project
      additional_settings: {request_path: /, check_interval_sec: 10}

  service:
    type: cloudify.gcp.nodes.BackendService
    properties:
      gcp_config: *project
      health_check: {get_attribute: [health, self_url]}
      additional_settings: {port_name: http}
    relationships:
      - {type: cloudify.relationships.depends_on, target: health}
      - {type: cloudify.gcp.relationships.uses_as_backend, target: group}

  routes:
    type: cloudify.gcp.nodes.UrlMap
    properties:
      gcp_config: *project
      default_service: {get_attribute: [service, self_url]}
    relationships:
      - {type: cloudify.relationships.depends_on, target: service}

  certificate:
    type: cloudify.gcp.nodes.SslCertificate
    properties:
      gcp_config: *project
      certificate: {type: text, data: {get_input: certificate}}
      private_key: {type: text, data: {get_input: private_key}}

  proxy:
    type: cloudify.gcp.nodes.TargetProxy
    properties:
      gcp_config: *project
      target_proxy_type: https
      url_map: {get_attribute: [routes, self_url]}
      ssl_certificate: {get_attribute: [certificate, self_url]}
    relationships:
      - {type: cloudify.relationships.depends_on, target: routes}
      - {type: cloudify.relationships.depends_on, target: certificate}

  address:
    type: cloudify.gcp.nodes.StaticIP
    properties: {gcp_config: *project}

  entrance:
    type: cloudify.gcp.nodes.GlobalForwardingRule
    properties:
      gcp_config: *project
      ip_address: {get_attribute: [address, gcp_ip]}
      port_range: '443'
      target_proxy: {get_attribute: [proxy, self_url]}
    relationships:
      - {type: cloudify.relationships.depends_on, target: address}
      - {type: cloudify.relationships.depends_on, target: proxy}

outputs:
  url:
    value: {concat: ['https://', {get_attribute: [address, gcp_ip]}, /]}
