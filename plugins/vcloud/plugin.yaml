# Servers, networks, disks and gateway rules in vCloud Director.

plugins:
  vcloud: {executor: central_deployment_agent, package_name: cloudify-vcloud-plugin, package_version: '1.3'}

dsl_definitions:
  - &settings {default: {}}
  - &connection {derived_from: cloudify.relationships.connected_to}
  - &vcloud_config {default: {}, description: Where the service is and how to log in.}
  - &external {default: false, description: Adopt what exists instead of creating it.}
  - &resource
    vcloud_config: *vcloud_config
    use_external_resource: *external
    resource_id: {default: '', description: The name of the resource to adopt.}

node_types:
  cloudify.vcloud.nodes.VDC:
    derived_from: cloudify.nodes.Root
    properties: {<<: *resource, name: {default: ''}}
    interfaces:
      cloudify.interfaces.validation:
        creation: vcloud.vcloud_server_plugin.vdc.creation_validation
        check_status: vcloud.vcloud_server_plugin.vdc.check_status
      cloudify.interfaces.lifecycle:
        create: vcloud.vcloud_server_plugin.vdc.create
        delete: vcloud.vcloud_server_plugin.vdc.delete

  cloudify.vcloud.nodes.Server:
    derived_from: cloudify.nodes.Compute
    properties:
      <<: *resource
      server: {default: {}, description: 'The name, catalog, template, hardware and guest customisation.'}
      management_network: {default: '', description: The network whose address becomes the host's ip.}
    interfaces:
      cloudify.interfaces.validation:
        creation: vcloud.vcloud_server_plugin.server.creation_validation
        check_status: vcloud.vcloud_server_plugin.server.check_status
      cloudify.interfaces.lifecycle:
        create: vcloud.vcloud_server_plugin.server.create
        configure: vcloud.vcloud_server_plugin.server.configure
        start: vcloud.vcloud_server_plugin.server.start
        stop: vcloud.vcloud_server_plugin.server.stop
        delete: vcloud.vcloud_server_plugin.server.delete

  cloudify.vcloud.nodes.KeyPair:
    derived_from: cloudify.nodes.Root
    properties:
      auto_generate: {default: false, description: Make a new pair.}
      private_key: *settings
      public_key: *settings
    interfaces:
      cloudify.interfaces.validation: {creation: vcloud.vcloud_network_plugin.keypair.creation_validation}
      cloudify.interfaces.lifecycle:
        create: vcloud.vcloud_network_plugin.keypair.create
        delete: vcloud.vcloud_network_plugin.keypair.delete

  cloudify.vcloud.nodes.Volume:
    derived_from: cloudify.nodes.Volume
    properties: {<<: *resource, volume: *settings, device_name: {default: ''}}
    interfaces:
      cloudify.interfaces.validation:
        creation: vcloud.vcloud_storage_plugin.volume.creation_validation
        check_status: vcloud.vcloud_storage_plugin.volume.check_status
      cloudify.interfaces.lifecycle:
        create: vcloud.vcloud_storage_plugin.volume.create_volume
        delete: vcloud.vcloud_storage_plugin.volume.delete_volume

  cloudify.vcloud.nodes.Network:
    derived_from: cloudify.nodes.Network
    properties: {<<: *resource, network: *settings}
    interfaces:
      cloudify.interfaces.validation:
        creation: vcloud.vcloud_network_plugin.network.creation_validation
        check_status: vcloud.vcloud_network_plugin.network.check_status
      cloudify.interfaces.lifecycle:
        create: vcloud.vcloud_network_plugin.network.create
        delete: vcloud.vcloud_network_plugin.network.delete

  # These four only hold settings. What is connected to them does the work.
  cloudify.vcloud.nodes.Port:
    derived_from: cloudify.nodes.Port
    properties: {vcloud_config: *vcloud_config, port: *settings}
    interfaces:
      cloudify.interfaces.validation: {creation: vcloud.vcloud_network_plugin.port.creation_validation}
  cloudify.vcloud.nodes.FloatingIP:
    derived_from: cloudify.nodes.VirtualIP
    properties: {vcloud_config: *vcloud_config, floatingip: *settings}
    interfaces:
      cloudify.interfaces.validation: {creation: vcloud.vcloud_network_plugin.floatingip.creation_validation}
  cloudify.vcloud.nodes.PublicNAT:
    derived_from: cloudify.nodes.VirtualIP
    properties: {vcloud_config: *vcloud_config, use_external_resource: *external, nat: *settings, rules: {default: []}}
    interfaces:
      cloudify.interfaces.validation: {creation: vcloud.vcloud_network_plugin.public_nat.creation_validation}
  cloudify.vcloud.nodes.SecurityGroup:
    derived_from: cloudify.nodes.SecurityGroup
    properties: {vcloud_config: *vcloud_config, security_group: *settings, rules: {default: []}}
    interfaces:
      cloudify.interfaces.validation: {creation: vcloud.vcloud_network_plugin.security_group.creation_validation}

relationships:
  cloudify.vcloud.server_connected_to_vdc: *connection
  cloudify.vcloud.server_connected_to_network: *connection
  cloudify.vcloud.server_connected_to_port: *connection
  cloudify.vcloud.port_connected_to_network: *connection
  cloudify.vcloud.server_connected_to_keypair:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        postconfigure: vcloud.vcloud_network_plugin.keypair.server_connect_to_keypair
        unlink: vcloud.vcloud_network_plugin.keypair.server_disconnect_from_keypair
  cloudify.vcloud.delete_public_key_from_server:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish: vcloud.vcloud_server_plugin.server.remove_keys
  cloudify.vcloud.volume_attached_to_server:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish: vcloud.vcloud_storage_plugin.volume.attach_volume
        unlink: vcloud.vcloud_storage_plugin.volume.detach_volume
  cloudify.vcloud.server_connected_to_floating_ip:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        postconfigure: vcloud.vcloud_network_plugin.floatingip.connect_floatingip
        unlink: vcloud.vcloud_network_plugin.floatingip.disconnect_floatingip
  cloudify.vcloud.server_connected_to_security_group:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        postconfigure: vcloud.vcloud_network_plugin.security_group.create
        unlink: vcloud.vcloud_network_plugin.security_group.delete
  cloudify.vcloud.server_connected_to_public_nat:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        postconfigure: vcloud.vcloud_network_plugin.public_nat.server_connect_to_nat
        unlink: vcloud.vcloud_network_plugin.public_nat.server_disconnect_from_nat
  cloudify.vcloud.net_connected_to_public_nat:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        preconfigure: vcloud.vcloud_network_plugin.public_nat.net_connect_to_nat_preconfigure
        postconfigure: vcloud.vcloud_network_plugin.public_nat.net_connect_to_nat
        unlink: vcloud.vcloud_network_plugin.public_nat.net_disconnect_from_nat

workflows:
  scoreinstall: vcloud.vcloud_plugin_common.workflows.install
  scoreuninstall: vcloud.vcloud_plugin_common.workflows.uninstall
