tosca_definitions_version: tosca_2_0
imports: [{profile: org.example, namespace: p}]
data_types:
  Mass: {derived_from: scalar, units: {g: 1}, prefixes: {'': 1, k: 1000}}
functions:
  twice: {signatures: [{arguments: [integer], result: integer}]}
node_types:
  Box:
    properties:
      weight: {type: Mass, validation: {$less_than: [$value, 5 kg]}}
      low: {type: integer, value: 1}
      high: {type: integer, validation: {$greater_than: [$value, {$get_property: [SELF, low]}]}}
      tags: {type: map, entry_schema: string, default: {$$a: $$b}}
    requirements:
      - shelf: {capability: p:Room, relationship: p:On, count_range: [1, 2]}
service_template:
  inputs:
    boxes: {type: integer, default: 2}
  node_templates:
    shelf:
      type: p:Shelf
      count: 2
      capabilities: {room: {properties: {places: 2}}}
    box:
      type: Box
      count: {$get_input: boxes}
      properties: {weight: 2 kg, high: {$sum: [2, $node_index]}}
      requirements:
        - shelf:
            node_filter: {$greater_than: [{$get_property: [SELF, CAPABILITY, places]}, 1]}
            allocation: {places: 1}
        - shelf: {node: [shelf, 0], optional: true}
  outputs:
    places: {$get_attribute: [box, ALL, RELATIONSHIP, shelf, 0, TARGET, CAPABILITY, room, places]}
#next
#next
tosca_definitions_version: tosca_2_0
profile: org.example
capability_types:
  Room: {properties: {places: {type: integer}}}
relationship_types:
  On: {valid_capability_types: [Room]}
node_types:
  Shelf: {capabilities: {room: Room}}
