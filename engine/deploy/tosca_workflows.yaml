# The workflows that every TOSCA deployment has, in the stored form of a plan.
workflows:
  install:
    plugin: default_workflows
    task: cloudify.plugins.workflows.install
    availability_rules: {node_instances_active: [none, partial]}
    parameters: &filters
      type_names: {type: list, default: [], description: Only nodes of these types or their subtypes.}
      node_ids: {type: list, default: [], description: Only these nodes.}
      node_instance_ids: {type: list, default: [], description: Only these instances.}
  uninstall: &once_installed
    plugin: default_workflows
    task: cloudify.plugins.workflows.uninstall
    availability_rules: {node_instances_active: [all, partial]}
    parameters:
      <<: *filters
      ignore_failure: &ignore_failure {type: boolean, default: false, description: Carry on past a failed uninstall operation.}
      recursive: {type: boolean, default: false, description: First uninstall the deployments whose parent this is.}
  reinstall:
    <<: *once_installed
    task: cloudify.plugins.workflows.reinstall
    parameters: {<<: *filters, ignore_failure: *ignore_failure}
  start:
    <<: *once_installed
    task: cloudify.plugins.workflows.start
    parameters: *filters
  stop:
    <<: *once_installed
    task: cloudify.plugins.workflows.stop
    parameters: *filters
  restart:
    <<: *once_installed
    task: cloudify.plugins.workflows.restart
    parameters: *filters
  rollback:
    <<: *once_installed
    task: cloudify.plugins.workflows.rollback
    parameters:
      <<: *filters
      full_rollback: {type: boolean, default: false, description: Go on to uninstall everything.}
  heal:
    <<: *once_installed
    task: cloudify.plugins.workflows.heal
    parameters:
      node_instance_id: {type: string, required: false, description: "The instance that failed. Without it, every instance is considered."}
      ignore_failure: {<<: *ignore_failure, default: true}
      force_reinstall: {type: boolean, default: false, description: Reinstall without checking or healing first.}
  scale:
    <<: *once_installed
    task: cloudify.plugins.workflows.scale
    parameters:
      scalable_entity_name: {type: string, description: The node.}
      delta: {type: integer, default: 1, description: How many instances to add. A negative number removes.}
      scale_compute: {type: boolean, default: false, description: Scale the node's host instead of the node.}
      include_instances: {default: null, description: Instances to remove first.}
      exclude_instances: {default: null, description: Instances never to remove.}
      ignore_failure: *ignore_failure
      rollback_if_failed: {type: boolean, default: true, description: Remove the new instances if their install fails.}
      abort_started: {type: boolean, default: false, description: First undo a scaling that was left unfinished.}
  execute_operation:
    plugin: default_workflows
    task: cloudify.plugins.workflows.execute_operation
    parameters:
      <<: *filters
      operation: {type: string, description: "Its full name, such as Standard.start."}
      operation_kwargs: {default: {}, description: Further inputs for the operation.}
      allow_kwargs_override: {type: boolean, default: false, description: Let operation_kwargs replace inputs that the template sets.}
      run_by_dependency_order: {type: boolean, default: false, description: Follow the relationships instead of running all at once.}
