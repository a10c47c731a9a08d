Common:
  schemas:
    Error:
      message!: string
      error_code!: string
      server_traceback: string Always null
      diagnostics: [object A problem in a blueprint and its place]
      err_filter_rule: any
      err_reason: string
    ListMetadata:
      pagination: {total!: integer, size: integer, offset: integer}
      filtered: integer
    Owned:
      visibility: private|tenant|global
      resource_availability: string
      private_resource: boolean
      tenant_name: string
      created_by: string
      created_at: time
    Label: {key: string, value: string, created_at: time, created_by: string}
