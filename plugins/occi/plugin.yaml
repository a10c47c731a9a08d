# Servers and volumes in a cloud that speaks OCCI.

plugins:
  occi: {executor: central_deployment_agent, package_name: cloudify-occi-plugin, package_version: 0.0.15}

dsl_definitions:
  - &text {type: string, required: true}
  - &optional_text {type: string, required: false}
  - &occi_config {type: cloudify.datatypes.occi.Config, required: true}
  - &poll_often {type: integer, default: 30, description: &poll Seconds between looks at the resource.}
  - &poll_seldom {type: integer, default: 60, description: *poll}
  - &wait {type: boolean, default: true, description: End only when the cloud has finished.}
  - &checked {check_status: occi.cloudify_occi_plugin.tasks.check_status}
  - &delete
    implementation: occi.cloudify_occi_plugin.tasks.delete
    inputs: {delete_retry_interval: *poll_often, wait_finish: *wait}

data_types:
  cloudify.datatypes.occi.Config:
    properties:
      endpoint: {<<: *text, description: The URL of the OCCI service.}
      auth: {<<: *text, default: none, description: How to log in.}
      username: *optional_text
      password: *optional_text
      user_cred: {<<: *optional_text, description: A file with the client certificate or proxy.}
      voms: {type: boolean, default: false, required: false, description: Whether user_cred is a VOMS proxy.}
      ca_path: {<<: *optional_text, description: A folder of trusted certificates.}
  cloudify.datatypes.occi.compute.ServerConfig:
    properties:
      os_tpl: {<<: *text, description: The image.}
      resource_tpl: {<<: *text, description: The size.}
      cpu: {type: integer, required: false}
      memory: {type: integer, required: false}
      availability_zone: *optional_text
      network: *optional_text
      network_pool: *optional_text
  # No field is required, or a server could not leave cloud_config out.
  cloudify.datatypes.occi.compute.CloudConfig:
    properties:
      username: {<<: *optional_text, description: The account to make.}
      public_key: {<<: *optional_text, description: The SSH key that opens it.}
      data: {default: {}, required: false, description: Further cloud-init settings.}

node_types:
  cloudify.occi.nodes.Server:
    derived_from: cloudify.nodes.Compute
    properties:
      occi_config: *occi_config
      name: *optional_text
      resource_config: {type: cloudify.datatypes.occi.compute.ServerConfig, required: true}
      cloud_config: {type: cloudify.datatypes.occi.compute.CloudConfig, required: false}
    interfaces:
      cloudify.interfaces.validation: *checked
      cloudify.interfaces.lifecycle:
        create: occi.cloudify_occi_plugin.tasks.create
        start:
          implementation: occi.cloudify_occi_plugin.tasks.start
          inputs: {start_retry_interval: *poll_often}
        stop:
          implementation: occi.cloudify_occi_plugin.tasks.stop
          inputs: {stop_retry_interval: *poll_often, wait_finish: *wait}
        delete: *delete

  cloudify.occi.nodes.Volume:
    derived_from: cloudify.nodes.Volume
    properties:
      occi_config: *occi_config
      name: *optional_text
      size: {type: integer, required: true, description: In gigabytes.}
      availability_zone: *optional_text
    interfaces:
      cloudify.interfaces.validation: *checked
      cloudify.interfaces.lifecycle:
        create: occi.cloudify_occi_plugin.tasks.create_volume
        start:
          implementation: occi.cloudify_occi_plugin.tasks.start_volume
          inputs: {start_retry_interval: *poll_often}
        delete: *delete

relationships:
  cloudify.occi.relationships.volume_attached_to_server:
    derived_from: cloudify.relationships.connected_to
    target_interfaces: &attachment
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: occi.cloudify_occi_plugin.tasks.attach_volume
          inputs: {attach_retry_interval: *poll_seldom}
        unlink:
          implementation: occi.cloudify_occi_plugin.tasks.detach_volume
          inputs:
            detach_retry_interval: *poll_seldom
            wait_finish: *wait
            skip_action: {type: boolean, default: false, description: Leave the volume attached.}
  cloudify.occi.relationships.volume_contained_in_server:
    derived_from: cloudify.relationships.contained_in
    target_interfaces: *attachment
