tosca_definitions_version: tosca_simple_yaml_1_3

node_types:
  site.Page:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      folder: {type: string}
      greeting: {type: string}
    attributes:
      root: {type: string}
    interfaces:
      Standard:
        inputs:
          folder: {type: string, value: {get_property: [SELF, folder]}}
        operations:
          create:
            implementation:
              primary: ../playbooks/write_page.yaml
              dependencies: [../playbooks/index.html.j2]
            inputs:
              greeting: {type: string, value: {get_property: [SELF, greeting]}}
            outputs:
              document_root: [SELF, root]
          delete: ../playbooks/remove_page.yaml

  site.Server:
    derived_from: tosca.nodes.SoftwareComponent
    attributes:
      url: {type: string}
      pid: {type: string}
    capabilities:
      scalable: tosca.capabilities.Scalable
    requirements:
      - page: {capability: tosca.capabilities.Node, node: site.Page, relationship: DependsOn}
    interfaces:
      Standard:
        inputs:
          ROOT: {type: string, value: {get_attribute: [SELF, page, root]}}
        operations:
          start:
            implementation: ../scripts/start.sh
            outputs:
              URL: [SELF, url]
              PID: [SELF, pid]
          stop:
            implementation: ../scripts/stop.sh
            inputs:
              PID: {type: string, value: {get_attribute: [SELF, pid]}}

  site.Directory:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      file: {type: string}
    requirements:
      - server: {capability: tosca.capabilities.Node, node: site.Server, relationship: site.Lists}

relationship_types:
  site.Lists:
    derived_from: tosca.relationships.DependsOn
    interfaces:
      Configure:
        inputs:
          FILE: {type: string, value: {get_property: [SOURCE, file]}}
          URL: {type: string, value: {get_attribute: [TARGET, url]}}
        operations:
          add_target: ../scripts/list.sh
          remove_target: ../scripts/unlist.sh
