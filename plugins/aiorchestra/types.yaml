# TOSCA types for OpenStack, with the names, properties and operations of aiorchestra's library, in
# the grammar of the Simple Profile 1.3. Import it as plugin:aiorchestra.
#
# A property that ends in _id names a resource that exists already: it is used, and never deleted.
# The attribute of the same name is the resource's id in either case.

tosca_definitions_version: tosca_simple_yaml_1_3

dsl_definitions:
  text: &text {type: string}
  optional_text: &optional_text {type: string, required: false}
  port_number: &port_number {type: integer, constraints: [in_range: [0, 65535]]}
  texts: &texts {type: list, entry_schema: string}
  # How often an operation looks whether OpenStack has finished, and the seconds between looks.
  short_wait: &short_wait
    task_retries: {type: integer, default: 10}
    task_retry_interval: {type: float, default: 10}
  long_wait: &long_wait
    task_retries: {type: integer, default: 30}
    task_retry_interval: {type: float, default: 10}
  nova_client: &nova_client
    use_connection_pool: {type: boolean, default: false, description: Has no effect.}
    compute_api_version: {type: string, default: '2', constraints: [valid_values: ['2']]}
  auth: &auth
    capability: tosca.capabilities.openstack.auth.attachable
    node: tosca.nodes.openstack.authorization
    relationship: tosca.relationships.openstack.inject_auth
    occurrences: [0, 1]

artifact_types:
  tosca.artifacts.openstack.image:
    description: The image that a server boots from. The artifact must be called image_ref.
    derived_from: tosca.artifacts.Deployment.Image
    properties:
      id: *optional_text
      image: {type: string, required: false, description: Another name for id.}
  tosca.artifacts.openstack.compute.injection_file:
    description: A file that is written into a server as it boots.
    derived_from: tosca.artifacts.File
    properties: {source: *text, destination: *text}
  tosca.artifacts.openstack.compute.userdata:
    description: A server's user data. The artifact must be called userdata.
    derived_from: tosca.artifacts.File
    properties: {script: *text}

capability_types:
  tosca.capabilities.openstack.auth.attachable:
    derived_from: tosca.capabilities.Node
  tosca.capabilities.openstack.compute.ssh.attachable:
    derived_from: tosca.capabilities.Node
  tosca.capabilities.openstack.network.port.bindable:
    derived_from: tosca.capabilities.network.Bindable
  tosca.capabilities.openstack.network.port.security_group.attachable:
    derived_from: tosca.capabilities.Node
  tosca.capabilities.openstack.network.port.security_group.rule.attachable:
    derived_from: tosca.capabilities.Node
  tosca.capabilities.openstack.flavor:
    derived_from: tosca.capabilities.Compute
    properties:
      flavor: {type: string, description: The flavor's id. It alone decides the server's size.}
  tosca.capabilities.openstack.network.load_balancer.endpoint:
    derived_from: tosca.capabilities.Endpoint.Public
    properties:
      network_id: {type: string, description: The id of the subnet that the balancer listens on.}
  tosca.capabilities.openstack.network.load_balancer.member.endpoint:
    derived_from: tosca.capabilities.Endpoint
    properties:
      weight: {type: integer, default: 1}
      ip_address: *optional_text

interface_types:
  tosca.interfaces.openstack.Link:
    derived_from: tosca.interfaces.relationship.Configure
    operations:
      link: {description: Hands the target's ids to the source before that is created.}
      unlink: {description: Takes them back once the source is deleted.}

relationship_types:
  tosca.relationships.openstack.Root:
    derived_from: tosca.relationships.Root
    interfaces:
      Configure: {type: tosca.interfaces.openstack.Link}
  tosca.relationships.openstack.inject_auth:
    description: Gives any node the login to use.
    derived_from: tosca.relationships.openstack.Root
    interfaces:
      Configure:
        operations:
          link: openstack_plugin.tasks.authorization:inject
          unlink: openstack_plugin.tasks.authorization:eject
  tosca.relationships.openstack.ssh_keypair_provider:
    description: From a server to its key pair.
    derived_from: tosca.relationships.openstack.Root
    interfaces:
      Configure:
        operations:
          link: openstack_plugin.tasks.ssh:link
          unlink: openstack_plugin.tasks.ssh:unlink
  tosca.relationships.openstack.compute.injected_with:
    description: From a server to a file that it boots with.
    derived_from: tosca.relationships.openstack.Root
    interfaces:
      Configure:
        operations:
          link: openstack_plugin.tasks.compute:inject_file
          unlink: openstack_plugin.tasks.compute:eject_file
  tosca.relationships.openstack.compute.port.bind:
    description: From a server to a port that it boots with.
    derived_from: tosca.relationships.openstack.Root
    interfaces:
      Configure:
        operations:
          link: openstack_plugin.tasks.port:add_port
          unlink: openstack_plugin.tasks.port:remove_port
  tosca.relationships.openstack.network.linked:
    description: From a subnet to its network, or from a port to its network or subnet.
    derived_from: tosca.relationships.network.LinksTo
    interfaces:
      Configure:
        type: tosca.interfaces.openstack.Link
        operations:
          link: openstack_plugin.tasks.net:link
          unlink: openstack_plugin.tasks.net:unlink
  tosca.relationships.openstack.network.port.bind:
    description: From a port to a running server that it is attached to.
    derived_from: tosca.relationships.network.BindsTo
    interfaces:
      Configure:
        type: tosca.interfaces.openstack.Link
        operations:
          link: openstack_plugin.tasks.port:bind_compute_to_port
          unlink: openstack_plugin.tasks.port:unbind_compute_from_port
  tosca.relationships.openstack.network.router.bind:
    description: From a router to its external network.
    derived_from: tosca.relationships.openstack.Root
    interfaces:
      Configure:
        operations:
          link: openstack_plugin.tasks.router:link_router_to_external_network
          unlink: openstack_plugin.tasks.router:unlink_router_from_external_network
  tosca.relationships.openstack.network.router.link:
    description: From a subnet to its router.
    derived_from: tosca.relationships.openstack.Root
    interfaces:
      Configure:
        operations:
          link: openstack_plugin.tasks.subnet:link_subnet_to_router
          unlink: openstack_plugin.tasks.subnet:unlink_subnet_to_router
  tosca.relationships.openstack.network.floating_ip:
    description: From a floating IP to the external network that it is taken from.
    derived_from: tosca.relationships.openstack.Root
    interfaces:
      Configure:
        operations:
          link: openstack_plugin.tasks.floating_ip:link_floatingip_to_network
          unlink: openstack_plugin.tasks.floating_ip:unlink_floatingip_from_network
  tosca.relationships.openstack.network.port.floating_ip:
    description: From a floating IP to the port that it leads to.
    derived_from: tosca.relationships.openstack.Root
    interfaces:
      Configure:
        operations:
          link: openstack_plugin.tasks.floating_ip:link_floatingip_to_port
          unlink: openstack_plugin.tasks.floating_ip:unlink_floatingip_from_port
  tosca.relationships.openstack.network.floating_ip.provider:
    description: Gives any node a floating IP as its attribute access_ip.
    derived_from: tosca.relationships.openstack.Root
    interfaces:
      Configure:
        operations:
          link: openstack_plugin.tasks.floating_ip:inject_floating_ip_attributes
          unlink: openstack_plugin.tasks.floating_ip:eject_floating_ip_attributes
  tosca.relationships.openstack.network.port.security_group.rule:
    description: From a security group to one of its rules.
    derived_from: tosca.relationships.openstack.Root
    interfaces:
      Configure:
        operations:
          link: openstack_plugin.tasks.security_group:connect_security_groups_rule
          unlink: openstack_plugin.tasks.security_group:disconnect_security_groups_rule
  tosca.relationships.openstack.network.port.security_group.attached:
    description: From a port to one of its security groups.
    derived_from: tosca.relationships.openstack.Root
    interfaces:
      Configure:
        operations:
          link: openstack_plugin.tasks.security_group:link_security_groups_to_port
          unlink: openstack_plugin.tasks.security_group:unlink_security_groups_from_port
  tosca.relationships.openstack.network.load_balancer.member:
    description: From a load balancer to a server behind it.
    derived_from: tosca.relationships.openstack.Root
    interfaces:
      Configure:
        operations:
          link: openstack_plugin.tasks.lbaas:add_member
          unlink: openstack_plugin.tasks.lbaas:remove_member
          # So that the pool follows when the servers are scaled in.
          remove_target: openstack_plugin.tasks.lbaas:remove_member

node_types:
  tosca.nodes.openstack.authorization:
    description: A login to Keystone.
    derived_from: tosca.nodes.Root
    properties:
      username: *text
      password: *text
      project_name: *text
      auth_url: *text
      region_name: *optional_text
      user_domain_name: *optional_text
      project_domain_name: *optional_text
    attributes:
      auth_properties: {type: map, description: The properties but for the password.}
      auth_token: *text
    capabilities:
      attachable: tosca.capabilities.openstack.auth.attachable
    interfaces:
      Standard:
        operations:
          create: openstack_plugin.tasks.authorization:authorize

  tosca.nodes.openstack.ssh_keypair:
    description: A key pair. Without a public key, a new pair is made.
    derived_from: tosca.nodes.Root
    properties:
      <<: *nova_client
      name: *text
      public_key: *optional_text
      use_existing: {type: boolean, default: false}
    attributes:
      id: *text
      name: *text
      public_key: *text
      private_key_content: *text
    capabilities:
      attachable: tosca.capabilities.openstack.compute.ssh.attachable
    requirements:
      - auth: *auth
    interfaces:
      Standard:
        operations:
          create: openstack_plugin.tasks.ssh:create
          delete: openstack_plugin.tasks.ssh:delete

  tosca.nodes.openstack.compute:
    description: A server. It needs the artifact image_ref, and a flavor in its capability host.
    derived_from: tosca.nodes.Compute
    properties:
      <<: *nova_client
      compute_name: *optional_text
      compute_id: *optional_text
      availability_zone: *optional_text
      config_drive: {type: boolean, default: true}
    attributes:
      compute_id: *text
      status: *text
      access_ip: *text
      server: {type: map}
    capabilities:
      host: tosca.capabilities.openstack.flavor
      member: tosca.capabilities.openstack.network.load_balancer.member.endpoint
    requirements:
      - auth: *auth
      - ssh:
          capability: tosca.capabilities.openstack.compute.ssh.attachable
          node: tosca.nodes.openstack.ssh_keypair
          relationship: tosca.relationships.openstack.ssh_keypair_provider
          occurrences: [0, 1]
      - binding:
          capability: tosca.capabilities.network.Bindable
          node: tosca.nodes.openstack.network.port
          relationship: tosca.relationships.openstack.compute.port.bind
          occurrences: [0, UNBOUNDED]
      - injection:
          capability: tosca.capabilities.Node
          node: tosca.nodes.openstack.compute.file
          relationship: tosca.relationships.openstack.compute.injected_with
          occurrences: [0, UNBOUNDED]
    interfaces:
      Standard:
        operations:
          create:
            implementation: openstack_plugin.tasks.compute:create
            inputs: *long_wait
          start:
            implementation: openstack_plugin.tasks.compute:start
            inputs: *long_wait
          stop:
            implementation: openstack_plugin.tasks.compute:stop
            inputs: *long_wait
          delete:
            implementation: openstack_plugin.tasks.compute:delete
            inputs: *long_wait

  tosca.nodes.openstack.compute.file:
    description: A file of the blueprint, for servers to boot with.
    derived_from: tosca.nodes.Root
    properties: {source: *text, destination: *text}
    interfaces:
      Standard:
        operations:
          create: openstack_plugin.tasks.compute:setup_injection

  tosca.nodes.openstack.network:
    derived_from: tosca.nodes.network.Network
    properties:
      is_external: {type: boolean, default: false}
    attributes:
      network_id: *text
      network_name: *text
      subnets: *texts
    requirements:
      - auth: *auth
    interfaces:
      Standard:
        operations:
          create: openstack_plugin.tasks.net:network_create
          start: openstack_plugin.tasks.net:network_start
          delete:
            implementation: openstack_plugin.tasks.net:network_delete
            inputs: *short_wait

  tosca.nodes.openstack.network.subnet:
    description: A subnet. Its network_id and network_name are its own; link_id is its network's id.
    derived_from: tosca.nodes.network.Network
    properties:
      dns_nameservers: {type: list, entry_schema: string, default: [8.8.8.8, 8.8.4.4]}
    attributes:
      link_id: *text
      network_id: *text
      network_name: *text
      router_id: *text
    requirements:
      - auth: *auth
      - link:
          capability: tosca.capabilities.network.Linkable
          node: tosca.nodes.openstack.network
          relationship: tosca.relationships.openstack.network.linked
          occurrences: [1, 1]
      - router_link:
          capability: tosca.capabilities.network.Linkable
          node: tosca.nodes.openstack.network.router
          relationship: tosca.relationships.openstack.network.router.link
          occurrences: [0, 1]
    interfaces:
      Standard:
        operations:
          create:
            implementation: openstack_plugin.tasks.subnet:subnet_create
            inputs: *short_wait
          delete:
            implementation: openstack_plugin.tasks.subnet:subnet_delete
            inputs: *short_wait

  tosca.nodes.openstack.network.port:
    description: A port. Its `order` is its place among those that a server boots with.
    derived_from: tosca.nodes.network.Port
    properties: {port_name: *optional_text, port_id: *optional_text}
    attributes:
      port_id: *text
      ip_address: *text
      mac_address: *text
      link_id: *text
      subnet_id: *text
    capabilities:
      bindable: tosca.capabilities.openstack.network.port.bindable
    requirements:
      - auth: *auth
      - link:
          capability: tosca.capabilities.network.Linkable
          node: tosca.nodes.network.Network
          relationship: tosca.relationships.openstack.network.linked
          occurrences: [0, 1]
      - binding:
          capability: tosca.capabilities.network.Bindable
          node: tosca.nodes.openstack.compute
          relationship: tosca.relationships.openstack.network.port.bind
          occurrences: [0, 1]
      - security_groups:
          capability: tosca.capabilities.openstack.network.port.security_group.attachable
          node: tosca.nodes.openstack.network.port.security_group
          relationship: tosca.relationships.openstack.network.port.security_group.attached
          occurrences: [0, UNBOUNDED]
    interfaces:
      Standard:
        operations:
          create: openstack_plugin.tasks.port:port_create
          start: openstack_plugin.tasks.port:port_start
          stop: openstack_plugin.tasks.port:port_stop
          delete:
            implementation: openstack_plugin.tasks.port:port_delete
            inputs: *short_wait

  tosca.nodes.openstack.network.router:
    derived_from: tosca.nodes.Root
    properties: {router_name: *optional_text, router_id: *optional_text}
    attributes:
      router_id: *text
    capabilities:
      link: tosca.capabilities.network.Linkable
    requirements:
      - auth: *auth
      - link:
          capability: tosca.capabilities.network.Linkable
          node: tosca.nodes.openstack.network
          relationship: tosca.relationships.openstack.network.router.bind
          occurrences: [0, 1]
    interfaces:
      Standard:
        operations:
          create: openstack_plugin.tasks.router:router_create
          start: openstack_plugin.tasks.router:router_start
          delete:
            implementation: openstack_plugin.tasks.router:router_delete
            inputs: *short_wait

  tosca.nodes.openstack.network.floating_ip:
    derived_from: tosca.nodes.Root
    properties: {floating_ip_id: *optional_text}
    attributes:
      floating_ip_id: *text
      floating_ip_address: *text
      fixed_ip_address: *text
      port_id: *text
      router_id: *text
    capabilities:
      binding: tosca.capabilities.network.Bindable
    requirements:
      - auth: *auth
      - link:
          capability: tosca.capabilities.network.Linkable
          node: tosca.nodes.openstack.network
          relationship: tosca.relationships.openstack.network.floating_ip
          occurrences: [0, 1]
      - binding:
          capability: tosca.capabilities.network.Bindable
          node: tosca.nodes.openstack.network.port
          relationship: tosca.relationships.openstack.network.port.floating_ip
          occurrences: [0, 1]
    interfaces:
      Standard:
        operations:
          create: openstack_plugin.tasks.floating_ip:floatingip_create
          delete:
            implementation: openstack_plugin.tasks.floating_ip:floatingip_delete
            inputs: *short_wait

  tosca.nodes.openstack.network.port.security_group:
    derived_from: tosca.nodes.Root
    properties:
      security_group_name: *optional_text
      security_group_id: *optional_text
      description: *optional_text
    attributes:
      security_group_id: *text
    capabilities:
      attachable: tosca.capabilities.openstack.network.port.security_group.attachable
    requirements:
      - auth: *auth
      - ingress: &rules
          capability: tosca.capabilities.openstack.network.port.security_group.rule.attachable
          node: tosca.nodes.openstack.network.port.security_group.rule
          relationship: tosca.relationships.openstack.network.port.security_group.rule
          occurrences: [0, UNBOUNDED]
      - egress: *rules
    interfaces:
      Standard:
        operations:
          create: openstack_plugin.tasks.security_group:security_group_create
          delete: openstack_plugin.tasks.security_group:security_group_delete

  tosca.nodes.openstack.network.port.security_group.rule:
    description: Only data. Each security group that requires it makes the rule.
    derived_from: tosca.nodes.Root
    properties:
      direction: {type: string, constraints: [valid_values: [ingress, egress]]}
      ethertype: {type: string, constraints: [valid_values: [IPv4, IPv6]]}
      protocol: {type: string, constraints: [valid_values: [tcp, udp, icmp]]}
      port_range_min: *port_number
      port_range_max: *port_number
      remote_ip_prefix: *text
    capabilities:
      attachable: tosca.capabilities.openstack.network.port.security_group.rule.attachable
    interfaces:
      Standard:
        operations:
          create: aiorchestra.core.noop:noop
          delete: aiorchestra.core.noop:noop

  tosca.nodes.openstack.network.load_balancer:
    description: A load balancer with one listener and one pool.
    derived_from: tosca.nodes.Root
    properties:
      algorithm: *optional_text
      protocol: {type: string, default: tcp}
      protocol_port: {type: PortDef, default: 80}
    attributes:
      id: {type: string, description: That of the pool.}
      load_balancer_id: *text
      vip_address: *text
      vip_port_id: *text
    capabilities:
      client: tosca.capabilities.openstack.network.load_balancer.endpoint
    requirements:
      - auth: *auth
      - application:
          capability: tosca.capabilities.openstack.network.load_balancer.member.endpoint
          node: tosca.nodes.openstack.compute
          relationship: tosca.relationships.openstack.network.load_balancer.member
          occurrences: [0, UNBOUNDED]
    interfaces:
      Standard:
        operations:
          create: openstack_plugin.tasks.lbaas:create
          start: openstack_plugin.tasks.lbaas:start
          stop: openstack_plugin.tasks.lbaas:stop
          delete: openstack_plugin.tasks.lbaas:delete
