Secrets:
  schemas:
    Secret: {+: Owned, key: string, value: any Not in a list, is_hidden_value: boolean, schema: object, updated_at: time}
  routes:
    GET /secrets: {summary: List secrets, lists: Secret}
    GET /secrets/{id}: {summary: Read a secret, returns: Secret}
    PUT /secrets/{id}:
      summary: Create a secret
      body: {value!: any, update_if_exists: boolean, schema: object A JSON Schema, is_hidden_value: boolean, visibility: private|tenant|global}
      returns: Secret
    PATCH /secrets/{id}:
      summary: Change a secret
      body: {value: any, is_hidden_value: boolean, visibility: private|tenant|global}
      returns: Secret
    PATCH /secrets/{id}/set-visibility:
      summary: Widen a secret's visibility
      body: {visibility!: tenant|global}
      returns: Secret
    DELETE /secrets/{id}: {summary: Delete a secret, status: 204}
