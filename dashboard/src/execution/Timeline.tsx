import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { operationVerdict } from "../api/states";
import type { LogEntry, Operation } from "../api/types";
import { Icon } from "../ui/Icon";
import { duration, lastPart, subjectName } from "../ui/text";
import { criticalPath, endOf, entriesOf, spansOf } from "./spans";

const ROW_HEIGHT = 28;
const ROWS_IN_VIEW = 13;
const SPARE_ROWS = 10;

interface Props {
  operations: Operation[];
  entries: Map<string, LogEntry[]>;
  running: boolean;
  /** The present, or the execution's end. */
  now: number;
  selected?: string;
  onSelect: (operation?: string) => void;
}

function note(operation: Operation, { running, now }: Props): string {
  const { started_at, retry_at, attempt, state } = operation;
  if (!started_at) return operationVerdict(state, running).text;
  if (running && state === "rescheduled" && retry_at)
    return `next try in ${duration(Date.parse(retry_at) - now)}`;
  return `${attempt > 1 ? `${attempt} tries, ` : ""}${duration(endOf(operation, now) - Date.parse(started_at))}`;
}

/** Only the rows in view are in the page, so that thousands of operations cost no more than twenty. */
export function Timeline(props: Props) {
  const { operations, running, now, selected } = props;
  const [onlyCritical, setOnlyCritical] = useState(false);
  const [scrollTop, setScrollTop] = useState(0);
  const scroller = useRef<HTMLDivElement>(null);
  const { ordered, critical } = useMemo(
    () => ({
      ordered: operations.toSorted((a, b) =>
        (a.started_at ?? "~") < (b.started_at ?? "~") ? -1 : a.started_at === b.started_at ? 0 : 1,
      ),
      critical: criticalPath(operations, Date.now()),
    }),
    [operations],
  );
  const rows = onlyCritical ? ordered.filter(({ id }) => critical.has(id)) : ordered;

  const firstFailure = rows.findIndex(({ state }) => state === "failed");
  useLayoutEffect(
    () => scroller.current?.scrollTo(0, (firstFailure - ROWS_IN_VIEW / 2) * ROW_HEIGHT),
    [firstFailure],
  );

  const start = Date.parse(ordered[0]?.started_at ?? "") || now;
  const length = Math.max(now - start, 1);
  const percent = (time: number) => `${(100 * time) / length}%`;
  const first = Math.max(Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);

  return (
    <section class="card timeline">
      <div class="row heading">
        <h2>Timeline</h2>
        <div class="row legend muted">
          <span>
            <i class="span succeeded" /> ran
          </span>
          <span>
            <i class="span failed" /> failed
          </span>
          <span>
            <i class="span waiting" /> waited
          </span>
          <label class="checkbox">
            <input
              type="checkbox"
              checked={onlyCritical}
              onChange={() => setOnlyCritical(!onlyCritical)}
            />
            <span>
              Only the critical path{" "}
              <b class="critical-mark" aria-hidden="true">
                ◆
              </b>
            </span>
          </label>
        </div>
      </div>
      <div class="lane axis muted" aria-hidden="true">
        <span />
        <span class="track">
          {[0, 0.5, 1].map((share) => (
            <span key={share}>{share === 0 ? "0" : duration(length * share)}</span>
          ))}
        </span>
      </div>
      <div
        class="lanes"
        ref={scroller}
        style={{ maxHeight: ROWS_IN_VIEW * ROW_HEIGHT }}
        onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
      >
        <div style={{ height: rows.length * ROW_HEIGHT, paddingTop: first * ROW_HEIGHT }}>
          {rows.slice(first, first + ROWS_IN_VIEW + 2 * SPARE_ROWS).map((operation) => {
            const { tone, text } = operationVerdict(operation.state, running);
            const isCritical = critical.has(operation.id);
            return (
              <button
                key={operation.id}
                class={`lane ${tone} ${isCritical ? "critical" : ""}`}
                style={{ height: ROW_HEIGHT }}
                aria-pressed={operation.id === selected}
                title={operation.message || operation.name}
                onClick={() => props.onSelect(operation.id === selected ? undefined : operation.id)}
              >
                <span class="name">
                  <Icon name={tone} />
                  <span>{subjectName(operation)}</span>
                  <span class="muted">{lastPart(operation.name)}</span>
                  {isCritical && (
                    <b class="critical-mark" aria-hidden="true">
                      ◆
                    </b>
                  )}
                  <span class="unseen">
                    {text}
                    {isCritical && ", on the critical path"}
                  </span>
                </span>
                <span class="track">
                  {spansOf(operation, entriesOf(operation, props.entries), now).map(
                    ({ kind, from, to }, index) => (
                      <i
                        key={index}
                        class={`span ${kind}`}
                        style={{ left: percent(from - start), width: percent(to - from) }}
                      />
                    ),
                  )}
                </span>
                <span class="muted note">{note(operation, props)}</span>
              </button>
            );
          })}
        </div>
      </div>
    </section>
  );
}
