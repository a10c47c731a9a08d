Groups:
  schemas:
    DeploymentGroup:
      +: Owned
      id: string
      description: string
      default_blueprint_id: string
      default_inputs: object
      deployment_ids: [string]
      labels: [Label]
      creation_counter: integer
    GroupMembers:
      deployment_ids: [string]
      filter_id: string
      filter_rules: [FilterRule]
      deployments_from_group: string
    NewMembers:
      +: GroupMembers
      new_deployments: [{id: string, display_name: string, inputs: object, labels: [object], site_name: string}]
    ExecutionGroup:
      +: Owned
      id: string
      deployment_group_id: string
      workflow_id: string
      concurrency: integer
      status: pending|queued|started|terminated|failed
      success_group_id: string
      failure_group_id: string
      execution_ids: [string]
  routes:
    GET /deployment-groups: {summary: List deployment groups, lists: DeploymentGroup}
    GET /deployment-groups/{id}: {summary: Read a deployment group, returns: DeploymentGroup}
    PUT /deployment-groups/{id}:
      summary: Make or change a deployment group
      description: The deployments that it selects replace the members.
      body:
        +: NewMembers
        description: string
        blueprint_id: string
        default_inputs: object
        labels: [object]
        visibility: private|tenant|global
      returns: DeploymentGroup
    PATCH /deployment-groups/{id}:
      summary: Add or remove members
      body: {add: NewMembers, remove: GroupMembers}
      returns: DeploymentGroup
    DELETE /deployment-groups/{id}:
      summary: Delete a deployment group
      query: {delete_deployments: boolean, force: boolean, recursive: boolean}
      status: 204
    GET /execution-groups:
      summary: List execution groups
      query: {_get_data: boolean Also their execution ids}
      lists: ExecutionGroup
    POST /execution-groups:
      summary: Run a workflow on each member of a deployment group
      body:
        deployment_group_id!: string
        workflow_id!: string
        default_parameters: object
        parameters: object By deployment id
        concurrency: integer How many executions at once
        force: boolean
      returns: ExecutionGroup
    GET /execution-groups/{id}: {summary: Read an execution group, returns: ExecutionGroup}
    POST /execution-groups/{id}:
      summary: Cancel or resume its executions
      body: {action!: cancel|force-cancel|kill|resume|force-resume}
      returns: ExecutionGroup
    PATCH /execution-groups/{id}:
      summary: Change its concurrency, or the groups that collect its deployments
      body: {concurrency: integer, success_group_id: string, failure_group_id: string}
      returns: ExecutionGroup
