import { useMemo, useState } from "preact/hooks";

import { type Loaded, useLoad } from "../api/calls";
import { path } from "../api/client";
import { hasEnded } from "../api/states";
import { useRevision, useStream } from "../api/stream";
import type {
  Deployment,
  DeploymentStatus,
  Execution,
  InstanceState,
  LogEntry,
  NodeOutline,
  Operation,
  Page,
} from "../api/types";
import { groupBy } from "../maps";
import type { Conditions } from "../topology/condition";

export interface LiveDeployment {
  deployment: Loaded<Deployment>;
  status?: DeploymentStatus;
  nodes: Loaded<NodeOutline[]>;
  conditions: Conditions;
  /** The executions that wait their turn. */
  queued: Execution[];
  deleted: boolean;
  /** Changes when an execution starts or ends. */
  milestone: string;
  /** Changes when anything happens to the node that is being watched. */
  watchedRevision: string;
}

/** What the stream has said since it connected. It is never older than what a list says. */
interface Heard {
  status?: DeploymentStatus;
  instances: Map<string, InstanceState>;
  deleted?: boolean;
}

function byNode(listed: InstanceState[], heard: Heard): Conditions["byNode"] {
  const current = new Map([
    ...listed.map((instance) => [instance.id, instance] as const),
    ...heard.instances,
  ]);
  const present = [...current.values()].filter(({ deleted }) => !deleted);
  return groupBy(present, ({ node_id }) => node_id);
}

export function useLiveDeployment(id: string, watchedNode?: string): LiveDeployment {
  const [heard] = useState<Heard>(() => ({ instances: new Map() }));
  const [, repaint] = useRevision(50);
  const [watchedChanges, watchedChanged] = useRevision(200);
  const [failures, failed] = useRevision(200);
  const [queueChanges, queueChanged] = useRevision(200);
  const onEntry = (entry: LogEntry) => {
    if (entry.node_name === watchedNode) watchedChanged();
    if (entry.event_type === "task_failed") failed();
  };
  const connection = useStream(
    { deployment_id: id },
    {
      connected: () => {
        heard.status = undefined;
        heard.instances.clear();
      },
      deployment: (status) => {
        Object.assign(heard, { status, deleted: false });
        repaint();
      },
      deployment_deleted: () => {
        heard.deleted = true;
        repaint();
      },
      instance: (instance) => {
        heard.instances.set(instance.id, instance);
        if (instance.node_id === watchedNode) watchedChanged();
        repaint();
      },
      execution: ({ status }) => {
        if (status !== "started") queueChanged();
      },
      event: onEntry,
      log: onEntry,
    },
  );

  const loadedStatus = useLoad<DeploymentStatus>(
    { path: path`deployments/${id}/status` },
    connection,
  );
  const status = heard.status ?? loadedStatus.data;
  const execution = status?.execution;
  const running = execution ? !hasEnded(execution) : false;
  const milestone = `${connection} ${execution?.id ?? ""} ${execution?.status ?? ""}`;

  const whole = { deployment_id: id, _get_all_results: true };
  const instances = useLoad<Page<InstanceState>>(
    { path: "node-instances", query: { ...whole, _include: "id,node_id,state" } },
    connection,
  );
  const listedNodes = useLoad<Page<NodeOutline>>(
    { path: "nodes", query: { ...whole, _include: "id,type,relationships" } },
    milestone,
  );
  // Only a real change may lay the graph out again: that resets the view.
  const outline = useMemo(
    () => JSON.stringify(listedNodes.data?.items ?? null),
    [listedNodes.data],
  );
  const nodes = useMemo(
    () => (JSON.parse(outline) as NodeOutline[] | null) ?? undefined,
    [outline],
  );

  const queued = useLoad<Page<Execution>>(
    { path: "executions", query: { deployment_id: id, status: "queued" } },
    `${milestone} ${queueChanges}`,
  );

  const mayHaveFailures = execution && execution.status !== "terminated";
  const failedOperations = useLoad<Page<Operation>>(
    mayHaveFailures
      ? {
          path: "operations",
          query: { execution_id: execution.id, state: "failed", skip_internal: true },
        }
      : null,
    `${milestone} ${failures}`,
  ).data?.items;

  return {
    deployment: useLoad<Deployment>({ path: path`deployments/${id}` }, milestone),
    status,
    nodes: {
      ...listedNodes,
      data: instances.data && nodes,
      error: listedNodes.error ?? instances.error,
    },
    conditions: {
      byNode: byNode(instances.data?.items ?? [], heard),
      failed: new Set(
        mayHaveFailures
          ? failedOperations?.map((operation) => operation.node_instance_id ?? "")
          : [],
      ),
      running,
    },
    queued: queued.data?.items ?? [],
    deleted: heard.deleted ?? false,
    milestone,
    watchedRevision: `${connection} ${watchedChanges}`,
  };
}
