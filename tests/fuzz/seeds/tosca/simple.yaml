tosca_definitions_version: tosca_simple_yaml_1_3
metadata: {template_name: shop, template_version: 1.0}
repositories: {files: {url: 'https://files.example/'}}
imports: [{file: a.yaml, namespace_prefix: lib}]
data_types:
  Login:
    properties:
      user: {type: string, constraints: [min_length: 2, pattern: '[a-z]+']}
      ports: {type: list, entry_schema: PortDef, default: [80]}
      since: {type: timestamp, required: false}
policy_types:
  Spread: {derived_from: Placement, targets: [Compute, tosca.groups.Root]}
topology_template:
  inputs:
    cpus: {type: integer, default: 2, constraints: [in_range: [1, 8]]}
    login: {type: Login, default: {user: ann}}
  relationship_templates:
    mount: {type: AttachesTo, properties: {location: /data}}
  node_templates:
    disk: {type: BlockStorage, properties: {size: 10 GB}}
    vm:
      type: Compute
      attributes: {public_address: localhost}
      capabilities:
        host: {properties: {num_cpus: {get_input: cpus}, mem_size: 2 GiB}}
        os: {properties: {version: 1.10}}
        scalable: {properties: {max_instances: 3, default_instances: 2}}
      requirements: [local_storage: {node: disk, relationship: mount}]
    spare: {copy: vm, requirements: []}
    app:
      type: lib:App
      properties: {name: {concat: [a, {get_input: [login, user]}]}}
      artifacts:
        code: {type: File, file: app.zip, repository: files}
      requirements:
        - host:
            node_filter:
              capabilities: [host: {properties: [mem_size: {greater_than: 1 GB}]}]
      interfaces:
        Standard:
          inputs: {address: {get_attribute: [HOST, public_address]}}
          operations:
            start:
              implementation: {primary: run.sh, dependencies: [code], timeout: 5}
              outputs: {url: [SELF, url]}
  groups:
    all: {type: Root, members: [vm, app]}
  policies: [spread: {type: Spread, targets: [vm, all]}]
  outputs:
    url: {value: {token: [{get_attribute: [app, url]}, ':', 0]}}
  workflows:
    restart:
      preconditions: [{target: app, condition: [assert: [state: [equal: started]]]}]
      steps:
        stop: {target: app, activities: [call_operation: Standard.stop], on_success: [go]}
        go: {target: all, activities: [set_state: started, delegate: deploy]}
#next
cpus: 4
#next
tosca_definitions_version: tosca_simple_yaml_1_0
node_types:
  App:
    derived_from: tosca.nodes.SoftwareComponent
    properties: {name: {type: string}}
    attributes: {url: {type: string}}
    interfaces:
      Standard:
        create: {implementation: 'shop.tasks:create', inputs: {tries: 3}}
