// The parts of the REST API's answers that the dashboard reads.

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

export interface Page<T> {
  items: T[];
  metadata: { pagination: { total: number } };
}

export interface Session {
  username: string;
  csrf_token: string;
  tenants: Record<string, { role: string; permissions: string[] }>;
}

export interface Place {
  message: string;
  file?: string;
  line?: number;
  column?: number;
  length?: number;
  source_line?: string;
  first_column?: number;
}

export interface Diagnostic extends Place {
  severity: "error" | "warning";
  hint?: string;
  notes: Place[];
}

export interface Parameter {
  type?: string;
  default?: Json;
  required?: boolean;
  hidden?: boolean;
  description?: string;
  display_label?: string;
  constraints?: JsonObject[];
}
export type Parameters = Record<string, Parameter>;

export interface Label {
  key: string;
  value: string;
}

export interface Blueprint {
  id: string;
  description: string | null;
  state: string;
  created_at: string;
  created_by: string;
  plan: { inputs: Parameters } | null;
}

export interface Workflow {
  name: string;
  parameters: Parameters;
  is_available: boolean;
}

export interface Deployment {
  id: string;
  display_name: string;
  blueprint_id: string;
  description: string | null;
  labels: Label[];
  inputs: JsonObject;
  outputs: Record<string, { description: string }>;
  capabilities: Record<string, { description: string }>;
  workflows: Workflow[];
  scaling_groups: JsonObject;
}

export interface Execution {
  id: string;
  workflow_id: string;
  status: string;
  error: string | null;
  started_at: string | null;
  ended_at: string | null;
  total_operations: number | null;
  finished_operations: number | null;
}

export interface ExecutionRecord extends Execution {
  deployment_id: string | null;
  created_at: string;
  created_by: string;
}

export interface DeploymentStatus {
  id: string;
  deployment_status: string;
  installation_status: string;
  instances: { total: number; states: Record<string, number> };
  execution: Execution | null;
}

export interface Relationship {
  type: string;
  type_hierarchy: string[];
  target_id: string;
}

export interface NodeOutline {
  id: string;
  type: string;
  relationships: Relationship[];
}

export interface NodeDetails extends NodeOutline {
  properties: JsonObject;
  operations: Record<
    string,
    { operation: string; inputs: JsonObject; artifacts?: { file: string }[] }
  >;
}

export interface InstanceState {
  id: string;
  node_id: string;
  state: string;
  deleted?: boolean;
}

export interface Instance extends InstanceState {
  runtime_properties: JsonObject;
}

/** What an operation or an event is about. */
export interface Subject {
  node_instance_id: string | null;
  source_id: string | null;
  target_id: string | null;
}

export interface Operation extends Subject {
  id: string;
  name: string;
  state: string;
  node_id: string | null;
  dependencies: string[];
  tasks_graph_id: string;
  attempt: number;
  started_at: string | null;
  ended_at: string | null;
  retry_at: string | null;
  message: string;
}

export interface LogEntry extends Subject {
  execution_id: string;
  sequence: number;
  timestamp: string;
  event_type: string | null;
  level: string | null;
  message: string;
  node_name: string | null;
  operation: string | null;
}

export interface UpdatePreview {
  steps: { action: string; entity_type: string; entity_path: string; old?: Json; new?: Json }[];
  instances: { id: string; action: string }[];
  operations: { instance_id: string; operation: string; target_id?: string }[];
}

export interface Secret {
  key: string;
  updated_at: string;
  created_by: string;
  is_hidden_value: boolean;
  schema?: { type?: Json } | null;
}

/** The last two are there only in a cluster. */
export interface Manager {
  hostname: string;
  version: string;
  last_seen: string;
  state?: "active" | "leaving" | "lost";
  executions?: number;
}
