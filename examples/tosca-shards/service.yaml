tosca_definitions_version: tosca_2_0

description: Shards that are spread over disks by their size, and a catalog of where each one lies.

imports:
  - url: types.yaml

service_template:
  inputs:
    folder:
      type: string
      default: /tmp/tosca-shards
      validation: {$has_prefix: [$value, /]}
    names:
      type: list
      entry_schema:
        type: string
        validation: {$matches: [$value, "^[a-z]+$"]}
      default: [north, south, east]
    shard-size:
      type: Size
      default: 4 GB

  node_templates:
    disk:
      type: Disk
      count: 2
      properties:
        path: {$concat: [{$get_input: folder}, /disk, $node_index]}
      capabilities:
        space:
          properties: {size: 10 GB}

    shard:
      type: Shard
      count: {$length: [{$get_input: names}]}
      properties:
        name: {$get_input: [names, $node_index]}
      requirements:
        - storage:
            node: disk
            allocation: {size: {$get_input: shard-size}}

  workflows:
    backup:
      inputs:
        suffix: {type: string, default: bak}
      precondition: {$equal: [{$get_attribute: [shard, 0, state]}, started]}
      steps:
        copy:
          target: shard
          activities:
            - call_operation:
                operation: Maintenance.copy
                inputs: {suffix: {$get_input: suffix}}

  outputs:
    catalog:
      value: {$get_attribute: [shard, ALL, file]}
    free-on-first-disk:
      value: {$available_allocation: [disk, 0, CAPABILITY, space, size]}
