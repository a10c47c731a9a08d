Events:
  schemas:
    Event:
      type: cloudify_event|cloudify_log
      event_type: string
      level: string
      message: string
      timestamp: time
      reported_timestamp: time
      blueprint_id: string
      deployment_id: string
      execution_id: string
      workflow_id: string
      node_name: string
      node_instance_id: string
      source_id: string
      target_id: string
      operation: string
      sequence: integer Within the execution, from 1
  routes:
    GET /events:
      summary: List events and log lines
      query:
        execution_id: string
        is_verbose: boolean False leaves out instances' changes of state and debug lines
        _after: integer Only those with a higher sequence
        _range: ['string FIELD,FROM,TO']
      lists: Event
    DELETE /events:
      summary: Delete the events that match, of executions that have ended
      query: {deployment_id!: string}
      returns: {items: [integer How many], metadata: ListMetadata}
