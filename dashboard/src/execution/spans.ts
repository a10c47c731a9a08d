import type { Execution, LogEntry, Operation, Subject } from "../api/types";

// When each operation ran and waited, and which of them decided how long the whole took.

export interface Span {
  kind: "succeeded" | "failed" | "running" | "waiting";
  from: number;
  to: number;
}

/** What an operation and its events have in common. */
export function keyOf(subject: Subject, operation: string | null): string {
  return [subject.node_instance_id, subject.source_id, subject.target_id, operation].join("\n");
}

export function entriesOf(operation: Operation, byKey: Map<string, LogEntry[]>): LogEntry[] {
  const { started_at, ended_at, state } = operation;
  if (!started_at) return [];
  // A workflow may run the same operation again in a later stage.
  const until = state === "succeeded" || state === "tolerated" ? ended_at : null;
  return (byKey.get(keyOf(operation, operation.name)) ?? []).filter(
    ({ timestamp }) => timestamp >= started_at && (!until || timestamp <= until),
  );
}

/** One span for each attempt, and one for each wait between attempts. */
export function spansOf(operation: Operation, entries: LogEntry[], now: number): Span[] {
  if (!operation.started_at) return [];
  const spans: Span[] = [];
  let from = Date.parse(operation.started_at);
  let running = true;
  for (const { event_type, timestamp } of entries) {
    const to = Date.parse(timestamp);
    if (event_type === "task_started" && !running) {
      spans.push({ kind: "waiting", from, to });
      [from, running] = [to, true];
    } else if (
      event_type === "task_failed" ||
      event_type === "task_rescheduled" ||
      event_type === "task_succeeded"
    ) {
      spans.push({
        kind: !running ? "waiting" : event_type === "task_failed" ? "failed" : "succeeded",
        from,
        to,
      });
      [from, running] = [to, false];
    }
  }
  if (operation.state === "started" || operation.state === "rescheduled") {
    spans.push({ kind: running ? "running" : "waiting", from, to: now });
  } else if (running && operation.ended_at) {
    // Its events have been removed.
    spans.push({
      kind: operation.state === "succeeded" ? "succeeded" : "failed",
      from,
      to: Date.parse(operation.ended_at),
    });
  }
  return spans;
}

export function endOf({ started_at, ended_at, state }: Operation, now: number): number {
  if (!started_at) return -Infinity;
  return ended_at && state !== "rescheduled" ? Date.parse(ended_at) : now;
}

/** From the operation that ended last, back through whatever each was waiting for. */
export function criticalPath(operations: Operation[], now: number): Set<string> {
  const byId = new Map(operations.map((operation) => [operation.id, operation]));
  const last = (some: Operation[]) =>
    some.reduce<Operation | undefined>(
      (best, each) => (endOf(each, now) > (best ? endOf(best, now) : -Infinity) ? each : best),
      undefined,
    );
  const path = new Set<string>();
  for (let at = last(operations); at && !path.has(at.id);) {
    path.add(at.id);
    const { dependencies, tasks_graph_id, started_at } = at;
    at =
      dependencies.length > 0
        ? last(dependencies.flatMap((id) => byId.get(id) ?? []))
        : last(
            operations.filter(
              (earlier) =>
                earlier.tasks_graph_id !== tasks_graph_id &&
                endOf(earlier, now) <= Date.parse(started_at ?? ""),
            ),
          );
  }
  return path;
}

/** At the pace so far; nothing until there is one. */
export function timeRemaining(execution: Execution, now: number): number | undefined {
  const { started_at, total_operations: total, finished_operations: finished } = execution;
  if (!started_at || !total || !finished) return undefined;
  return ((now - Date.parse(started_at)) / finished) * (total - finished);
}
