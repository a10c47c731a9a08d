import { useLoad } from "../api/calls";
import { path } from "../api/client";
import { executionVerdict } from "../api/states";
import type { Execution, ExecutionRecord, Page } from "../api/types";
import { useWorkspace } from "../api/workspace";
import { PagedTable, useListQuery } from "../ui/lists";
import { Empty } from "../ui/notices";
import { Badge, Progress } from "../ui/status";
import { duration } from "../ui/text";
import { Ago } from "../ui/time";

function Row({ execution }: { execution: ExecutionRecord }) {
  const workspace = useWorkspace();
  return (
    <tr>
      <th scope="row">
        <a href={workspace.link(path`executions/${execution.id}`)}>{execution.workflow_id}</a>
        {execution.error && (
          <small class="cause bad wide-only" title={execution.error}>
            {execution.error}
          </small>
        )}
      </th>
      <td>
        <Badge {...executionVerdict(execution.status)} />
      </td>
      <td>
        <Progress execution={execution} />
      </td>
      <td class="wide-only muted">
        <Ago time={execution.created_at} /> by {execution.created_by}
      </td>
      <td class="wide-only muted">
        {execution.started_at &&
          execution.ended_at &&
          duration(Date.parse(execution.ended_at) - Date.parse(execution.started_at))}
      </td>
    </tr>
  );
}

export function Executions(props: {
  deploymentId: string;
  latest?: Execution | null;
  revision: unknown;
}) {
  const query = { ...useListQuery(), deployment_id: props.deploymentId, _sort: "-created_at" };
  const list = useLoad<Page<ExecutionRecord>>({ path: "executions", query }, props.revision);
  return (
    <PagedTable
      list={list}
      whenEmpty={<Empty title="No executions" />}
      columns={
        <>
          <th>Workflow</th>
          <th>Status</th>
          <th>Progress</th>
          <th class="wide-only">Started</th>
          <th class="wide-only">Took</th>
        </>
      }
      row={(each) => (
        <Row
          key={each.id}
          execution={each.id === props.latest?.id ? { ...each, ...props.latest } : each}
        />
      )}
    />
  );
}
