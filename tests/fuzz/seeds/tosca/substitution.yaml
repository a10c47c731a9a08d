tosca_definitions_version: tosca_simple_yaml_1_3
imports: [a.yaml]
topology_template:
  node_templates:
    vm: {type: Compute}
    store:
      type: Store
      directives: [substitute]
      properties: {kind: small}
      requirements: [host: vm]
    data: {type: Database, properties: {name: d}, requirements: [host: store]}
#next
#next
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Store:
    derived_from: DBMS
    properties: {kind: {type: string}}
    attributes: {url: {type: string}}
#next
tosca_definitions_version: tosca_simple_yaml_1_3
imports: [a.yaml]
topology_template:
  inputs:
    kind: {type: string}
    port: {type: integer, default: 5432}
  substitution_mappings:
    node_type: Store
    substitution_filter: {properties: [kind: small]}
    properties: {kind: [kind]}
    attributes: {url: [url]}
    capabilities: {host: [engine, host]}
    requirements: {host: [engine, host]}
  node_templates:
    engine: {type: DBMS, properties: {port: {get_input: port}, root_password: {get_input: kind}}}
  outputs:
    url: {value: {get_attribute: [engine, port]}}
#next
CSAR-Version: 1.1
Entry-Definitions: service.yaml
Other-Definitions: b.yaml
