Webhooks:
  schemas:
    WebhookSettings:
      url: string Shown without its credentials and query
      secret: string Made up unless given, and shown only at creation
      deployment_id: string Only this deployment's executions
      workflow_id: string Only this workflow's
      statuses: [terminated|failed|cancelled Only these ends]
    Webhook: {+: Owned WebhookSettings, id: string}
    Delivery:
      id: string The message's webhook-id
      created_at: time
      state: pending|delivered|failed
      attempts: integer
      next_attempt_at: time
      error: string Of the last attempt
      execution: Progress
  routes:
    GET /webhooks: {summary: List webhooks, lists: Webhook}
    PUT /webhooks/{id}:
      summary: Have a URL told when executions end
      body: {+: WebhookSettings, url!: string}
      status: 201
      returns: Webhook
    GET /webhooks/{id}: {summary: Read a webhook, returns: Webhook}
    PATCH /webhooks/{id}: {summary: Change a webhook, body: WebhookSettings, returns: Webhook}
    DELETE /webhooks/{id}: {summary: Delete a webhook and what it has not been sent, status: 204}
    GET /webhooks/{id}/deliveries: {summary: List its pending and latest messages, lists: Delivery}
