Schedules:
  schemas:
    ScheduleDetails:
      workflow_id: string
      parameters: object
      execution_arguments: object
      since: time
      until: time
      slip: integer Minutes by which a run may be late
      stop_on_fail: boolean
      enabled: boolean
    Recurrence:
      rrule: string In iCalendar's form
      recurrence: string Such as 30 min
      weekdays: [string]
      count: integer
    Schedule:
      +: Owned ScheduleDetails
      id: string
      deployment_id: string
      rule: Recurrence
      next_occurrence: time
      all_next_occurrences: [string]
      latest_execution: string
      latest_execution_status: string
      error: string Why its last occurrence started nothing
  routes:
    GET /execution-schedules: {summary: List schedules, lists: Schedule}
    GET /execution-schedules/{id}:
      summary: Read a schedule
      query: &deployment {deployment_id!: string}
      returns: Schedule
    PUT /execution-schedules/{id}:
      summary: Make a schedule
      query: *deployment
      body: &schedule {+: ScheduleDetails Recurrence}
      status: 201
      returns: Schedule
    PATCH /execution-schedules/{id}:
      summary: Change a schedule
      query: *deployment
      body: *schedule
      status: 201
      returns: Schedule
    DELETE /execution-schedules/{id}: {summary: Delete a schedule, query: *deployment, status: 204}
