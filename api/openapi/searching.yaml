Searching:
  schemas:
    FilterRule:
      type!: label|attribute
      key!: string
      operator!: any_of|not_any_of|is_not|is_null|is_not_null|contains|not_contains|starts_with|ends_with|is_not_empty
      values!: [string]
    Filter:
      +: Owned
      id: string
      value: [FilterRule]
      labels_filter_rules: [FilterRule]
      attrs_filter_rules: [FilterRule]
      is_system_filter: boolean
      updated_at: time
    FilterChange: {filter_rules: [FilterRule], visibility: private|tenant|global}
    Search: {filter_rules: [FilterRule], constraints: object As an input has them}
    Workflow: {name: string, plugin: string, operation: string, parameters: object, is_available: boolean}
  routes:
    GET /filters/blueprints: {summary: List stored filters of blueprints, lists: Filter}
    GET /filters/blueprints/{id}: {summary: Read a filter, returns: Filter}
    PUT /filters/blueprints/{id}: {summary: Store a filter, body: FilterChange, returns: Filter}
    PATCH /filters/blueprints/{id}: {summary: Change a filter, body: FilterChange, returns: Filter}
    DELETE /filters/blueprints/{id}: {summary: Delete a filter, status: 204}
    GET /labels/blueprints: {summary: List the keys of labels, query: {_reserved: boolean}, lists: string}
    GET /labels/blueprints/{key}: {summary: List the values of a label, lists: string}
    GET /filters/deployments: {summary: List stored filters of deployments, lists: Filter}
    GET /filters/deployments/{id}: {summary: Read a filter, returns: Filter}
    PUT /filters/deployments/{id}: {summary: Store a filter, body: FilterChange, returns: Filter}
    PATCH /filters/deployments/{id}: {summary: Change a filter, body: FilterChange, returns: Filter}
    DELETE /filters/deployments/{id}: {summary: Delete a filter, status: 204}
    GET /labels/deployments: {summary: List the keys of labels, query: {_reserved: boolean}, lists: string}
    GET /labels/deployments/{key}: {summary: List the values of a label, lists: string}
    POST /searches/blueprints: {summary: Search blueprints, body: Search, lists: Blueprint}
    POST /searches/deployments: {summary: Search deployments, body: Search, lists: Deployment}
    POST /searches/nodes: {summary: Search nodes, body: Search, lists: Node}
    POST /searches/node-instances: {summary: Search node instances, body: Search, lists: NodeInstance}
    POST /searches/secrets: {summary: Search secrets, body: Search, lists: Secret}
    POST /searches/workflows: {summary: Search workflows, body: Search, lists: Workflow}
    GET /workflows:
      summary: List the workflows of the deployments that the filters select
      query: {_common_only: boolean Only those that all of them have}
      lists: Workflow
    GET /summary/blueprints:
      summary: Count blueprints by a field
      query: &by {_target_field!: string, _sub_field: string}
      lists: object
    GET /summary/deployments: {summary: Count deployments by a field, query: *by, lists: object}
    GET /summary/nodes: {summary: Count nodes by a field, query: *by, lists: object}
    GET /summary/node_instances: {summary: Count node instances by a field, query: *by, lists: object}
    GET /summary/executions: {summary: Count executions by a field, query: *by, lists: object}
    GET /summary/execution_schedules: {summary: Count execution schedules by a field, query: *by, lists: object}
    POST /evaluate/functions:
      summary: Evaluate functions in a deployment
      body: {deployment_id!: string, payload!: object, context: {self: string, source: string, target: string}}
      returns: {deployment_id: string, payload: any}
