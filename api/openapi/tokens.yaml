Tokens:
  schemas:
    Token:
      id: string
      value: string Whole only when it is made
      username: string
      role: string
      description: string
      expiration_date: time
      last_used: time
  routes:
    GET /tokens: {summary: List tokens, lists: Token}
    GET /tokens/{id}: {summary: Read a token, returns: Token}
    POST /tokens:
      summary: Make a token
      body: {description: string, expiration_date: string, username: string Only from a sys_admin}
      returns: Token
    DELETE /tokens/{id}: {summary: Revoke a token, status: 204}
