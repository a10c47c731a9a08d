import { path } from "../api/client";
import type { ExecutionRecord, LogEntry, Operation } from "../api/types";
import { useWorkspace } from "../api/workspace";
import { Icon } from "../ui/Icon";
import { Log } from "../ui/Log";
import { countOf, lastPart, subjectName } from "../ui/text";
import { ExecutionControls } from "./ExecutionControls";
import { entriesOf } from "./spans";

const LAST_LINES = 20;

/** What its last attempt wrote. */
function lastOutput(entries: LogEntry[]): LogEntry[] {
  const start = entries.findLastIndex(({ event_type }) => event_type === "task_started");
  return entries
    .slice(start + 1)
    .filter(({ event_type }) => !event_type)
    .slice(-LAST_LINES);
}

export function Failure(props: {
  execution: ExecutionRecord;
  operations: Operation[];
  entries: Map<string, LogEntry[]>;
  selected?: string;
}) {
  const { execution } = props;
  const workspace = useWorkspace();
  const failed = props.operations
    .filter(({ state }) => state === "failed")
    .sort((a, b) => (a.ended_at ?? "").localeCompare(b.ended_at ?? ""));
  const operation = failed.find(({ id }) => id === props.selected) ?? failed[0];
  const output = operation ? lastOutput(entriesOf(operation, props.entries)) : [];
  const message = operation?.message ?? execution.error;
  return (
    <section class="card stack failure bad" aria-label="Failure">
      <div class="row heading">
        <div>
          <h2>
            <Icon name="bad" />{" "}
            {operation
              ? `${lastPart(operation.name)} failed on ${subjectName(operation)}`
              : "The workflow failed"}
          </h2>
          {operation && (
            <small class="muted">
              {operation.name} · {countOf(operation.attempt, "attempt")}
              {failed.length > 1 &&
                ` · ${countOf(failed.length - 1, "other operation")} failed too`}{" "}
              ·{" "}
              <a
                href={workspace.link(path`deployments/${execution.deployment_id ?? ""}`, {
                  node: operation.node_id ?? "",
                })}
              >
                Show the node
              </a>
            </small>
          )}
        </div>
        <ExecutionControls execution={execution} />
      </div>
      <pre>{output.length > 0 ? message?.split("; its last lines:")[0] : message}</pre>
      {output.length > 0 && (
        <div>
          <h3>Last output</h3>
          <Log label="Last output" entries={output} subjects={false} />
        </div>
      )}
    </section>
  );
}
