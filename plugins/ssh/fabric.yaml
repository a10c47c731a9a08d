# Runs scripts and commands on another machine, over SSH. It has tasks, and no types.
plugins:
  fabric:
    executor: central_deployment_agent
    package_name: cloudify-fabric-plugin
    package_version: '2.0.7'
    install: false
