# Machines, disks, networks and HTTP load balancers in Google Compute Engine.

plugins:
  gcp_plugin: {executor: central_deployment_agent, package_name: cloudify-gcp-plugin}

dsl_definitions:
  - &text {type: string, default: ''}
  - &blank {default: ''}
  - &settings {default: {}}
  - &http {type: string, default: http, description: Or https.}
  - &checked {check_status: gcp_plugin.gcp.compute.check_status}
  - &connection {derived_from: cloudify.relationships.connected_to}

  - &in_project
    gcp_config: {default: {}, description: 'The credentials, project, zone and network.'}
    use_external_resource: {type: boolean, default: false, description: Adopt what exists instead of creating it.}
  - &resource
    <<: *in_project
    resource_id: {default: '', description: The name of the resource to adopt.}
  - &named_resource
    <<: *resource
    name: {type: string, default: '', description: Made from the instance's id if empty.}

  - &own_name {default: {get_property: [SELF, name]}}
  - &own_settings {default: {get_property: [SELF, additional_settings]}}
  - &source_name {default: {get_attribute: [SOURCE, gcp_name]}}
  - &target_name {default: {get_attribute: [TARGET, gcp_name]}}

node_types:
  # Machines

  cloudify.gcp.nodes.Instance:
    derived_from: cloudify.nodes.Compute
    properties:
      <<: *named_resource
      zone: *text
      instance_type: {type: string, default: n1-standard-1}
      image_id: {type: string, default: {}, description: What the boot disk is made from.}
      instance_additional_settings: *settings
    interfaces:
      cloudify.interfaces.validation: *checked
      cloudify.interfaces.lifecycle:
        # Made by start, so that its relationships can first hand it keys and a boot disk.
        start:
          implementation: gcp_plugin.gcp.compute.instance.create
          inputs:
            name: *own_name
            zone: {default: {get_property: [SELF, zone]}}
            instance_type: {default: {get_property: [SELF, instance_type]}}
            image_id: {default: {get_property: [SELF, image_id]}}
            external_ip: {default: false}
            startup_script: {default: {type: '', string: ''}}
            scopes: *blank
            user_data: *blank
        delete: gcp_plugin.gcp.compute.instance.delete

  cloudify.gcp.nodes.InstanceGroup:
    derived_from: cloudify.nodes.Root
    properties: {<<: *named_resource, named_ports: {default: []}}
    interfaces:
      cloudify.interfaces.validation: *checked
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.gcp.compute.instance_group.create
          inputs: {name: *own_name, named_ports: {default: {get_property: [SELF, named_ports]}}}
        delete: gcp_plugin.gcp.compute.instance_group.delete

  cloudify.gcp.nodes.KeyPair:
    derived_from: cloudify.nodes.Root
    properties: {<<: *in_project, user: *text, private_key_path: *text, public_key_path: *text}
    interfaces:
      cloudify.interfaces.lifecycle:
        delete:
          implementation: gcp_plugin.gcp.compute.keypair.delete
          inputs: &key_owner
            user: {default: {get_property: [SELF, user]}}
            private_key_path: {default: {get_property: [SELF, private_key_path]}}
        create:
          implementation: gcp_plugin.gcp.compute.keypair.create
          inputs: {<<: *key_owner, public_key_path: {default: {get_property: [SELF, public_key_path]}}}

  # Disks

  cloudify.gcp.nodes.Volume:
    derived_from: cloudify.nodes.Volume
    properties:
      <<: *named_resource
      image: *blank
      size: {type: integer, default: 10, description: In gigabytes.}
    interfaces:
      cloudify.interfaces.validation: *checked
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.gcp.compute.disk.create
          inputs:
            name: *own_name
            image: {default: {get_property: [SELF, image]}}
            size: {default: {get_property: [SELF, size]}}
        delete: gcp_plugin.gcp.compute.disk.delete

  cloudify.gcp.nodes.Image:
    derived_from: cloudify.nodes.Root
    properties: *resource
    interfaces:
      cloudify.interfaces.validation: *checked
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.gcp.compute.image.create
          inputs: {image_name: *blank, image_path: *blank}
        delete: gcp_plugin.gcp.compute.image.delete

  # Networks

  cloudify.gcp.nodes.Network:
    derived_from: cloudify.nodes.Network
    properties: *resource
    interfaces:
      cloudify.interfaces.validation: *checked
      cloudify.interfaces.lifecycle:
        create: {implementation: gcp_plugin.gcp.compute.network.create, inputs: {network: *settings}}
        delete: gcp_plugin.gcp.compute.network.delete

  cloudify.gcp.nodes.FirewallRule:
    derived_from: cloudify.nodes.Root
    properties: *resource
    interfaces:
      cloudify.interfaces.validation: *checked
      cloudify.interfaces.lifecycle:
        create: {implementation: gcp_plugin.gcp.compute.firewall.create, inputs: {firewall_rule: *settings}}
        delete: gcp_plugin.gcp.compute.firewall.delete

  cloudify.gcp.nodes.SecurityGroup:
    derived_from: cloudify.nodes.SecurityGroup
    properties: {<<: *resource, rules: {default: []}}
    interfaces:
      cloudify.interfaces.validation: *checked
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.gcp.compute.firewall.create_security_group
          inputs: {rules: {default: {get_property: [SELF, rules]}}}
        delete: gcp_plugin.gcp.compute.firewall.delete_security_group

  cloudify.gcp.nodes.ExternalIP:
    derived_from: cloudify.nodes.VirtualIP
    properties: {<<: *in_project, ip_address: *text}

  cloudify.gcp.nodes.StaticIP:
    derived_from: cloudify.nodes.VirtualIP
    properties: *named_resource
    interfaces:
      cloudify.interfaces.validation: *checked
      cloudify.interfaces.lifecycle:
        create: {implementation: gcp_plugin.gcp.compute.static_ip.create, inputs: {name: *own_name}}
        delete: gcp_plugin.gcp.compute.static_ip.delete

  # A load balancer, in the order that a request passes through it

  cloudify.gcp.nodes.GlobalForwardingRule:
    derived_from: cloudify.nodes.Root
    properties:
      <<: *named_resource
      ip_address: *text
      port_range: {type: string, default: '80'}
      target_proxy: *text
    interfaces:
      cloudify.interfaces.validation: *checked
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.gcp.compute.forwarding_rule.create
          inputs:
            name: *own_name
            ip_address: {default: {get_property: [SELF, ip_address]}}
            port_range: {default: {get_property: [SELF, port_range]}}
            target_proxy: {default: {get_property: [SELF, target_proxy]}}
        delete: gcp_plugin.gcp.compute.forwarding_rule.delete

  cloudify.gcp.nodes.TargetProxy:
    derived_from: cloudify.nodes.Root
    properties: {<<: *named_resource, target_proxy_type: *http, ssl_certificate: *text, url_map: *text}
    interfaces:
      cloudify.interfaces.validation: *checked
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.gcp.compute.target_proxy.create
          inputs:
            name: *own_name
            target_proxy_type: {default: {get_property: [SELF, target_proxy_type]}}
            ssl_certificate: {default: {get_property: [SELF, ssl_certificate]}}
            url_map: {default: {get_property: [SELF, url_map]}}
        delete: gcp_plugin.gcp.compute.target_proxy.delete

  cloudify.gcp.nodes.SslCertificate:
    derived_from: cloudify.nodes.Root
    properties: {<<: *named_resource, certificate: *settings, private_key: *settings}
    interfaces:
      cloudify.interfaces.validation: *checked
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.gcp.compute.ssl_certificate.create
          inputs:
            name: *own_name
            certificate: {default: {get_property: [SELF, certificate]}}
            private_key: {default: {get_property: [SELF, private_key]}}
        delete: gcp_plugin.gcp.compute.ssl_certificate.delete

  cloudify.gcp.nodes.UrlMap:
    derived_from: cloudify.nodes.Root
    properties: {<<: *named_resource, default_service: *text}
    interfaces:
      cloudify.interfaces.validation: *checked
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.gcp.compute.url_map.create
          inputs: {name: *own_name, default_service: {default: {get_property: [SELF, default_service]}}}
        delete: gcp_plugin.gcp.compute.url_map.delete

  cloudify.gcp.nodes.BackendService:
    derived_from: cloudify.nodes.Root
    properties: {<<: *named_resource, health_check: *text, additional_settings: *settings}
    interfaces:
      cloudify.interfaces.validation: *checked
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.gcp.compute.backend_service.create
          inputs:
            name: *own_name
            health_check: {default: {get_property: [SELF, health_check]}}
            additional_settings: *own_settings
        delete: gcp_plugin.gcp.compute.backend_service.delete

  cloudify.gcp.nodes.HealthCheck:
    derived_from: cloudify.nodes.Root
    properties: {<<: *named_resource, health_check_type: *http, additional_settings: *settings}
    interfaces:
      cloudify.interfaces.validation: *checked
      cloudify.interfaces.lifecycle:
        create:
          implementation: gcp_plugin.gcp.compute.health_check.create
          inputs:
            name: *own_name
            health_check_type: {default: {get_property: [SELF, health_check_type]}}
            additional_settings: *own_settings
        delete: gcp_plugin.gcp.compute.health_check.delete

relationships:
  cloudify.gcp.relationships.contained_in_compute:
    derived_from: cloudify.relationships.contained_in
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle: {preconfigure: gcp_plugin.gcp.compute.instance.contained_in}

  cloudify.gcp.relationships.file_system_contained_in_compute:
    derived_from: cloudify.relationships.contained_in
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle: {preconfigure: gcp_plugin.gcp.compute.disk.add_boot_disk}

  cloudify.gcp.relationships.instance_connected_to_keypair:
    <<: *connection
    target_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        preconfigure:
          implementation: gcp_plugin.gcp.compute.instance.add_ssh_key
          inputs: &instance {instance_name: *source_name}

  cloudify.gcp.relationships.instance_connected_to_ip:
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish: {implementation: gcp_plugin.gcp.compute.instance.add_external_ip, inputs: *instance}
        unlink: {implementation: gcp_plugin.gcp.compute.instance.remove_external_ip, inputs: *instance}

  cloudify.gcp.relationships.instance_connected_to_security_group:
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: gcp_plugin.gcp.compute.instance.add_instance_tag
          inputs: &tagging {<<: *instance, tag: {default: {get_attribute: [TARGET, targetTags]}}}
        unlink: {implementation: gcp_plugin.gcp.compute.instance.remove_instance_tag, inputs: *tagging}

  cloudify.gcp.relationships.instance_connected_to_instance_group:
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: gcp_plugin.gcp.compute.instance_group.add_to_instance_group
          inputs: &membership {<<: *instance, instance_group_name: *target_name}
        unlink: {implementation: gcp_plugin.gcp.compute.instance_group.remove_from_instance_group, inputs: *membership}

  # Despite the name, the disk is the source and the instance is the target.
  cloudify.gcp.relationships.instance_connected_to_disk:
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: gcp_plugin.gcp.compute.instance.attach_disk
          inputs: {instance_name: *target_name, disk: {default: {get_attribute: [SOURCE, gcp_disk]}}}
        unlink:
          implementation: gcp_plugin.gcp.compute.instance.detach_disk
          inputs: {instance_name: *target_name, disk_name: *source_name}

  cloudify.gcp.relationships.uses_as_backend:
    <<: *connection
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: gcp_plugin.gcp.compute.backend_service.add_backend
          inputs: &backend
            backend_service_name: *source_name
            group_self_url: {default: {get_attribute: [TARGET, self_url]}}
        unlink: {implementation: gcp_plugin.gcp.compute.backend_service.remove_backend, inputs: *backend}
