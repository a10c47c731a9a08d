import type { Execution } from "./types";

export type Tone = "idle" | "busy" | "good" | "warn" | "bad";

export interface Verdict {
  tone: Tone;
  text: string;
}

export function hasEnded(execution: Pick<Execution, "status">): boolean {
  return ["terminated", "failed", "cancelled"].includes(execution.status);
}

export function executionVerdict(status: string): Verdict {
  if (status === "terminated" || status === "completed") return { tone: "good", text: "succeeded" };
  if (status === "failed") return { tone: "bad", text: status };
  if (status.includes("cancelling")) return { tone: "warn", text: "cancelling" };
  if (status === "cancelled") return { tone: "warn", text: status };
  if (status === "queued" || status === "scheduled") return { tone: "idle", text: status };
  return { tone: "busy", text: "running" };
}

export function deploymentVerdict(installation: string, latestStatus = "terminated"): Verdict {
  const latest = executionVerdict(latestStatus);
  if (latest.tone === "good" || (latestStatus === "cancelled" && installation === "active")) {
    return installation === "active"
      ? { tone: "good", text: "installed" }
      : { tone: "idle", text: "not installed" };
  }
  return latest;
}

/** A state on the way to another is trouble once nothing is running. */
export function instanceTone(state: string, running: boolean): Tone {
  if (state === "started") return "good";
  if (state === "error") return "bad";
  if (["uninitialized", "initial", "deleted"].includes(state)) return "idle";
  return running ? "busy" : "warn";
}

export function operationVerdict(state: string, running: boolean): Verdict {
  if (state === "succeeded") return { tone: "good", text: state };
  if (state === "failed") return { tone: "bad", text: state };
  if (state === "tolerated") return { tone: "warn", text: "failed, ignored" };
  if (state === "pending") return { tone: "idle", text: running ? "to do" : "not run" };
  if (!running) return { tone: "warn", text: "interrupted" };
  return state === "rescheduled"
    ? { tone: "warn", text: "waiting" }
    : { tone: "busy", text: "running" };
}
