tosca_definitions_version: tosca_2_0

data_types:
  Size:
    derived_from: scalar
    units: {B: 1}
    prefixes: {"": 1, k: 1000, M: 1000000, G: 1000000000}
    validation: {$greater_than: [$value, 0 B]}

capability_types:
  Space:
    properties:
      size: {type: Size}

relationship_types:
  StoredOn:
    valid_capability_types: [Space]

interface_types:
  Standard:
    operations: {create: {}, delete: {}}
  Maintenance:
    operations:
      copy:
        inputs:
          suffix: {type: string}

node_types:
  Disk:
    properties:
      path: {type: string}
    capabilities:
      space: Space
    interfaces:
      Standard:
        type: Standard
        inputs:
          path: {type: string, value: {$get_property: [SELF, path]}}
        operations:
          create: scripts/make_disk.sh
          delete: scripts/remove_disk.sh

  Shard:
    properties:
      name: {type: string}
    attributes:
      state: {type: string}
      file: {type: string}
    requirements:
      - storage: {capability: Space, relationship: StoredOn, count_range: [1, 1]}
    interfaces:
      Standard:
        type: Standard
        operations:
          create:
            implementation: scripts/make_shard.py
            inputs:
              name: {type: string, value: {$get_property: [SELF, name]}}
              disk: {type: string, value: {$get_property: [SELF, RELATIONSHIP, storage, TARGET, path]}}
            outputs:
              file: [SELF, file]
          delete:
            implementation: scripts/remove_shard.sh
            inputs: &file
              file: {type: string, value: {$get_attribute: [SELF, file]}}
      Maintenance:
        type: Maintenance
        operations:
          copy:
            implementation: scripts/copy_shard.sh
            inputs: *file
