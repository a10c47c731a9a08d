Executions:
  schemas:
    ExecutionSettings:
      task_retries: integer
      task_retry_interval: number In seconds
      subgraph_retries: integer
      concurrency: integer
      wait_after_fail: number In seconds
    Execution:
      +: Owned ExecutionSettings
      id: string
      workflow_id: string
      deployment_id: string
      deployment_display_name: string
      blueprint_id: string
      status: string It ends as terminated (success), failed or cancelled
      status_display: string
      error: string
      parameters: object
      started_at: time
      ended_at: time
      is_dry_run: boolean
      total_operations: integer
      finished_operations: integer
    Operation:
      tasks_graph_id: string
      dependencies: [string]
      parameters: object
      id: string
      name: string
      state: string
      execution_id: string
      node_id: string
      node_instance_id: string
      attempt: integer
      max_retries: integer
      started_at: time
      ended_at: time
      retry_at: time
      message: string
  routes:
    GET /executions: {summary: List executions, lists: Execution}
    POST /executions:
      summary: Start a workflow
      body:
        +: ExecutionSettings
        deployment_id!: string
        workflow_id!: string
        parameters: object
        allow_custom_parameters: boolean
        dry_run: boolean
        scheduled_time: string Makes a schedule that runs once
        queue: boolean Wait for a busy deployment
        force: boolean Run alongside what is running
      status: 201
      returns: Execution
    DELETE /executions:
      summary: Delete the executions that match the query's filters and have ended
      body: {keep_last: integer, to_datetime: time}
      returns: {items: [{count: integer}], metadata: ListMetadata}
    GET /executions/{id}:
      summary: Read an execution
      query: {_include: string, _wait: number Seconds to wait for its end}
      returns: Execution
    POST /executions/{id}:
      summary: Cancel or resume an execution
      body: {+: ExecutionSettings, action!: cancel|force-cancel|kill|resume|force-resume}
      returns: Execution
    GET /tasks_graphs:
      summary: List an execution's task graphs
      query: {execution_id!: string, name: string}
      lists: {+: Owned, id: string, name: string, execution_id: string}
    GET /operations/{id}: {summary: Read an operation, returns: Operation}
    GET /operations:
      summary: List operations
      query: {execution_id: string, graph_id: string, state: string, skip_internal: boolean}
      lists: Operation
