tosca_definitions_version: tosca_simple_yaml_1_3

description: A page that Ansible writes, web servers that Bash starts, and a list of those that are up.

imports:
  - types.yaml

topology_template:
  inputs:
    folder:
      type: string
      default: /tmp/tosca-site
      description: Where the site's files go.
    greeting:
      type: string
      default: Hello
      constraints: [{min_length: 1}]
    servers:
      type: integer
      default: 2
      constraints: [{in_range: [1, 5]}]

  node_templates:
    machine:
      type: Compute
      attributes:
        private_address: localhost

    page:
      type: site.Page
      properties:
        folder: {get_input: folder}
        greeting: {get_input: greeting}
      requirements:
        - host: machine

    web:
      type: site.Server
      capabilities:
        scalable:
          properties: {min_instances: 1, max_instances: 5, default_instances: {get_input: servers}}
      requirements:
        - host: machine
        - page: page

    directory:
      type: site.Directory
      properties:
        file: {concat: [{get_input: folder}, /servers.txt]}
      requirements:
        - host: machine
        - server: web

  outputs:
    url:
      description: The first web server.
      value: {get_attribute: [web, url]}
    directory:
      description: The file that lists them all.
      value: {get_property: [directory, file]}
