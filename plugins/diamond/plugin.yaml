# Diamond collected metrics through Cloudify's agents. Its operations are skipped, with a warning.
plugins:
  diamond: {executor: host_agent, install: false, package_name: cloudify-diamond-plugin, package_version: 1.3.17}
