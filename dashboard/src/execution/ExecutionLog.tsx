import type { LogEntry, Operation } from "../api/types";
import { changeQuery, useRoute } from "../shell/route";
import { Icon } from "../ui/Icon";
import { Log, severityOf } from "../ui/Log";
import { lastPart, subjectName } from "../ui/text";

const USUAL = {
  title: "Output and results",
  admits: (entry: LogEntry) =>
    entry.level !== "debug" &&
    entry.event_type !== "task_started" &&
    entry.event_type !== "workflow_node_event",
};

const LEVELS = new Map([
  ["", USUAL],
  ["output", { title: "Output only", admits: (entry: LogEntry) => !entry.event_type }],
  [
    "warnings",
    { title: "Warnings and errors", admits: (entry: LogEntry) => severityOf(entry) !== "plain" },
  ],
  ["errors", { title: "Errors", admits: (entry: LogEntry) => severityOf(entry) === "bad" }],
  ["all", { title: "Everything", admits: () => true }],
]);

/** `operation` is the one that `entries` were narrowed to, if any. */
export function ExecutionLog({
  entries,
  operation,
}: {
  entries: LogEntry[];
  operation?: Operation;
}) {
  const { query } = useRoute();
  const [level, text] = [query.get("level") ?? "", query.get("q") ?? ""];
  const sought = text.toLowerCase();
  const shown = entries
    .filter((LEVELS.get(level) ?? USUAL).admits)
    .filter(
      (entry) =>
        !sought ||
        `${subjectName(entry)} ${entry.operation ?? ""} ${entry.message}`
          .toLowerCase()
          .includes(sought),
    );
  return (
    <section class="card stack">
      <div class="row heading">
        <h2>Log</h2>
        <div class="row">
          {operation && (
            <button
              class="chip chosen"
              title="Show all operations"
              onClick={() => changeQuery({ operation: undefined })}
            >
              {subjectName(operation)} {lastPart(operation.name)} <Icon name="close" />
            </button>
          )}
          <input
            type="search"
            aria-label="Filter the log"
            placeholder="Text, node or operation"
            value={text}
            onInput={({ currentTarget }) => changeQuery({ q: currentTarget.value }, "replace")}
          />
          <select
            aria-label="Lines to show"
            value={level}
            onChange={({ currentTarget }) => changeQuery({ level: currentTarget.value })}
          >
            {[...LEVELS].map(([name, { title }]) => (
              <option key={name} value={name}>
                {title}
              </option>
            ))}
          </select>
        </div>
      </div>
      <Log label="Execution log" entries={shown} />
    </section>
  );
}
