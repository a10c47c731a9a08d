Monitoring:
  routes:
    GET /openapi.json: {summary: This document, returns: object}
