node_types:
  service: {}
  cache: {interface: {}}
