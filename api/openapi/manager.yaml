Manager:
  schemas:
    Setting: {name: string, value: any, scope: string, is_editable: boolean}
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
    GET /cluster-status:
      summary: The same as the status
      query: {summary: boolean}
      returns: {status: OK|Fail, services: object}
    GET /idp: {summary: Where users are kept, returns: string Always local}
    GET /config:
      summary: List the settings that clients ask about
      query: {scope: rest|workflow}
      returns: {metadata: object, items: [Setting], authorization: object}
    GET /config/{name}: {summary: Read a setting, returns: Setting}
    PUT /config/{name}:
      summary: Answers that no setting is editable
      status: 409
      returns: Error
