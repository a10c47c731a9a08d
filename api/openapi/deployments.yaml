Deployments:
  schemas:
    Deployment:
      +: Owned
      id: string
      blueprint_id: string
      display_name: string
      description: string
      updated_at: time
      labels: [Label]
      inputs: object
      outputs: object Their definitions
      capabilities: object Their definitions
      workflows: [object]
      groups: object
      scaling_groups: object
      site_name: string
      deployment_groups: [string]
      create_execution: string
      latest_execution: string
      latest_execution_status: completed|failed|cancelled|in_progress
      latest_execution_workflow_id: string
      latest_execution_total_operations: integer
      latest_execution_finished_operations: integer
      installation_status: active|inactive
      deployment_status: good|in_progress|requires_attention
      environment_type: string
      has_sub_deployments: boolean
      sub_services_count: integer
      sub_services_status: string
      sub_environments_count: integer
      sub_environments_status: string
      drifted_instances: integer
      unavailable_instances: integer
  routes:
    GET /deployments:
      summary: List deployments
      query:
        _get_data: boolean Also their workflows
        _search_name: string Part of the display name
        _filter_id: string A stored filter
        _group_id: string A deployment group
        _dependencies_of: string Those that this deployment uses
      lists: Deployment
    GET /deployments/{id}:
      summary: Read a deployment
      query: {_include: string, all_sub_deployments: boolean}
      returns: Deployment
    GET /deployments/{id}/outputs:
      summary: Evaluate its outputs
      returns: {deployment_id: string, outputs: object}
    GET /deployments/{id}/capabilities:
      summary: Evaluate its capabilities
      returns: {deployment_id: string, capabilities: object}
    PUT /deployments/{id}:
      summary: Create a deployment
      body:
        blueprint_id!: string
        inputs: object
        display_name: string
        labels: [object]
        visibility: private|tenant|global
        runtime_only_evaluation: boolean
        site_name: string
      status: 201
      returns: Deployment
    PATCH /deployments/{id}:
      summary: Edit a deployment's details
      body: {display_name: string, labels: [object], creator: string, visibility: private|tenant|global}
      returns: Deployment
    PATCH /deployments/{id}/set-visibility:
      summary: Widen a deployment's visibility
      body: {visibility!: tenant|global}
      returns: Deployment
    POST /deployments/{id}/set-site:
      summary: Move a deployment to a site, or away from its site
      body: {site_name: string, detach_site: boolean}
      returns: Deployment
    DELETE /deployments/{id}:
      summary: Delete a deployment, with its executions and events
      query: {force: boolean Even if it is installed or used, recursive: boolean Its children too}
      status: 204
