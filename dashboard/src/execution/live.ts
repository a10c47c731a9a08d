import { useState } from "preact/hooks";

import { type Loaded, useLoad } from "../api/calls";
import { path } from "../api/client";
import { useRevision, useStream } from "../api/stream";
import type { Execution, ExecutionRecord, LogEntry, Operation, Page } from "../api/types";
import { obtain } from "../maps";
import { keyOf } from "./spans";

export interface LiveExecution {
  loaded: Loaded<ExecutionRecord>;
  execution?: ExecutionRecord;
  listed: Loaded<Page<Operation>>;
  entries: LogEntry[];
  entriesByKey: Map<string, LogEntry[]>;
}

/** Every line of the execution, which the stream replays from the first. */
class Journal {
  readonly entries: LogEntry[] = [];
  readonly byKey = new Map<string, LogEntry[]>();
  state?: Execution;

  add(entry: LogEntry): void {
    if (entry.sequence <= (this.entries.at(-1)?.sequence ?? 0)) return;
    this.entries.push(entry);
    obtain(this.byKey, keyOf(entry, entry.operation), () => []).push(entry);
  }
}

export function useLiveExecution(id: string): LiveExecution {
  const [journal] = useState(() => new Journal());
  const [, repaint] = useRevision(80);
  const [steps, stepped] = useRevision(150);
  const connection = useStream(
    { execution_id: id },
    {
      connected: () => {
        journal.state = undefined;
      },
      execution: (state) => {
        journal.state = state;
        repaint();
        stepped();
      },
      event: (entry) => {
        journal.add(entry);
        repaint();
        stepped();
      },
      log: (entry) => {
        journal.add(entry);
        repaint();
      },
    },
  );
  const loaded = useLoad<ExecutionRecord>({ path: path`executions/${id}` }, connection);
  const operations = useLoad<Page<Operation>>(
    {
      path: "operations",
      query: { execution_id: id, skip_internal: true, _get_all_results: true },
    },
    `${connection} ${steps}`,
  );
  return {
    loaded,
    execution: loaded.data && { ...loaded.data, ...journal.state },
    listed: operations,
    entries: journal.entries,
    entriesByKey: journal.byKey,
  };
}
