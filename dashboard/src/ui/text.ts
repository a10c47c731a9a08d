import type { Json, Subject } from "../api/types";

export function countOf(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function duration(milliseconds: number): string {
  const seconds = Math.max(milliseconds, 0) / 1000;
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

/** "create" of "cloudify.interfaces.lifecycle.create". */
export function lastPart(dotted: string): string {
  return dotted.slice(dotted.lastIndexOf(".") + 1);
}

export function subjectName({ node_instance_id, source_id, target_id }: Subject): string {
  return source_id && target_id ? `${source_id} → ${target_id}` : (node_instance_id ?? "");
}

export function asText(value: Json, indent = 0): string {
  return typeof value === "string" ? value : JSON.stringify(value, null, indent);
}
