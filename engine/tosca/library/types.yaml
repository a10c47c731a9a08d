# The normative types of the TOSCA Simple Profile, for all its versions and for its port to 2.0.
# A line that ends in "since" or "until" and a version is seen only by those versions.
# Types marked `example` are the standard's non-normative ones, which templates often take for granted.

tosca_definitions_version: tosca_simple_yaml_1_3

dsl_definitions:
  text: &text {type: string}
  optional_text: &optional_text {type: string, required: false}
  texts: &texts {type: list, entry_schema: string}
  any_number: &any_number [0, UNBOUNDED]
  example: &example {example: true}
  machine_size: &machine_size
    name: *optional_text
    num_cpus: {type: integer, required: false, constraints: [greater_or_equal: 1]}
    cpu_frequency:
      {type: scalar-unit.frequency, required: false, constraints: [greater_or_equal: 0.1 GHz]}
    disk_size: &optional_size
      {type: scalar-unit.size, required: false, constraints: [greater_or_equal: 0 MB]}
    mem_size: *optional_size
  identity: &identity
    tosca_id: *text
    tosca_name: *text
    state: {type: string, default: initial}

data_types:
  tosca.datatypes.Root: {}
  tosca.datatypes.json: {derived_from: string}
  tosca.datatypes.xml: {derived_from: string}
  tosca.datatypes.Credential:
    derived_from: tosca.datatypes.Root
    properties:
      protocol: *optional_text
      token_type: {type: string, default: password}
      token: *text
      keys: {type: map, required: false, entry_schema: string}
      user: *optional_text
  tosca.datatypes.TimeInterval:
    derived_from: tosca.datatypes.Root
    properties:
      start_time: {type: timestamp}
      end_time: {type: timestamp}
  tosca.datatypes.network.NetworkInfo:
    derived_from: tosca.datatypes.Root
    properties: {network_name: *text, network_id: *text, addresses: *texts}
  tosca.datatypes.network.PortInfo:
    derived_from: tosca.datatypes.Root
    properties:
      {port_name: *text, port_id: *text, network_id: *text, mac_address: *text, addresses: *texts}
  tosca.datatypes.network.PortDef:
    derived_from: integer
    constraints: [in_range: [1, 65535]]
  tosca.datatypes.network.PortSpec:
    derived_from: tosca.datatypes.Root
    properties:
      protocol: {type: string, default: tcp, constraints: [valid_values: [udp, tcp, igmp]]}
      source: &optional_port {type: PortDef, required: false}
      source_range: &port_range {type: range, required: false, constraints: [in_range: [1, 65535]]}
      target: *optional_port
      target_range: *port_range

artifact_types:
  tosca.artifacts.Root: {}
  tosca.artifacts.File: {derived_from: Root}
  tosca.artifacts.template: {derived_from: Root}
  tosca.artifacts.Deployment: {derived_from: Root}
  tosca.artifacts.Deployment.Image: {derived_from: Deployment}
  tosca.artifacts.Deployment.Image.VM: {derived_from: Deployment.Image}
  tosca.artifacts.Implementation: {derived_from: Root}
  tosca.artifacts.Implementation.Bash:
    {derived_from: Implementation, mime_type: application/x-sh, file_ext: [sh]}
  tosca.artifacts.Implementation.Python:
    {derived_from: Implementation, mime_type: application/x-python, file_ext: [py]}

  tosca.artifacts.Implementation.Ansible: {derived_from: Implementation, metadata: *example}
  tosca.artifacts.Deployment.Image.Container.Docker: {derived_from: Deployment.Image, metadata: *example}
  tosca.artifacts.Deployment.Image.VM.ISO: {derived_from: Deployment.Image.VM, metadata: *example}
  tosca.artifacts.Deployment.Image.VM.QCOW2: {derived_from: Deployment.Image.VM, metadata: *example}

capability_types:
  tosca.capabilities.Root: {}
  tosca.capabilities.Node: {derived_from: Root}
  # Until 1.2 the two are one type, which answers to both names.
  tosca.capabilities.Container:
    derived_from: Root
    properties: *machine_size  # until 1_1
  tosca.capabilities.Compute: {derived_from: Container, properties: *machine_size}  # since 1_2
  tosca.capabilities.Network: {derived_from: Root, properties: {name: *optional_text}}
  tosca.capabilities.Storage: {derived_from: Root, properties: {name: *optional_text}}
  tosca.capabilities.Attachment: {derived_from: Root}
  tosca.capabilities.Endpoint:
    derived_from: Root
    properties:
      protocol: {type: string, default: tcp}
      port: *optional_port
      secure: {type: boolean, required: false, default: false}
      url_path: *optional_text
      port_name: *optional_text
      network_name: {type: string, required: false, default: PRIVATE}
      initiator:
        type: string
        required: false
        default: source
        constraints: [valid_values: [source, target, peer]]
      ports: {type: map, required: false, entry_schema: PortSpec, constraints: [min_length: 1]}
    attributes:
      ip_address: *text
  tosca.capabilities.Endpoint.Public:
    derived_from: Endpoint
    properties:
      network_name: {default: PUBLIC, constraints: [equal: PUBLIC]}
      floating: {type: boolean, default: false}
      dns_name: *optional_text
  tosca.capabilities.Endpoint.Admin:
    derived_from: Endpoint
    properties:
      secure: {default: true, constraints: [equal: true]}
  tosca.capabilities.Endpoint.Database: {derived_from: Endpoint}
  tosca.capabilities.OperatingSystem:
    derived_from: Root
    properties:
      architecture: *optional_text
      type: *optional_text
      distribution: *optional_text
      version: {type: version, required: false}
  tosca.capabilities.Scalable:
    derived_from: Root
    properties:
      min_instances: {type: integer, default: 1}
      max_instances: {type: integer, default: 1}
      default_instances: {type: integer, required: false}
  tosca.capabilities.network.Bindable: {derived_from: Node}
  tosca.capabilities.network.Linkable: {derived_from: Node}

  tosca.capabilities.Container.Docker:
    derived_from: Compute
    metadata: *example
    properties:
      version: {type: list, required: false, entry_schema: version}
      publish_all: {type: boolean, default: false}
      publish_ports: &port_specs {type: list, required: false, entry_schema: PortSpec}
      expose_ports: *port_specs
      volumes: {type: list, required: false, entry_schema: string}
      host_id: *optional_text
      volume_id: *optional_text

interface_types:
  tosca.interfaces.Root: {}
  tosca.interfaces.node.lifecycle.Standard:
    derived_from: Root
    operations:
      create: {}
      configure: {}
      start: {}
      modify: {}  # since 2_0
      stop: {}
      delete: {}
  tosca.interfaces.relationship.Configure:
    derived_from: Root
    operations:
      pre_configure_source: {}
      pre_configure_target: {}
      post_configure_source: {}
      post_configure_target: {}
      add_target: {}
      add_source: {}
      target_changed: {}
      remove_target: {}
      remove_source: {}

relationship_types:
  tosca.relationships.Root:
    attributes: *identity
    interfaces:
      Configure: {type: Configure}
  tosca.relationships.DependsOn: {derived_from: Root, valid_target_types: [Node]}
  tosca.relationships.HostedOn: {derived_from: Root, valid_target_types: [Container]}
  tosca.relationships.ConnectsTo:
    derived_from: Root
    valid_target_types: [Endpoint]
    properties:
      credential: {type: Credential, required: false}
  tosca.relationships.AttachesTo:
    derived_from: Root
    valid_target_types: [Attachment]
    properties:
      location: {type: string, constraints: [min_length: 1]}
      device: *optional_text
  tosca.relationships.RoutesTo: {derived_from: ConnectsTo}
  tosca.relationships.network.LinksTo: {derived_from: DependsOn, valid_target_types: [Linkable]}
  tosca.relationships.network.BindsTo: {derived_from: DependsOn, valid_target_types: [Bindable]}

node_types:
  tosca.nodes.Root:
    attributes: *identity
    capabilities:
      feature: Node
    requirements:
      - dependency: {capability: Node, node: Root, relationship: DependsOn, occurrences: *any_number}
    interfaces:
      Standard: {type: Standard}

  tosca.nodes.Abstract.Compute:
    derived_from: Root
    capabilities:
      host: Compute
  tosca.nodes.Compute:
    derived_from: Root  # until 1_1
    derived_from: Abstract.Compute  # since 1_2
    attributes:
      private_address: *text
      public_address: *text
      networks: {type: map, entry_schema: NetworkInfo}
      ports: {type: map, entry_schema: PortInfo}
    capabilities:
      host: {type: Compute, valid_source_types: [SoftwareComponent]}
      os: OperatingSystem
      endpoint: Endpoint.Admin
      scalable: Scalable
      binding: Bindable
    requirements:
      - local_storage:
          capability: Attachment
          node: BlockStorage
          relationship: AttachesTo
          occurrences: *any_number

  tosca.nodes.SoftwareComponent:
    derived_from: Root
    properties:
      component_version: {type: version, required: false}
      admin_credential: {type: Credential, required: false}
    requirements:
      - host:
          capability: Compute
          node: Compute
          relationship: HostedOn
          occurrences: [0, 1]  # since 2_0
  tosca.nodes.WebServer:
    derived_from: SoftwareComponent
    capabilities:
      data_endpoint: Endpoint
      admin_endpoint: Endpoint.Admin
      host: {type: Compute, valid_source_types: [WebApplication]}
  tosca.nodes.WebApplication:
    derived_from: Root
    properties:
      context_root: *optional_text
    capabilities:
      app_endpoint: Endpoint
    requirements:
      - host: {capability: Compute, node: WebServer, relationship: HostedOn}
  tosca.nodes.DBMS:
    derived_from: SoftwareComponent
    properties:
      root_password: *optional_text
      port: {type: integer, required: false}
    capabilities:
      host: {type: Compute, valid_source_types: [Database]}
  tosca.nodes.Database:
    derived_from: Root
    properties:
      name: *text
      port: {type: integer, required: false}
      user: *optional_text
      password: *optional_text
    capabilities:
      database_endpoint: Endpoint.Database
    requirements:
      - host: {capability: Compute, node: DBMS, relationship: HostedOn}

  tosca.nodes.Abstract.Storage:
    derived_from: Root
    properties:
      name: *optional_text
      size: *optional_size  # until 1_1
      size: {type: scalar-unit.size, default: 0 MB, constraints: [greater_or_equal: 0 MB]}  # since 1_2
  tosca.nodes.Storage.ObjectStorage:
    derived_from: Abstract.Storage
    properties:
      name: {required: true}
      maxsize: *optional_size
    capabilities:
      storage_endpoint: Endpoint
  tosca.nodes.Storage.BlockStorage:
    derived_from: Abstract.Storage
    properties:
      size:
        constraints: [greater_or_equal: 1 MB]
        default: 1 MB  # since 1_2
      volume_id: *optional_text
      snapshot_id: *optional_text
    attributes:
      volume_id: *text
    capabilities:
      attachment: Attachment

  tosca.nodes.Container.Runtime:
    derived_from: SoftwareComponent
    capabilities:
      host: {type: Compute, valid_source_types: [Container.Application]}
      scalable: Scalable
  tosca.nodes.Container.Application:
    derived_from: Root
    requirements:
      - host: {capability: Compute, node: Container.Runtime, relationship: HostedOn}
      # The standard makes these two mandatory, though no normative node offers Storage.
      - storage: {capability: Storage, occurrences: *any_number}
      - network: {capability: Endpoint, occurrences: *any_number}

  tosca.nodes.LoadBalancer:
    derived_from: Root
    properties:
      algorithm: *optional_text
    capabilities:
      client: Endpoint.Public
    requirements:
      - application: {capability: Endpoint, relationship: RoutesTo, occurrences: *any_number}
  tosca.nodes.network.Network:
    derived_from: Root
    properties:
      ip_version: {type: integer, required: false, default: 4, constraints: [valid_values: [4, 6]]}
      cidr: *optional_text
      start_ip: *optional_text
      end_ip: *optional_text
      gateway_ip: *optional_text
      network_name: *optional_text
      network_id: *optional_text
      segmentation_id: *optional_text
      network_type: *optional_text
      physical_network: *optional_text
      dhcp_enabled: {type: boolean, required: false, default: true}
    attributes:
      segmentation_id: *text
    capabilities:
      link: Linkable
  tosca.nodes.network.Port:
    derived_from: Root
    properties:
      ip_address: *optional_text
      order: {type: integer, default: 0, constraints: [greater_or_equal: 0]}
      is_default: {type: boolean, required: false, default: false}
      ip_range_start: *optional_text
      ip_range_end: *optional_text
    attributes:
      ip_address: *text
    requirements:
      - link: {capability: Linkable, relationship: LinksTo}
      - binding: {capability: Bindable, relationship: BindsTo}

  tosca.nodes.DBMS.MySQL:
    derived_from: DBMS
    metadata: *example
    properties:
      port: {default: 3306}
  tosca.nodes.Database.MySQL: {derived_from: Database, metadata: *example}
  tosca.nodes.WebServer.Apache: {derived_from: WebServer, metadata: *example}
  tosca.nodes.WebServer.Nodejs:
    derived_from: WebServer
    metadata: *example
    properties:
      github_url: *optional_text
  tosca.nodes.WebApplication.WordPress:
    derived_from: WebApplication
    metadata: *example
    properties: {admin_user: *optional_text, admin_password: *optional_text, db_host: *optional_text}
    requirements:
      - database_endpoint: {capability: Endpoint.Database, node: Database, relationship: ConnectsTo}
  tosca.nodes.Container.Runtime.Docker:
    derived_from: Container.Runtime
    metadata: *example
    capabilities:
      host: tosca.capabilities.Container.Docker
  tosca.nodes.Container.Application.Docker: {derived_from: Container.Application, metadata: *example}

group_types:
  tosca.groups.Root: {}

policy_types:
  tosca.policies.Root: {}
  tosca.policies.Placement: {derived_from: Root}
  tosca.policies.Scaling: {derived_from: Root}
  tosca.policies.Update: {derived_from: Root}
  tosca.policies.Performance: {derived_from: Root}
