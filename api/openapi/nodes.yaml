Nodes:
  schemas:
    Node:
      +: Owned
      id: string
      deployment_id: string
      blueprint_id: string
      type: string
      type_hierarchy: [string]
      host_id: string
      properties: object
      operations: object
      relationships: [object]
      actual_number_of_instances: integer
    NodeInstance:
      +: Owned
      id: string
      node_id: string
      deployment_id: string
      host_id: string
      index: integer
      state: string
      version: integer
      runtime_properties: object
      system_properties: object
      relationships: [object]
      scaling_groups: [object]
      has_configuration_drift: boolean
      is_status_check_ok: boolean
  routes:
    GET /nodes:
      summary: List nodes
      query: {deployment_id: string, _evaluate_functions: boolean}
      lists: Node
    GET /node-instances:
      summary: List node instances
      query: {deployment_id: string}
      lists: NodeInstance
    GET /node-instances/{id}: {summary: Read a node instance, returns: NodeInstance}
    PATCH /node-instances/{id}:
      summary: Change a node instance
      body: {version!: integer, state: string, runtime_properties: object, system_properties: object}
      returns: NodeInstance
