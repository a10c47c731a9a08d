import { instanceTone, type Tone, type Verdict } from "../api/states";
import type { InstanceState } from "../api/types";

/** What is known of a deployment's instances. */
export interface Conditions {
  byNode: Map<string, InstanceState[]>;
  /** Those on which an operation of the latest execution failed. */
  failed: Set<string>;
  running: boolean;
}

const GRAVEST_FIRST: Tone[] = ["bad", "busy", "warn", "idle", "good"];

export function instanceVerdict({ id, state }: InstanceState, conditions: Conditions): Verdict {
  if (conditions.failed.has(id)) return { tone: "bad", text: "failed" };
  return {
    tone: instanceTone(state, conditions.running),
    text: state === "uninitialized" ? "not created" : state,
  };
}

/** The gravest verdict among the nodes' instances, and how many of them are started. */
export function conditionOf(
  nodes: string[],
  conditions: Conditions,
): Verdict & { started: number; total: number } {
  const instances = nodes.flatMap((node) => conditions.byNode.get(node) ?? []);
  const verdicts = instances.map((instance) => instanceVerdict(instance, conditions));
  const started = verdicts.filter(({ tone }) => tone === "good").length;
  const tone = GRAVEST_FIRST.find((grave) => verdicts.some((verdict) => verdict.tone === grave));
  const gravest = verdicts.find((verdict) => verdict.tone === tone) ?? {
    tone: "idle",
    text: "no instances",
  };
  const partly: Verdict = { tone: conditions.running ? "busy" : "warn", text: "partly started" };
  return {
    ...(tone === "idle" && started > 0 ? partly : gravest),
    started,
    total: instances.length,
  };
}
