import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { LogEntry } from "../api/types";
import { countOf, lastPart, subjectName } from "./text";

const LINES_AT_A_TIME = 200;
const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

export function severityOf({ level, event_type }: LogEntry): "bad" | "warn" | "plain" {
  if (level === "error" || level === "critical" || event_type?.endsWith("_failed")) return "bad";
  return level === "warning" || event_type === "workflow_cancelled" ? "warn" : "plain";
}

/** Stays at its end as lines arrive, unless the reader has scrolled up. */
export function Log(props: { entries: LogEntry[]; label: string; subjects?: boolean }) {
  const { entries, subjects = true } = props;
  const [limit, setLimit] = useState(LINES_AT_A_TIME);
  const box = useRef<HTMLDivElement>(null);
  // Where the shown lines end while the reader is looking at older ones, so that those stay put.
  const [heldAt, setHeldAt] = useState<number | null>(null);
  const hidden = Math.max(Math.min(heldAt ?? Infinity, entries.length) - limit, 0);
  useLayoutEffect(() => {
    if (heldAt === null) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [entries, heldAt]);
  return (
    <div
      class="log"
      ref={box}
      role="log"
      aria-live="off"
      aria-label={props.label}
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        const atEnd = scrollHeight - scrollTop - clientHeight < 24;
        setHeldAt((held) => (atEnd ? null : (held ?? entries.length)));
      }}
    >
      {hidden > 0 && (
        <button onClick={() => setLimit(limit + LINES_AT_A_TIME)}>
          Show more of {countOf(hidden, "earlier line")}
        </button>
      )}
      {entries.length === 0 && <span class="muted">No lines.</span>}
      {entries.slice(hidden, hidden + limit + LINES_AT_A_TIME).map((entry) => (
        <div
          key={`${entry.execution_id} ${entry.sequence}`}
          class={`line ${severityOf(entry)} ${entry.event_type ? "event" : ""}`}
        >
          <time dateTime={entry.timestamp}>{clock.format(new Date(entry.timestamp))}</time>
          <span class="subject">
            {subjects && subjectName(entry)} {lastPart(entry.operation ?? "")}
          </span>
          <span class="message">{entry.message}</span>
        </div>
      ))}
    </div>
  );
}
