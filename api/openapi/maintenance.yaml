Maintenance:
  schemas:
    Maintenance:
      status: deactivated|activating|activated
      activated_at: string
      activation_requested_at: string
      requested_by: string
      remaining_executions: [object]
  routes:
    GET /maintenance: {summary: The state of maintenance mode, returns: Maintenance}
