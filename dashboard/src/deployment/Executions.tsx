import { useLoad } from "../api/calls";
import { path } from "../api/client";
import { executionVerdict } from "../api/states";
import type { Execution, ExecutionRecord, Page } from "../api/types";
import { useWorkspace } from "../api/workspace";
import { Pager, useListQuery } from "../ui/lists";
import { Awaiting } from "../ui/notices";
import { Badge, Progress } from "../ui/status";
import { duration } from "../ui/text";
import { Ago } from "../ui/time";

export function Executions(props: {
  deploymentId: string;
  latest?: Execution | null;
  revision: unknown;
}) {
  const workspace = useWorkspace();
  const query = { ...useListQuery(), deployment_id: props.deploymentId, _sort: "-created_at" };
  const list = useLoad<Page<ExecutionRecord>>({ path: "executions", query }, props.revision);
  if (!list.data) return <Awaiting loaded={list} />;
  const executions = list.data.items.map((each) =>
    each.id === props.latest?.id ? { ...each, ...props.latest } : each,
  );
  return (
    <>
      <table class="card">
        <thead>
          <tr>
            <th>Workflow</th>
            <th>Status</th>
            <th>Progress</th>
            <th class="wide-only">Started</th>
            <th class="wide-only">Took</th>
          </tr>
        </thead>
        <tbody>
          {executions.map((execution) => (
            <tr key={execution.id}>
              <th scope="row">
                <a href={workspace.link(path`executions/${execution.id}`)}>
                  {execution.workflow_id}
                </a>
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
          ))}
        </tbody>
      </table>
      <Pager page={list.data} />
    </>
  );
}
