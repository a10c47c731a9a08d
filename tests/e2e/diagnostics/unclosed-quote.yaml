tosca_definitions_version: cloudify_dsl_1_5
imports: [cloudify/types/types.yaml]
description: "A quote is missing
outputs:
  url: {value: "http://localhost"}
