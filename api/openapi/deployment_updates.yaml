Deployment updates:
  schemas:
    DeploymentUpdate:
      +: Owned
      id: string
      deployment_id: string
      execution_id: string
      state: string
      old_blueprint_id: string
      new_blueprint_id: string
      old_inputs: object
      new_inputs: object
      steps: [object]
  routes:
    GET /deployment-updates: {summary: List updates, lists: DeploymentUpdate}
    GET /deployment-updates/{id}: {summary: Read an update, returns: DeploymentUpdate}
    POST /deployment-updates/{id}/update/initiate:
      summary: Update or preview the deployment with this id
      body:
        +: ExecutionSettings
        blueprint_id: string
        inputs: object
        preview: boolean
        force: boolean
        skip_install: boolean
        skip_uninstall: boolean
        skip_reinstall: boolean
        skip_drift_check: boolean
        skip_heal: boolean
        force_reinstall: boolean
        install_first: boolean
        ignore_failure: boolean
        reinstall_list: [string]
      returns: DeploymentUpdate
