Plugins:
  schemas:
    Plugin:
      +: Owned
      id: string
      package_name: string
      package_version: string
      title: string
      uploaded_at: time
      is_built_in: boolean
      implementations: [string A task that an executor serves]
      unserved_implementations: [string A task that none does]
  routes:
    GET /plugins: {summary: List plugins, lists: Plugin}
    POST /plugins:
      summary: Upload a plugin, for its types
      query: {title: string, visibility: private|tenant|global, plugin_archive_url: string}
      body: binary An archive of its YAML files and perhaps a wagon
      status: 201
      returns: Plugin
    GET /plugins/{id}: {summary: Read a plugin, returns: Plugin}
    GET /plugins/{id}/archive: {summary: Download it as it was uploaded, returns: binary}
    GET /plugins/{id}/yaml:
      summary: Download its types
      query: {dsl_version: string Such as 1_4}
      returns: binary
    PATCH /plugins/{id}:
      summary: Edit a plugin's details
      body: {title: string, creator: string, visibility: private|tenant|global}
      returns: Plugin
    PATCH /plugins/{id}/set-visibility:
      summary: Widen a plugin's visibility
      body: {visibility!: tenant|global}
      returns: Plugin
    DELETE /plugins/{id}:
      summary: Delete a plugin
      body: {force: boolean Even if a blueprint imports it}
      status: 204
