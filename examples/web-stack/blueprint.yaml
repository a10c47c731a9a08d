tosca_definitions_version: cloudify_dsl_1_5

description: A data service, web servers and a proxy in front of them, as processes on loopback.

imports:
  - cloudify/types/types.yaml

inputs:
  greeting:
    description: What the page says.
    type: string
    default: Hello from Tutti
  port:
    description: Where the proxy listens. 0 takes any free port.
    type: integer
    default: 0
    constraints:
      - in_range: [0, 65535]

node_types:
  example.Service:
    derived_from: cloudify.nodes.SoftwareComponent
    properties:
      role:
        description: Which of the services in services.py this is.
        type: string
      port:
        type: integer
        default: 0
    interfaces:
      cloudify.interfaces.lifecycle:
        create: scripts/create.sh
        start:
          implementation: scripts/start.sh
          max_retries: 20
          retry_interval: 1
        stop: scripts/stop.sh
        delete: scripts/delete.sh
      cloudify.interfaces.validation:
        check_status: scripts/check_status.sh

  example.WebServer:
    derived_from: example.Service
    properties:
      role: { default: web }
      greeting: { type: string }
    interfaces:
      cloudify.interfaces.lifecycle:
        configure: scripts/configure.sh
        # Without this, a changed greeting would reinstall the server.
        update: scripts/configure.sh

relationships:
  example.sends_requests_to:
    derived_from: cloudify.relationships.connected_to
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish: scripts/establish.sh
        unlink: scripts/unlink.sh

node_templates:
  data:
    type: example.Service
    properties:
      role: data

  web:
    type: example.WebServer
    capabilities:
      scalable:
        properties:
          default_instances: 2
    properties:
      greeting: { get_input: greeting }
    relationships:
      - { type: example.sends_requests_to, target: data }

  proxy:
    type: example.Service
    properties:
      role: proxy
      port: { get_input: port }
    relationships:
      - { type: example.sends_requests_to, target: web }

outputs:
  url:
    description: The page, through the proxy.
    value: { get_attribute: [proxy, url] }
  web_servers:
    value: { get_attributes_list: [web, url] }
