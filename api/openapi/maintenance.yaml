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
    POST /maintenance/activate:
      summary: Let what runs finish, and start nothing
      description: Answers 304 if it is on already.
      returns: Maintenance
    POST /maintenance/deactivate:
      summary: End maintenance mode
      description: Answers 304 if it is off already.
      returns: Maintenance
