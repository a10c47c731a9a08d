# Resources of OpenStack's compute, network, volume, image and identity services.

plugins:
  openstack: {executor: central_deployment_agent, package_name: cloudify-openstack-plugin, package_version: 2.12.1}

dsl_definitions:
  - &text {type: string, default: ''}
  - &optional {required: false}
  - &optional_text {type: string, required: false}
  - &list {default: []}
  - &map {default: {}}
  - &fields {default: {}, description: Fields for the request that creates the resource.}
  - &connection {derived_from: cloudify.relationships.connected_to}

  # What every node has
  - &resource
    openstack_config: {type: cloudify.openstack.types.configuration, default: {}}
    resource_id: {type: string, default: '', description: &id 'The name to give, or the name or id to adopt.'}
    use_external_resource: {type: boolean, default: false, description: &adopt Adopt what exists instead of creating it.}
    create_if_missing: {type: boolean, default: false, description: &fallback Create it after all if there is none to adopt.}
  - &untyped_resource
    openstack_config: *map
    resource_id: {default: '', description: *id}
    use_external_resource: {default: false, description: *adopt}
    create_if_missing: &untyped_fallback {default: false, description: *fallback}

  # The inputs of operations
  - &config
    openstack_config: {default: {}, description: Laid over the node's own.}
  - &which
    <<: *config
    resource_id: {type: string, default: {get_property: [SELF, resource_id]}}
  - &request
    <<: *which
    args: &args {default: {}, description: Further fields for the request.}
  - &starting
    <<: *which
    start_retry_interval: {type: integer, default: 30, description: &poll Seconds between looks at the status.}
  - &short_wait
    status_attempts: {type: integer, default: 10, description: &looks How many times to look at the status.}
    status_timeout: {type: integer, default: 2, description: *poll}

  # Operations that Tutti adds
  - &status {check_status: openstack.openstack_checks.status}
  - &healing {heal: openstack.openstack_checks.heal}
  - &watching
    <<: *healing
    check_drift: {implementation: openstack.openstack_checks.drift, inputs: {advisory: {default: true}}}

data_types:
  cloudify.openstack.types.configuration:
    properties:
      auth_url: *optional_text
      region: *optional_text
      username: *optional_text
      password: *optional_text
      user_domain_name: *optional_text
      tenant_name: *optional_text
      project_id: *optional_text
      project_name: *optional_text
      project_domain_name: *optional_text
      application_credential_id: *optional_text
      application_credential_name: *optional_text
      application_credential_secret: *optional_text
      cloud: {<<: *optional_text, description: An entry of clouds.yaml.}
      interface: {<<: *optional_text, description: 'Which of the endpoints: public, internal or admin.'}
      ca_cert: *optional_text
      insecure: {type: boolean, required: false, default: false, description: Accept any TLS certificate.}
      nova_url: *optional_text
      neutron_url: *optional_text
      custom_configuration: {type: cloudify.openstack.types.custom_configuration, required: false}
      logging: {type: cloudify.openstack.types.logging, required: false}
  cloudify.openstack.types.custom_configuration:
    properties:
      cinder_client: *optional
      glance_client: *optional
      keystone_client: *optional
      neutron_client: *optional
      nova_client: *optional
  cloudify.openstack.types.logging:
    properties:
      use_cfy_logger: {type: boolean, default: true}
      groups: {type: cloudify.openstack.types.logging.groups, required: false}
      loggers: *optional
  cloudify.openstack.types.logging.groups:
    properties:
      cinder: *optional_text
      glance: *optional_text
      keystone: *optional_text
      neutron: *optional_text
      nova: *optional_text

node_types:
  # Compute (Nova)

  cloudify.openstack.nodes.Server:
    derived_from: cloudify.nodes.Compute
    properties:
      <<: *resource
      server: *fields
      image: &name_or_id {type: string, default: '', description: A name or an id.}
      flavor: *name_or_id
      management_network_name: {<<: *optional_text, description: The network whose address becomes the host's ip.}
      use_password: {type: boolean, default: false, description: Fetch the password that the server generates.}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *watching
        create: {implementation: openstack.nova_plugin.server.create, inputs: *request}
        start: {implementation: openstack.nova_plugin.server.start, inputs: {<<: *starting, private_key_path: *text}}
        stop: {implementation: openstack.nova_plugin.server.stop, inputs: *which}
        delete: {implementation: openstack.nova_plugin.server.delete, inputs: *which}
        reboot: {implementation: openstack.nova_plugin.server.reboot, inputs: {reboot_type: {type: string, default: soft}}}
      cloudify.interfaces.validation:
        <<: *status
        creation: {implementation: openstack.nova_plugin.server.creation_validation, inputs: *request}
      cloudify.interfaces.operations:
        list: {implementation: openstack.nova_plugin.server.list_servers, inputs: *request}
      cloudify.interfaces.freeze:
        suspend: openstack.nova_plugin.server.freeze_suspend
        resume: openstack.nova_plugin.server.freeze_resume
      cloudify.interfaces.snapshot:
        create: openstack.nova_plugin.server.snapshot_create
        apply: openstack.nova_plugin.server.snapshot_apply
        delete: openstack.nova_plugin.server.snapshot_delete

  cloudify.openstack.nodes.WindowsServer:
    derived_from: cloudify.openstack.nodes.Server
    properties:
      os_family: {type: string, default: windows}
      use_password: {type: boolean, default: true}
      agent_config: {type: cloudify.datatypes.AgentConfig, default: {port: 5985}}

  cloudify.openstack.nodes.KeyPair:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *resource
      create_if_missing: *untyped_fallback
      keypair: *fields
      private_key_path: {type: string, description: Where the private key is kept.}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *healing
        create: {implementation: openstack.nova_plugin.keypair.create, inputs: *request}
        delete: {implementation: openstack.nova_plugin.keypair.delete, inputs: *which}
      cloudify.interfaces.validation:
        <<: *status
        creation: {implementation: openstack.nova_plugin.keypair.creation_validation, inputs: *which}
      cloudify.interfaces.operations:
        list: {implementation: openstack.nova_plugin.keypair.list_keypairs, inputs: *request}

  cloudify.openstack.nodes.ServerGroup:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *resource
      server_group: *fields
      policy: {type: string, description: Such as anti-affinity.}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *healing
        create: {implementation: openstack.nova_plugin.server_group.create, inputs: *request}
        delete: {implementation: openstack.nova_plugin.server_group.delete, inputs: *which}
      cloudify.interfaces.validation:
        <<: *status
        creation: {implementation: openstack.nova_plugin.server_group.creation_validation, inputs: *which}
      cloudify.interfaces.operations:
        list: {implementation: openstack.nova_plugin.server_group.list_servergroups, inputs: *request}

  cloudify.openstack.nodes.Flavor:
    derived_from: cloudify.nodes.Root
    properties: {<<: *untyped_resource, flavor: *fields, extra_specs: *map, tenants: *list}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *healing
        create: {implementation: openstack.nova_plugin.flavor.create, inputs: *request}
        delete: {implementation: openstack.nova_plugin.flavor.delete, inputs: *which}
      cloudify.interfaces.validation: *status
      cloudify.interfaces.operations:
        list: {implementation: openstack.nova_plugin.flavor.list_flavors, inputs: *request}

  cloudify.openstack.nodes.HostAggregate:
    derived_from: cloudify.nodes.Root
    properties: {<<: *untyped_resource, aggregate: *fields, hosts: *optional, metadata: *optional}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *healing
        create: {implementation: openstack.nova_plugin.host_aggregate.create, inputs: *request}
        delete: {implementation: openstack.nova_plugin.host_aggregate.delete, inputs: *which}
      cloudify.interfaces.validation: *status
      cloudify.interfaces.operations:
        list: {implementation: openstack.nova_plugin.host_aggregate.list_host_aggregates, inputs: *which}
        update: {implementation: openstack.nova_plugin.host_aggregate.update, inputs: *request}
        add_hosts: {implementation: openstack.nova_plugin.host_aggregate.add_hosts, inputs: &hosts {<<: *which, hosts: *list}}
        remove_hosts: {implementation: openstack.nova_plugin.host_aggregate.remove_hosts, inputs: *hosts}

  # Networks (Neutron)

  cloudify.openstack.nodes.Network:
    derived_from: cloudify.nodes.Network
    properties: {<<: *resource, network: *fields}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *watching
        create: {implementation: openstack.neutron_plugin.network.create, inputs: *request}
        delete: {implementation: openstack.neutron_plugin.network.delete, inputs: *which}
      cloudify.interfaces.validation:
        <<: *status
        creation: {implementation: openstack.neutron_plugin.network.creation_validation, inputs: *which}
      cloudify.interfaces.operations:
        list: {implementation: openstack.neutron_plugin.network.list_networks, inputs: *request}

  cloudify.openstack.nodes.Subnet:
    derived_from: cloudify.nodes.Subnet
    properties: {<<: *resource, subnet: *fields}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *watching
        create: {implementation: openstack.neutron_plugin.subnet.create, inputs: *request}
        delete: {implementation: openstack.neutron_plugin.subnet.delete, inputs: *which}
      cloudify.interfaces.validation:
        <<: *status
        creation: {implementation: openstack.neutron_plugin.subnet.creation_validation, inputs: *request}
      cloudify.interfaces.operations:
        list: {implementation: openstack.neutron_plugin.subnet.list_subnets, inputs: *request}

  cloudify.openstack.nodes.Port:
    derived_from: cloudify.nodes.Port
    properties: {<<: *resource, port: *fields, fixed_ip: *text}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *watching
        create: {implementation: openstack.neutron_plugin.port.create, inputs: *request}
        delete: {implementation: openstack.neutron_plugin.port.delete, inputs: *which}
      cloudify.interfaces.validation:
        <<: *status
        creation: {implementation: openstack.neutron_plugin.port.creation_validation, inputs: *which}
      cloudify.interfaces.operations:
        list: {implementation: openstack.neutron_plugin.port.list_ports, inputs: *request}

  cloudify.openstack.nodes.Router:
    derived_from: cloudify.nodes.Router
    properties:
      <<: *resource
      router: *fields
      external_network: {type: string, default: '', description: The network of its gateway.}
      default_to_managers_external_network: {type: boolean, default: true}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *watching
        create: {implementation: openstack.neutron_plugin.router.create, inputs: *request}
        delete: {implementation: openstack.neutron_plugin.router.delete, inputs: *which}
      cloudify.interfaces.validation:
        <<: *status
        creation: {implementation: openstack.neutron_plugin.router.creation_validation, inputs: *which}
      cloudify.interfaces.operations:
        list: {implementation: openstack.neutron_plugin.router.list_routers, inputs: *request}
        update: {implementation: openstack.neutron_plugin.router.update, inputs: *request}

  cloudify.openstack.nodes.Routes:
    derived_from: cloudify.nodes.Root
    properties: {<<: *resource, routes: *list}
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: openstack.neutron_plugin.router.add_routes, inputs: *request}
        delete: openstack.neutron_plugin.router.delete_routes

  cloudify.openstack.nodes.FloatingIP:
    derived_from: cloudify.nodes.VirtualIP
    properties: &floating_ip {<<: *resource, floatingip: *fields}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *healing
        create: {implementation: openstack.neutron_plugin.floatingip.create, inputs: *request}
        delete: {implementation: openstack.neutron_plugin.floatingip.delete, inputs: *which}
      cloudify.interfaces.validation:
        <<: *status
        creation: {implementation: openstack.neutron_plugin.floatingip.creation_validation, inputs: *which}
      cloudify.interfaces.operations:
        list: {implementation: openstack.neutron_plugin.floatingip.list_floatingips, inputs: *request}

  cloudify.openstack.nodes.SecurityGroup:
    derived_from: cloudify.nodes.SecurityGroup
    properties:
      <<: *resource
      security_group: *fields
      description: *text
      rules: *list
      disable_default_egress_rules: {type: boolean, default: false, description: Let out only what the rules allow.}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *watching
        create: {implementation: openstack.neutron_plugin.security_group.create, inputs: *request}
        delete: {implementation: openstack.neutron_plugin.security_group.delete, inputs: *which}
      cloudify.interfaces.validation:
        <<: *status
        creation: {implementation: openstack.neutron_plugin.security_group.creation_validation, inputs: *which}
      cloudify.interfaces.operations:
        list: {implementation: openstack.neutron_plugin.security_group.list_security_groups, inputs: *request}

  cloudify.openstack.nodes.RBACPolicy:
    derived_from: cloudify.nodes.Root
    properties: {<<: *resource, rbac_policy: *fields}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *healing
        create: {implementation: openstack.neutron_plugin.rbac_policy.create, inputs: *request}
        delete: {implementation: openstack.neutron_plugin.rbac_policy.delete, inputs: *which}
      cloudify.interfaces.validation:
        <<: *status
        creation: {implementation: openstack.neutron_plugin.rbac_policy.creation_validation, inputs: *which}
      cloudify.interfaces.operations:
        list: {implementation: openstack.neutron_plugin.rbac_policy.list_rbac_policies, inputs: *request}
        find_and_delete: {implementation: openstack.neutron_plugin.rbac_policy.find_and_delete, inputs: {<<: *config, args: *args}}

  # Networks in clouds from before Neutron

  cloudify.openstack.nova_net.nodes.FloatingIP:
    derived_from: cloudify.nodes.VirtualIP
    properties: *floating_ip
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *healing
        create: {implementation: openstack.nova_plugin.floatingip.create, inputs: *request}
        delete: {implementation: openstack.nova_plugin.floatingip.delete, inputs: *which}
      cloudify.interfaces.validation:
        <<: *status
        creation: {implementation: openstack.nova_plugin.floatingip.creation_validation, inputs: *which}

  cloudify.openstack.nova_net.nodes.SecurityGroup:
    derived_from: cloudify.nodes.SecurityGroup
    properties: {<<: *resource, security_group: *fields, description: {type: string}, rules: *list}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *watching
        create: {implementation: openstack.nova_plugin.security_group.create, inputs: {<<: [*request, *short_wait]}}
        delete: {implementation: openstack.nova_plugin.security_group.delete, inputs: *which}
      cloudify.interfaces.validation:
        <<: *status
        creation: {implementation: openstack.nova_plugin.security_group.creation_validation, inputs: *which}

  # Volumes (Cinder) and images (Glance)

  cloudify.openstack.nodes.Volume:
    derived_from: cloudify.nodes.Volume
    properties:
      <<: *resource
      volume: *fields
      device_name: {type: string, default: auto, description: Such as /dev/vdb.}
      boot: {type: boolean, required: false, description: Whether a server starts from it.}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *watching
        create:
          implementation: openstack.cinder_plugin.volume.create
          inputs:
            <<: *request
            status_attempts: {type: integer, default: 20, description: *looks}
            status_timeout: {type: integer, default: 15, description: *poll}
        delete: {implementation: openstack.cinder_plugin.volume.delete, inputs: *which}
      cloudify.interfaces.validation:
        <<: *status
        creation: {implementation: openstack.cinder_plugin.volume.creation_validation, inputs: *which}
      cloudify.interfaces.operations:
        list: {implementation: openstack.cinder_plugin.volume.list_volumes, inputs: *request}
      cloudify.interfaces.snapshot:
        create: openstack.cinder_plugin.volume.snapshot_create
        apply: openstack.cinder_plugin.volume.snapshot_apply
        delete: openstack.cinder_plugin.volume.snapshot_delete

  cloudify.openstack.nodes.Image:
    derived_from: cloudify.nodes.Root
    properties: {<<: *resource, image: *fields, image_url: *text}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *watching
        create: {implementation: openstack.glance_plugin.image.create, inputs: *request}
        start: {implementation: openstack.glance_plugin.image.start, inputs: *starting}
        delete: {implementation: openstack.glance_plugin.image.delete, inputs: *which}
      cloudify.interfaces.validation:
        <<: *status
        creation: {implementation: openstack.glance_plugin.image.creation_validation, inputs: *which}
      cloudify.interfaces.operations:
        list: {implementation: openstack.glance_plugin.image.list_images, inputs: *request}
        update: {implementation: openstack.glance_plugin.image.update, inputs: *request}

  # Identity (Keystone)

  cloudify.openstack.nodes.Project:
    derived_from: cloudify.nodes.Root
    properties: {<<: *resource, project: *fields, users: *list, quota: *map}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *healing
        create: {implementation: openstack.keystone_plugin.project.create, inputs: *request}
        start: {implementation: openstack.keystone_plugin.project.start, inputs: {<<: *which, quota_dict: *map}}
        delete: {implementation: openstack.keystone_plugin.project.delete, inputs: *which}
      cloudify.interfaces.validation:
        <<: *status
        creation: openstack.keystone_plugin.project.creation_validation
      cloudify.interfaces.operations:
        list: {implementation: openstack.keystone_plugin.project.list_projects, inputs: *request}
        update_project: {implementation: openstack.keystone_plugin.project.update_project, inputs: *request}
        get_quota: {implementation: openstack.keystone_plugin.project.get_project_quota, inputs: *which}
        update_quota: {implementation: openstack.keystone_plugin.project.update_project_quota, inputs: {<<: *which, quota: *map}}

  cloudify.openstack.nodes.User:
    derived_from: cloudify.nodes.Root
    properties: {<<: *untyped_resource, user: *fields}
    interfaces:
      cloudify.interfaces.lifecycle:
        <<: *healing
        create: {implementation: openstack.keystone_plugin.user.create, inputs: *request}
        delete: {implementation: openstack.keystone_plugin.user.delete, inputs: *which}
      cloudify.interfaces.validation: *status
      cloudify.interfaces.operations:
        list: {implementation: openstack.keystone_plugin.user.list_users, inputs: *request}
        update: {implementation: openstack.keystone_plugin.user.update, inputs: *request}

relationships:
  # These have no operations: the source looks for them when it is created.
  cloudify.openstack.server_connected_to_keypair: *connection
  cloudify.openstack.server_connected_to_server_group: *connection
  cloudify.openstack.port_connected_to_subnet: *connection
  cloudify.openstack.route_connected_to_router: *connection
  cloudify.openstack.rbac_policy_applied_to: *connection

  cloudify.openstack.server_connected_to_port:
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish: {implementation: openstack.neutron_plugin.port.attach, inputs: *config}
        unlink: {implementation: openstack.neutron_plugin.port.detach, inputs: *config}
  cloudify.openstack.server_connected_to_floating_ip:
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish: {implementation: openstack.nova_plugin.server.connect_floatingip, inputs: {<<: *config, fixed_ip: *text}}
        unlink: {implementation: openstack.nova_plugin.server.disconnect_floatingip, inputs: *config}
  cloudify.openstack.server_connected_to_security_group:
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish: {implementation: openstack.nova_plugin.server.connect_security_group, inputs: *config}
        unlink: {implementation: openstack.nova_plugin.server.disconnect_security_group, inputs: *config}
  cloudify.openstack.port_connected_to_floating_ip:
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish: {implementation: openstack.neutron_plugin.floatingip.connect_port, inputs: *config}
        unlink: {implementation: openstack.neutron_plugin.floatingip.disconnect_port, inputs: *config}
  cloudify.openstack.port_connected_to_security_group:
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish: {implementation: openstack.neutron_plugin.port.connect_security_group, inputs: *config}
  cloudify.openstack.subnet_connected_to_router:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        postconfigure: {implementation: openstack.neutron_plugin.router.connect_subnet, inputs: *config}
        unlink: {implementation: openstack.neutron_plugin.router.disconnect_subnet, inputs: *config}
  cloudify.openstack.volume_attached_to_server:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish: {implementation: openstack.nova_plugin.server.attach_volume, inputs: &attachment {<<: [*config, *short_wait]}}
        unlink: {implementation: openstack.nova_plugin.server.detach_volume, inputs: *attachment}
