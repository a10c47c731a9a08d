import { executionVerdict, type Verdict } from "../api/states";
import type { Execution } from "../api/types";
import { Icon } from "./Icon";

export function Badge({ tone, text }: Verdict) {
  return (
    <span class={`badge ${tone}`}>
      <Icon name={tone} />
      {text}
    </span>
  );
}

type Counts = Pick<Execution, "status" | "total_operations" | "finished_operations">;

export function Progress({ execution }: { execution: Counts }) {
  const total = execution.total_operations ?? 0;
  const finished = execution.finished_operations ?? 0;
  if (total === 0) return null;
  return (
    <span class={`progress ${executionVerdict(execution.status).tone}`}>
      <progress max={total} value={finished} aria-label="Operations finished" />
      <span class="muted">
        {finished}/{total}
      </span>
    </span>
  );
}
