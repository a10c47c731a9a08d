import { useState } from "preact/hooks";

import { useLoad } from "../api/calls";
import { path } from "../api/client";
import { deploymentVerdict } from "../api/states";
import { useRevision, useStream } from "../api/stream";
import type { Deployment, DeploymentStatus, Execution, Page } from "../api/types";
import { useWorkspace } from "../api/workspace";
import { useTitle } from "../shell/route";
import { PagedTable, Search, useListQuery } from "../ui/lists";
import { Empty } from "../ui/notices";
import { Badge, Progress } from "../ui/status";
import { Ago } from "../ui/time";
import { chooseLabels, LabelFilter, labelRules, useChosenLabels } from "./LabelFilter";

interface Listed extends Pick<Deployment, "id" | "display_name" | "blueprint_id" | "labels"> {
  installation_status: string;
  latest_execution: string;
}

const FIELDS = "id,display_name,blueprint_id,labels,installation_status,latest_execution";

function Row(props: { deployment: Listed; installation: string; execution?: Execution }) {
  const { deployment, execution } = props;
  const workspace = useWorkspace();
  const chosen = useChosenLabels();
  const time = execution?.ended_at ?? execution?.started_at;
  return (
    <tr>
      <th scope="row">
        <a href={workspace.link(path`deployments/${deployment.id}`)}>{deployment.display_name}</a>
        <small class="muted">{deployment.blueprint_id}</small>
      </th>
      <td>{execution && <Badge {...deploymentVerdict(props.installation, execution.status)} />}</td>
      <td class="wide-only">
        {execution && (
          <>
            <a href={workspace.link(path`executions/${execution.id}`)}>
              {execution.workflow_id.replace("create_deployment_environment", "create")}
            </a>{" "}
            <span class="muted">{time && <Ago time={time} />}</span>
            {execution.error && (
              <small class="cause bad" title={execution.error}>
                {execution.error}
              </small>
            )}
          </>
        )}
      </td>
      <td>{execution && <Progress execution={execution} />}</td>
      <td class="wide-only">
        {deployment.labels
          .map(({ key, value }) => `${key}:${value}`)
          .map((label) => (
            <button key={label} class="chip" onClick={() => chooseLabels([...chosen, label])}>
              {label}
            </button>
          ))}
      </td>
    </tr>
  );
}

/** What the stream has said of the deployments in view. It is never older than a list. */
function useLiveStatuses(): { heard: Map<string, DeploymentStatus>; revision: string } {
  const [heard] = useState(() => new Map<string, DeploymentStatus>());
  const [, repaint] = useRevision(50);
  const [reorderings, reorder] = useRevision(500);
  const connection = useStream(
    {},
    {
      connected: () => heard.clear(),
      deployment: (status) => {
        if (heard.get(status.id)?.deployment_status !== status.deployment_status) reorder();
        heard.set(status.id, status);
        repaint();
      },
      deployment_deleted: ({ id }) => {
        heard.delete(id);
        reorder();
      },
    },
  );
  return { heard, revision: `${connection} ${reorderings}` };
}

export function Overview() {
  const workspace = useWorkspace();
  const query = useListQuery();
  const labels = useChosenLabels();
  const { heard, revision } = useLiveStatuses();
  const list = useLoad<Page<Listed>>(
    {
      method: "POST",
      path: "searches/deployments",
      query: {
        ...query,
        _search_name: query._search,
        _include: FIELDS,
        _sort: ["-deployment_status", "-created_at"],
      },
      body: { filter_rules: labelRules(labels) },
    },
    revision,
  );
  const ids = list.data?.items.map((deployment) => deployment.latest_execution) ?? [];
  const executions = useLoad<Page<Execution>>(
    ids.length > 0 ? { path: "executions", query: { id: ids } } : null,
    revision,
  );
  const filtered = query._search !== "" || labels.length > 0;
  useTitle("Deployments");

  return (
    <>
      <div class="row heading">
        <h1>
          Deployments <span class="count muted">{list.data?.metadata.pagination.total}</span>
        </h1>
        {workspace.mayChange("deployments") && (
          <a class="button primary" href={workspace.link("blueprints")}>
            New deployment
          </a>
        )}
      </div>
      <div class="row">
        <Search label="Search deployments" />
        <LabelFilter revision={revision} />
      </div>
      <PagedTable
        list={list}
        whenEmpty={
          filtered ? (
            <Empty title="No deployment matches">Try another search, or fewer labels.</Empty>
          ) : (
            <Empty title="No deployments yet">
              A deployment is made from a blueprint.{" "}
              {workspace.mayChange("blueprints") && (
                <a href={workspace.link("upload")}>Upload a blueprint</a>
              )}
            </Empty>
          )
        }
        columns={
          <>
            <th>Deployment</th>
            <th>Status</th>
            <th class="wide-only">Last execution</th>
            <th>Progress</th>
            <th class="wide-only">Labels</th>
          </>
        }
        row={(deployment) => {
          const live = heard.get(deployment.id);
          return (
            <Row
              key={deployment.id}
              deployment={deployment}
              installation={(live ?? deployment).installation_status}
              execution={
                live?.execution ??
                executions.data?.items.find(({ id }) => id === deployment.latest_execution)
              }
            />
          );
        }}
      />
    </>
  );
}
