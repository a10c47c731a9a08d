Access:
  schemas:
    Session:
      username: string
      role: sys_admin|default
      csrf_token: string To send as X-CSRF-Token with whatever is not GET or HEAD
      tenants: object Each tenant's name, to the `role` and the `permissions` there
    User:
      username: string
      role: sys_admin|default
      active: boolean
      is_locked: boolean After too many wrong passwords
      tenants: any A count; with _get_data, the role in each
      tenant_roles: object
      created_at: time
      first_login_at: time
      last_login_at: time
      show_getting_started: boolean
    Tenant:
      name: string
      users: any A count; with _get_data, and for its managers, each member's role
      user_roles: object
    Membership: {tenant_name!: string, username!: string, role: manager|user|operations|viewer}
    AuditEntry:
      id: integer
      created_at: string In UTC, without a zone
      creator_name: string
      operation: create|update|delete
      ref_table: string The kind of resource
      ref_id: string
      ref_identifier: {id: string, tenant_name: string}
      execution_id: string Of the workflow that made the change, if one did
      request: string Method and path, and the names in the body
      address: string
      failed: boolean The request changed something, and then failed
  routes:
    POST /session:
      summary: Log in, and get a session's cookie
      body: {username!: string, password!: string}
      returns: Session
      public: true
    GET /session: {summary: Who is logged in and what they may do, returns: Session}
    DELETE /session: {summary: Log out, status: 204}

    GET /user: {summary: Read one's own user, returns: User}
    GET /users: {summary: List users, lists: User}
    PUT /users:
      summary: Create a user
      body: {username!: string, password!: string, role: sys_admin|default}
      status: 201
      returns: User
    GET /users/{id}: {summary: Read a user, returns: User}
    POST /users/{id}:
      summary: Change a user's password or role
      body: {password: string, role: sys_admin|default, show_getting_started: boolean}
      returns: User
    DELETE /users/{id}: {summary: Delete a user who owns nothing, status: 204}
    POST /users/active/{id}:
      summary: Let a user log in, or stop that
      body: {action!: activate|deactivate}
      returns: User
    POST /users/unlock/{id}: {summary: Forget a user's wrong passwords, returns: User}

    GET /tenants: {summary: List one's tenants, lists: Tenant}
    GET /tenants/{id}: {summary: Read a tenant, returns: Tenant}
    POST /tenants/{id}: {summary: Create a tenant, status: 201, returns: Tenant}
    DELETE /tenants/{id}: {summary: Delete an empty tenant, status: 204}
    PUT /tenants/users: {summary: Add a member to a tenant, body: Membership, returns: Tenant}
    PATCH /tenants/users: {summary: Change a member's role, body: Membership, returns: Tenant}
    DELETE /tenants/users: {summary: Remove a member from a tenant, body: Membership, status: 204}

    GET /audit:
      summary: List who changed what
      query: {since: string, before: string, order_by: string, desc: boolean, offset: integer, size: integer}
      lists: AuditEntry
    DELETE /audit:
      summary: Delete old entries
      query: {before!: string}
      returns: {deleted: integer}
