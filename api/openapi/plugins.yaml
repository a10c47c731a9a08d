Plugins:
  schemas:
    Plugin: {id: string, package_name: string, package_version: string, implementations: [string]}
  routes:
    GET /plugins: {summary: List plugins, lists: Plugin}
