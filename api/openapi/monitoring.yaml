Monitoring:
  schemas:
    Progress:
      id!: string
      workflow_id!: string
      status!: string
      error!: string
      started_at: time
      ended_at: time
      total_operations!: integer
      finished_operations!: integer
    DeploymentStatus:
      id!: string
      display_name!: string
      blueprint_id!: string
      tenant_name!: string
      deployment_status!: good|in_progress|requires_attention
      installation_status!: active|inactive
      instances!: {total!: integer, states!: object How many are in each state}
      execution!: Progress The latest
  routes:
    GET /deployments/{id}/status:
      summary: A deployment's status, its instances' states and its latest execution's progress
      headers: {If-None-Match: string An earlier answer's ETag}
      returns: DeploymentStatus
    GET /stream:
      summary: Follow events, log lines and changes
      description: >-
        Server-sent events, named ready, event, log, instance, execution, deployment,
        deployment_deleted and reset.
      query:
        deployment_id: string
        execution_id: string Also replays its earlier events
        type: [event|log|instance|execution|deployment]
        _all_tenants: boolean
        _last_event_id: string For clients that cannot set the header
      headers: {Last-Event-ID: string Where to resume}
      media_type: text/event-stream
      returns: string
    GET /metrics: {summary: Metrics for Prometheus, media_type: text/plain, returns: string}
    GET /openapi.json: {summary: This document, returns: object}
