tosca_definitions_version: cloudify_dsl_1_1
description: Too new for its version.
inputs:
  first: {required: false}
  second: {required: false}
