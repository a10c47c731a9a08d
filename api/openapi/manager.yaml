Manager:
  routes:
    GET /version:
      summary: The program's version
      returns: {version: string, edition: string, distribution: string}
    GET /status:
      summary: Whether the manager and its store work
      query: {summary: boolean}
      returns: {status: OK|Fail, services: object}
    GET /provider/context:
      summary: An empty provider context
      returns: {id: string, name: string, context: object}
    GET /managers: {summary: List the managers of a cluster, lists: object}
    GET /brokers: {summary: List the brokers of a cluster, lists: object}
    GET /db-nodes: {summary: List the database nodes of a cluster, lists: object}
