plugins:
  ipam:
    executor: central_deployment_agent
    install: false

node_types:
  ipam.nodes.Pool:
    derived_from: cloudify.nodes.Root
    properties:
      first:
        type: string
        description: The lowest IPv4 address to hand out.
      last:
        type: string
        description: The highest.

  # Each instance holds one address of its pool, in the runtime property `address`.
  ipam.nodes.Address:
    derived_from: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        create: ipam.ipam.address.lease
        delete: ipam.ipam.address.release

relationships:
  ipam.relationships.leased_from:
    derived_from: cloudify.relationships.connected_to
