tosca_definitions_version: cloudify_dsl_1_5
data_types:
  address:
    properties: {host: {type: string, default: h}, port: {type: integer, required: false}}
inputs:
  where: {type: address}
  name: {type: string, constraints: [{pattern: '[a-z]+'}, {min_length: 1}]}
  ports: {type: list, item_type: integer, default: [80], constraints: [{in_range: [1, 65535]}]}
node_types:
  app:
    properties: {at: {type: address}, text: {default: ''}}
node_templates:
  web:
    type: app
    properties:
      at: {port: {get_input: [ports, -1]}}
      text: {concat: [{string_upper: {get_input: name}}, {get_property: [SELF, at, port]}]}
outputs:
  parts: {value: {string_split: [{string_replace: [a-b, '-', /]}, /, 0]}}
  both: {value: {merge: [{get_input: where}, {id: {get_attribute: [web, id]}}]}}
capabilities:
  key: {value: [{get_secret: key}, {get_sys: [tenant, name]}, {get_label: [env, 0]}]}
labels: {env: {values: [{get_input: name}]}}
#next
name: shop
where: {port: 1}
