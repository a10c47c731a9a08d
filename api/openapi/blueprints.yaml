Blueprints:
  schemas:
    Blueprint:
      +: Owned
      id: string
      main_file_name: string
      description: string
      digest: string The SHA-256 of its archive
      state: string
      error: string
      updated_at: time
      labels: [Label]
      upload_execution: Execution
      plan: object
  routes:
    GET /blueprints: {summary: List blueprints, lists: Blueprint}
    GET /blueprints/{id}: {summary: Read a blueprint, returns: Blueprint}
    GET /blueprints/{id}/archive: {summary: Download the archive as it was uploaded, returns: binary}
    PUT /blueprints/{id}:
      summary: Upload a blueprint
      description: Also takes multipart/form-data, with the parts blueprint_archive and params.
      query: &upload
        application_file_name: string
        blueprint_archive_url: string In place of the body
        visibility: private|tenant|global
        labels: [string KEY=VALUE]
      body: binary A zip, tar, tar.gz or tar.bz2 archive
      status: 201
      returns: Blueprint
    PUT /blueprints/{id}/validate:
      summary: Check a blueprint, and keep nothing
      description: With diagnostics=true it answers 201, and gives the warnings.
      query: *upload
      body: binary
      status: 204
    GET /blueprints/{id}/icon: {summary: Download its icon, returns: binary}
    PATCH /blueprints/{id}/icon:
      summary: Set its icon, or remove it with an empty body
      body: binary
      returns: Blueprint
    PATCH /blueprints/{id}:
      summary: Edit a blueprint's details
      body: {description: string, labels: [object], creator: string, visibility: private|tenant|global}
      returns: Blueprint
    PATCH /blueprints/{id}/set-visibility:
      summary: Widen a blueprint's visibility
      body: {visibility!: tenant|global}
      returns: Blueprint
    DELETE /blueprints/{id}:
      summary: Delete a blueprint
      query: {force: boolean Even if another imports it}
      status: 204
