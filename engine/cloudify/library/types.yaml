# The base types that Cloudify blueprints import as types.yaml.
#
# A line that ends in a `since` or `until` comment is there only for blueprints of those DSL
# versions. The file is read for every blueprint, so whatever repeats is an anchor.

metadata: {cloudify_types: true}

dsl_definitions:
  - &root {derived_from: cloudify.nodes.Root}
  - &software {derived_from: cloudify.nodes.SoftwareComponent}
  - &built_in {executor: central_deployment_agent, install: false}

  - &optional {required: false}
  - &optional_string {type: string, required: false}
  - &optional_integer {type: integer, required: false}
  - &optional_boolean {type: boolean, required: false}
  - &optional_list {type: list, required: false}
  - &optional_dict {type: dict, required: false}
  - &empty_dict {type: dict, default: {}}
  - &empty_text {default: ''}
  - &flag_off {type: boolean, default: false}
  - &flag_on {type: boolean, default: true}
  - &any_count {type: integer, default: 0, description: The least number of such characters. -1 forbids them.}

plugins:
  script: {executor: host_agent, install: false}
  default_workflows: *built_in
  agent: *built_in
  cfy_extensions: *built_in
  # Plugin files from the time of Cloudify 3.2 map operations to these four.
  agent_installer: *built_in  # until 1_3
  windows_agent_installer: *built_in  # until 1_3
  plugin_installer: {executor: host_agent, install: false}  # until 1_3
  windows_plugin_installer: {executor: host_agent, install: false}  # until 1_3

node_types:
  cloudify.nodes.Root:
    properties:
      use_external_resource: {type: boolean, default: false, description: Adopt what exists instead of creating it.}
      resource_id: {required: false, description: What the resource is called outside the deployment.}
    interfaces:
      cloudify.interfaces.lifecycle: {
        precreate: {}, create: {}, configure: {}, start: {}, poststart: {},
        prestop: {}, stop: {}, delete: {}, postdelete: {},
        preupdate: {}, update: {}, postupdate: {}, update_config: {}, update_apply: {}, update_postapply: {},
        preheal: {}, heal: {}, postheal: {}, pull: {}, check_drift: {}}
      cloudify.interfaces.validation: {create: {}, delete: {}, check_status: {}, creation: {}, deletion: {}}
      cloudify.interfaces.monitoring: {start: {}, stop: {}}

  # Hosts. Tutti has no agents, so their operations make no task.
  cloudify.nodes.Compute:
    derived_from: cloudify.nodes.Root
    properties:
      ip: {default: '', description: Where the host is reached. A runtime property of this name wins.}
      os_family: {default: linux}
      agent_config:
        type: cloudify.datatypes.AgentConfig
        default: {install_method: remote, port: 22, network: default}
        description: How to log in to the host.
      install_agent: {default: '', description: Older spelling. False means install_method none.}
      cloudify_agent: {default: {}, description: Older spelling of agent_config.}
    interfaces:
      cloudify.interfaces.host: {get_state: {}}
      cloudify.interfaces.monitoring_agent: {install: {}, start: {}, stop: {}, uninstall: {}}
      cloudify.interfaces.cloudify_agent:
        create: {implementation: agent.cloudify_agent.installer.operations.create, executor: &central central_deployment_agent}
        configure: {implementation: agent.cloudify_agent.installer.operations.configure, executor: *central}
        start: {implementation: agent.cloudify_agent.installer.operations.start, executor: *central}
        restart: {implementation: agent.cloudify_agent.installer.operations.restart, executor: *central}
        stop: {implementation: agent.cloudify_agent.installer.operations.stop, executor: *central}
        delete: {implementation: agent.cloudify_agent.installer.operations.delete, executor: *central}
        install_plugins: {implementation: agent.cloudify_agent.operations.install_plugins, executor: host_agent}
        uninstall_plugins: {implementation: agent.cloudify_agent.operations.uninstall_plugins, executor: host_agent}
        restart_amqp: {implementation: agent.cloudify_agent.operations.restart, executor: host_agent}
        stop_amqp: {implementation: agent.cloudify_agent.operations.stop, executor: host_agent}
        create_amqp:
          implementation: agent.cloudify_agent.operations.create_agent_amqp
          executor: *central
          inputs:
            install_agent_timeout: {default: 300}
            manager_ip: *empty_text
            manager_certificate: *empty_text
            stop_old_agent: {default: false}
        validate_amqp:
          implementation: agent.cloudify_agent.operations.validate_agent_amqp
          executor: *central
          inputs: {validate_agent_timeout: {default: 20}}
  cloudify.nodes.Container: {derived_from: cloudify.nodes.Compute}
  cloudify.nodes.Tier: *root

  # Networks
  cloudify.nodes.Network: *root
  cloudify.nodes.Subnet: *root
  cloudify.nodes.Port: *root
  cloudify.nodes.Router: *root
  cloudify.nodes.LoadBalancer: *root
  cloudify.nodes.VirtualIP: *root
  cloudify.nodes.SecurityGroup: *root

  # Storage
  cloudify.nodes.Volume: *root
  cloudify.nodes.ObjectStorage: *root
  cloudify.nodes.FileSystem:
    derived_from: cloudify.nodes.Root
    properties:
      use_external_resource: *flag_off
      partition_type: {type: integer, default: 83, description: As fdisk numbers it.}
      fs_type: {type: string, description: Such as ext4.}
      fs_mount_path: {type: string}
    interfaces:
      cloudify.interfaces.lifecycle:
        configure:
          implementation: &script script.script_runner.tasks.run
          inputs: {script_path: {default: 'file:///opt/manager/resources/cloudify/fs/mkfs.sh'}}

  # Software
  cloudify.nodes.SoftwareComponent: *root
  cloudify.nodes.ApplicationModule: *root
  cloudify.nodes.Database: *root
  cloudify.nodes.ApplicationServer: *software
  cloudify.nodes.DBMS: *software
  cloudify.nodes.MessageBusServer: *software
  cloudify.nodes.WebServer: {<<: *software, properties: {port: {default: 80}}}
  cloudify.nodes.CloudifyManager:
    <<: *software
    properties:
      cloudify_packages: {}
      cloudify:
        default:
          resources_prefix: ''
          cloudify_agent: {user: ubuntu, remote_execution_port: 22, min_workers: 2, max_workers: 5}
          workflows: {task_retries: -1, task_retry_interval: 30}
          policy_engine: {start_timeout: 30}

  # What the manager itself holds: other deployments, blueprints and secrets.
  cloudify.nodes.Component:
    derived_from: cloudify.nodes.Root
    properties:
      resource_config: {type: cloudify.datatypes.Component, default: {}}
      client: &client {type: cloudify.datatypes.RemoteCloudifyManagerClient, default: {}}
      plugins: *empty_dict
      secrets: *empty_dict
    interfaces:
      cloudify.interfaces.lifecycle:
        create: cfy_extensions.cloudify_types.component.upload_blueprint
        configure: cfy_extensions.cloudify_types.component.create
        start:
          implementation: cfy_extensions.cloudify_types.component.execute_start
          inputs:
            workflow_id: {type: string, default: install}
            timeout: {type: integer, default: 1800}
            interval: {type: integer, default: 1}
        stop:
          implementation: cfy_extensions.cloudify_types.component.execute_start
          inputs:
            workflow_id: {default: uninstall}
            resource_config:
              default:
                blueprint: {get_property: [SELF, resource_config, blueprint]}
                deployment: {get_property: [SELF, resource_config, deployment]}
                executions_start_args: {allow_custom_parameters: true}
        delete: cfy_extensions.cloudify_types.component.delete
        refresh: cfy_extensions.cloudify_types.component.refresh
        check_drift: cfy_extensions.cloudify_types.component.check_drift  # since 1_4
        heal: cfy_extensions.cloudify_types.component.heal  # since 1_4
        update: cfy_extensions.cloudify_types.component.update  # since 1_4
      cloudify.interfaces.validation: {check_status: cfy_extensions.cloudify_types.component.check_status}  # since 1_4
  cloudify.nodes.ServiceComponent: {derived_from: cloudify.nodes.Component}
  cloudify.nodes.SharedResource:
    derived_from: cloudify.nodes.Root
    properties:
      resource_config: {type: cloudify.datatypes.SharedResource, default: {}}
      client: *client
    interfaces:
      cloudify.interfaces.lifecycle:
        create: cfy_extensions.cloudify_types.shared_resource.connect_deployment
        delete: cfy_extensions.cloudify_types.shared_resource.disconnect_deployment
        refresh: cfy_extensions.cloudify_types.shared_resource.refresh
        check_drift: cfy_extensions.cloudify_types.shared_resource.check_drift  # since 1_4
      cloudify.interfaces.validation: {check_status: cfy_extensions.cloudify_types.shared_resource.check_status}  # since 1_4
  cloudify.nodes.Blueprint:
    derived_from: cloudify.nodes.Root
    properties:
      resource_config: {type: cloudify.datatypes.Blueprint, default: {}}
      client: *client
      plugins: *empty_dict
      secrets: *empty_dict
    interfaces:
      cloudify.interfaces.lifecycle:
        create: cfy_extensions.cloudify_types.blueprint.upload
        delete: cfy_extensions.cloudify_types.blueprint.delete
  cloudify.nodes.PasswordSecret:
    derived_from: cloudify.nodes.Root
    properties:
      secret_name: *optional_string
      use_secret_if_exists: *flag_off
      length: {type: integer, default: 8}
      uppercase: *any_count
      lowercase: *any_count
      digits: *any_count
      symbols: *any_count
    interfaces:
      cloudify.interfaces.validation: {create: cfy_extensions.cloudify_types.password_secret.creation_validation}
      cloudify.interfaces.lifecycle:
        create: cfy_extensions.cloudify_types.password_secret.create
        delete: cfy_extensions.cloudify_types.password_secret.delete

data_types:
  cloudify.datatypes.AgentConfig:
    properties:
      install_method: {type: string, required: true}
      user: *optional_string
      key: *optional_string
      password: *optional_string
      port: *optional_integer
      env: *optional
      extra: *optional
      network: *optional_string
      service_name: *optional_string
      process_management: *optional
      min_workers: *optional_integer
      max_workers: *optional_integer
      heartbeat: *optional
      disable_requiretty: *optional_boolean
      executable_temp_path: *optional_string
      log_level: *optional_string
      log_max_bytes: *optional_integer
      log_max_history: *optional_integer
      # Tutti's own, for SSH.
      bastion: *optional
      host_key: *optional_string
      passphrase: *optional_string
      boot_timeout: *optional
  cloudify.datatypes.Component:
    properties:
      blueprint: {type: cloudify.datatypes.Blueprint, required: true}
      deployment: {type: cloudify.datatypes.ComponentDeployment, required: true}
      executions_start_args: *empty_dict
  cloudify.datatypes.Blueprint:
    properties:
      id: *optional_string  # until 1_3
      id: {type: blueprint_id, required: false}  # since 1_4
      external_resource: *flag_off
      blueprint_archive: {type: string, default: '', required: true}
      main_file_name: {type: string, default: blueprint.yaml}
      labels: *optional_list
  cloudify.datatypes.ComponentDeployment:
    properties:
      id: *optional_string  # until 1_3
      id: {type: deployment_id, required: false}  # since 1_4
      external_resource: *flag_off
      inputs: *empty_dict
      logs: *optional_boolean
      auto_inc_suffix: *optional_boolean
      labels: *optional_list
  cloudify.datatypes.SharedResource:
    properties:
      deployment: {type: cloudify.datatypes.SharedResourceDeployment, required: true}
  cloudify.datatypes.SharedResourceDeployment:
    properties:
      id: {type: string, required: true}  # until 1_3
      id: {type: deployment_id, required: true}  # since 1_4
  cloudify.datatypes.RemoteCloudifyManagerClient:
    properties:
      protocol: *optional_string
      host: *optional_string
      port: *optional_integer
      api_version: *optional_string
      tenant: *optional_string
      username: *optional_string
      password: *optional_string
      token: *optional_string
      cert: *optional_string
      trust_all: *optional_boolean
      headers: *optional_dict
      query_params: *optional_dict

relationships:
  cloudify.relationships.depends_on:
    properties:
      connection_type: {default: all_to_all, description: Or all_to_one.}
    source_interfaces: &relationship_lifecycle
      cloudify.interfaces.relationship_lifecycle: {
        preconfigure: {}, postconfigure: {}, establish: {}, unlink: {}, check_drift: {},
        update_preconfigure: {}, update_postconfigure: {}, update_establish: {},  # until 1_3
        update: {}}
    target_interfaces: *relationship_lifecycle
  cloudify.relationships.connected_to: {derived_from: cloudify.relationships.depends_on}
  cloudify.relationships.contained_in: {derived_from: cloudify.relationships.depends_on}
  cloudify.relationships.depends_on_lifecycle_operation:
    derived_from: cloudify.relationships.depends_on
    properties:
      operation: {type: string, description: The source starts once the target has got past this operation.}
  cloudify.relationships.depends_on_shared_resource:
    derived_from: cloudify.relationships.depends_on
    target_interfaces: &tell_shared_resource
      cloudify.interfaces.relationship_lifecycle:
        establish: &run_workflow
          implementation: cfy_extensions.cloudify_types.shared_resource.execute_workflow
          inputs:
            workflow_id: {type: string}
            parameters: *empty_dict
            timeout: {type: integer, default: 10}
        unlink: *run_workflow
  cloudify.relationships.connected_to_shared_resource:
    derived_from: cloudify.relationships.connected_to
    target_interfaces: *tell_shared_resource
  cloudify.relationships.file_system_depends_on_volume:
    derived_from: cloudify.relationships.depends_on
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        preconfigure:
          implementation: *script
          inputs:
            script_path: {default: 'file:///opt/manager/resources/cloudify/fs/fdisk.sh'}
            device_name: {default: {get_attribute: [TARGET, device_name]}}
  cloudify.relationships.file_system_contained_in_compute:
    derived_from: cloudify.relationships.contained_in
    source_interfaces:
      cloudify.interfaces.relationship_lifecycle:
        establish:
          implementation: *script
          inputs: {script_path: {default: 'file:///opt/manager/resources/cloudify/fs/mount.sh'}}
        unlink:
          implementation: *script
          inputs: {script_path: {default: 'file:///opt/manager/resources/cloudify/fs/unmount.sh'}}

workflows:
  install:
    mapping: default_workflows.cloudify.plugins.workflows.install
    is_cascading: false
    availability_rules: &until_installed {node_instances_active: [none, partial]}  # since 1_4
    parameters: &filters
      type_names:
        type: list  # since 1_4
        item_type: node_type  # since 1_4
        default: []
        description: Only nodes of these types or their subtypes. Empty selects all.
      node_ids: &node_ids
        type: list  # since 1_4
        item_type: node_id  # since 1_4
        default: []
        description: Only these nodes. Empty selects all.
      node_instance_ids: &node_instance_ids
        type: list  # since 1_4
        item_type: node_instance  # since 1_4
        default: []
        description: Only these instances. Empty selects all.
  uninstall:
    mapping: default_workflows.cloudify.plugins.workflows.uninstall
    is_cascading: false
    availability_rules: &once_installed {node_instances_active: [all, partial]}  # since 1_4
    parameters:
      <<: *filters
      ignore_failure: &ignore_failure {type: boolean, default: false, description: Carry on past a failed uninstall operation.}
      recursive: {type: boolean, default: false, description: First uninstall the deployments whose parent this is.}
  reinstall:
    mapping: default_workflows.cloudify.plugins.workflows.reinstall
    is_cascading: false
    availability_rules: *once_installed  # since 1_4
    parameters: {<<: *filters, ignore_failure: *ignore_failure}
  start:
    mapping: default_workflows.cloudify.plugins.workflows.start
    is_cascading: false
    availability_rules: *until_installed  # since 1_4
    parameters: &one_operation
      <<: *filters
      operation_parms: &more_inputs {default: {}, description: Further inputs for the operation.}
      run_by_dependency_order: &in_order {default: true, description: &order Follow the relationships instead of running all at once.}
  stop:
    mapping: default_workflows.cloudify.plugins.workflows.stop
    is_cascading: false
    availability_rules: *once_installed  # since 1_4
    parameters: *one_operation
  restart:
    mapping: default_workflows.cloudify.plugins.workflows.restart
    is_cascading: false
    availability_rules: *once_installed  # since 1_4
    parameters: {<<: *filters, stop_parms: *more_inputs, start_parms: *more_inputs, run_by_dependency_order: *in_order}
  pull:
    mapping: default_workflows.cloudify.plugins.workflows.pull
    is_cascading: false
    availability_rules: *once_installed  # since 1_4
    parameters: *one_operation
  execute_operation:
    mapping: default_workflows.cloudify.plugins.workflows.execute_operation
    is_cascading: false
    parameters:
      <<: *filters
      operation:
        type: operation_name  # since 1_5
        description: Its full name, such as cloudify.interfaces.lifecycle.start.
      operation_kwargs: *more_inputs
      allow_kwargs_override: {default: null, description: Let operation_kwargs replace inputs that the blueprint sets.}
      run_by_dependency_order: &in_any_order {default: false, description: *order}
  check_status:
    mapping: default_workflows.cloudify.plugins.workflows.check_status
    is_cascading: true  # until 1_3
    is_cascading: false  # since 1_4
    availability_rules: *once_installed  # since 1_4
    parameters: {<<: *filters, run_by_dependency_order: *in_any_order}
  check_drift:
    mapping: default_workflows.cloudify.plugins.workflows.check_drift
    is_cascading: true  # until 1_3
    is_cascading: false  # since 1_4
    availability_rules: *once_installed  # since 1_4
    parameters:
      <<: *filters
      run_by_dependency_order: *in_any_order  # until 1_4
      run_by_dependency_order: *in_order  # since 1_5
  heal:
    mapping: default_workflows.cloudify.plugins.workflows.auto_heal_reinstall_node_subgraph
    is_cascading: false
    availability_rules: *once_installed  # since 1_4
    parameters:
      node_instance_id:
        type: node_instance  # since 1_4
        required: false
        description: The instance that failed. Without it, every instance is considered.
      diagnose_value: {default: Not provided, description: The reason. It is only logged.}
      ignore_failure: {<<: *ignore_failure, default: true}
      check_status: {<<: *flag_on, description: Check afresh which instances are unwell.}
      allow_reinstall: {<<: *flag_on, description: Reinstall what its heal operation does not mend.}
      force_reinstall: {<<: *flag_off, description: Reinstall without checking or healing first.}
  scale:
    mapping: default_workflows.cloudify.plugins.workflows.scale_entity
    is_cascading: false
    availability_rules: *once_installed  # since 1_4
    parameters:
      scalable_entity_name:
        required: false  # until 1_2
        description: The node or scaling group.
      node_id: {required: false, description: Older spelling of scalable_entity_name.}  # until 1_2
      delta: {type: integer, default: 1, description: How many instances to add. A negative number removes.}
      scale_compute:
        default: true  # until 1_2
        default: false  # since 1_3
        description: Scale the node's host instead of the node.
      include_instances: {default: null, description: Instances to remove first.}
      exclude_instances: {default: null, description: Instances never to remove.}
      ignore_failure: *ignore_failure
      rollback_if_failed: {default: true, description: Remove the new instances if their install fails.}
      abort_started: {<<: *flag_off, description: First undo a scaling that was left unfinished.}
  rollback:
    mapping: default_workflows.cloudify.plugins.workflows.rollback
    availability_rules: *once_installed  # since 1_4
    parameters:
      <<: *filters
      full_rollback: {<<: *flag_off, description: Go on to uninstall everything.}
  validate_agents:
    mapping: default_workflows.cloudify.plugins.workflows.validate_agents
    is_cascading: false
    availability_rules: &with_hosts {<<: *once_installed, node_types_required: [cloudify.nodes.Compute]}  # since 1_4
    parameters: &agent_filters
      node_ids: *node_ids
      node_instance_ids: *node_instance_ids
      install_methods: {default: null}
  install_new_agents:
    mapping: default_workflows.cloudify.plugins.workflows.install_new_agents
    is_cascading: false
    availability_rules: *with_hosts  # since 1_4
    parameters:
      <<: *agent_filters
      install: *flag_on
      validate: *flag_on
      stop_old_agent: *flag_off
      install_agent_timeout: {default: 300}
      install_script: *empty_text
      manager_ip: *empty_text
      manager_certificate: *empty_text

# Groups may still name these. Nothing evaluates them.
policy_types:
  cloudify.policies.types.host_failure:
    source: file:///opt/manager/resources/cloudify/policies/host_failure.clj
    properties: &any_policy
      service: {default: [service]}
      policy_operates_on_group: {default: false}
      is_node_started_before_workflow: {default: true}
      interval_between_workflows: {default: 300}
  cloudify.policies.types.threshold:
    source: file:///opt/manager/resources/cloudify/policies/threshold.clj
    properties: &threshold_policy
      <<: *any_policy
      service: {default: service}
      threshold: {}
      upper_bound: {default: true}
      stability_time: {default: 0}
  cloudify.policies.types.ewma_stabilized:
    source: file:///opt/manager/resources/cloudify/policies/ewma_stabilized.clj
    properties: {<<: *threshold_policy, ewma_timeless_r: {default: 0.5}}

policy_triggers:
  cloudify.policies.triggers.execute_workflow:
    source: file:///opt/manager/resources/cloudify/triggers/execute_workflow.clj
    parameters:
      workflow: {}
      workflow_parameters: {default: {}}
      force: {default: false}
      allow_custom_parameters: {default: false}
      socket_timeout: {default: 1000}
      conn_timeout: {default: 1000}
