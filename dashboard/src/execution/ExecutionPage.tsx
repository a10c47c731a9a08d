import { path } from "../api/client";
import { executionVerdict, hasEnded, operationVerdict, type Verdict } from "../api/states";
import type { Execution, Operation } from "../api/types";
import { useWorkspace } from "../api/workspace";
import { changeQuery, useRoute, useTitle } from "../shell/route";
import { Awaiting } from "../ui/notices";
import { Badge, Progress } from "../ui/status";
import { duration } from "../ui/text";
import { Ago, useNow } from "../ui/time";
import { ExecutionControls } from "./ExecutionControls";
import { ExecutionLog } from "./ExecutionLog";
import { Failure } from "./Failure";
import { useLiveExecution } from "./live";
import { entriesOf, timeRemaining } from "./spans";
import { Timeline } from "./Timeline";

function Counts({
  execution,
  operations,
  now,
}: {
  execution: Execution;
  operations: Operation[];
  now: number;
}) {
  const running = !hasEnded(execution);
  const counts = new Map<string, Verdict & { count: number }>();
  for (const { state } of operations) {
    const verdict = operationVerdict(state, running);
    counts.set(verdict.text, { ...verdict, count: (counts.get(verdict.text)?.count ?? 0) + 1 });
  }
  const remaining = running ? timeRemaining(execution, now) : undefined;
  return (
    <div class="row">
      <Progress execution={execution} />
      {[...counts.values()]
        .sort((a, b) => b.text.localeCompare(a.text))
        .map(({ tone, text, count }) => (
          <Badge key={text} tone={tone} text={`${count} ${text}`} />
        ))}
      <span class="muted">
        {execution.started_at &&
          `${running ? "running for" : "took"} ${duration(now - Date.parse(execution.started_at))}`}
        {remaining !== undefined && ` · about ${duration(Math.max(remaining, 1000))} left`}
      </span>
    </div>
  );
}

export function ExecutionPage({ id }: { id: string }) {
  const workspace = useWorkspace();
  const selected = useRoute().query.get("operation") ?? undefined;
  const { loaded, execution, listed, entries, entriesByKey } = useLiveExecution(id);
  const operations = listed.data?.items;
  const running = execution !== undefined && !hasEnded(execution);
  const present = useNow(running ? 500 : null);
  useTitle(execution ? `${execution.workflow_id} ${execution.deployment_id ?? ""}` : "Execution");
  if (!execution) return <Awaiting loaded={loaded} />;

  const now = execution.ended_at && !running ? Date.parse(execution.ended_at) : present;
  const operation = operations?.find((each) => each.id === selected);
  const failed = execution.status === "failed";
  return (
    <>
      <div class="row heading">
        <div>
          <div class="row">
            <h1>
              {execution.deployment_id && (
                <>
                  <a href={workspace.link(path`deployments/${execution.deployment_id}`)}>
                    {execution.deployment_id}
                  </a>
                  <span class="muted"> / </span>
                </>
              )}
              {execution.workflow_id}
            </h1>
            <Badge {...executionVerdict(execution.status)} />
          </div>
          <p class="muted">
            Started <Ago time={execution.created_at} /> by {execution.created_by} ·{" "}
            <code>{id}</code>
          </p>
        </div>
        {!failed && <ExecutionControls execution={execution} />}
      </div>
      <Counts execution={execution} operations={operations ?? []} now={now} />
      {failed && operations && (
        <Failure
          execution={execution}
          operations={operations}
          entries={entriesByKey}
          selected={selected}
        />
      )}
      {!operations && <Awaiting loaded={listed} />}
      {operations && operations.length > 0 && (
        <Timeline
          operations={operations}
          entries={entriesByKey}
          running={running}
          now={now}
          selected={selected}
          onSelect={(chosen) => changeQuery({ operation: chosen })}
        />
      )}
      <ExecutionLog
        entries={operation ? entriesOf(operation, entriesByKey) : entries}
        operation={operation}
      />
    </>
  );
}
