import type { Diagnostic, Place } from "../api/types";
import { Icon } from "./Icon";

const LINES_AROUND = 3;

/** The text of a file that a diagnostic names, if it is at hand. */
export type Sources = (file: string) => string | undefined;

function Marked({ place }: { place: Place }) {
  const characters = Array.from(place.source_line ?? "");
  const from = (place.column ?? 1) - (place.first_column ?? 1);
  const to = from + (place.length ?? 1);
  return (
    <code>
      {characters.slice(0, from).join("")}
      <mark>{characters.slice(from, to).join("") || " "}</mark>
      {characters.slice(to).join("")}
    </code>
  );
}

function Excerpt({ place, sources }: { place: Place; sources?: Sources }) {
  const { file, line } = place;
  if (!file || !line) return null;
  const lines = sources?.(file)?.trimEnd().split(/\r?\n/) ?? [];
  const first = lines.length > 0 ? Math.max(line - LINES_AROUND, 1) : line;
  const last = Math.max(Math.min(line + LINES_AROUND, lines.length), line);
  return (
    <div class="excerpt">
      <div class="muted">
        {file}:{line}:{place.column}
      </div>
      {Array.from({ length: last - first + 1 }, (_, index) => first + index).map((number) => (
        <div key={number} class={number === line ? "line at-fault" : "line"}>
          <span class="muted">{number}</span>
          {number === line ? <Marked place={place} /> : <code>{lines[number - 1]}</code>}
        </div>
      ))}
    </div>
  );
}

export function Diagnostics(props: { diagnostics: Diagnostic[]; sources?: Sources }) {
  return (
    <div class="stack" role="alert">
      {props.diagnostics.map((diagnostic, index) => {
        const tone = diagnostic.severity === "error" ? "bad" : "warn";
        return (
          <div key={index} class={`diagnostic ${tone}`}>
            <div class={`notice ${tone}`}>
              <Icon name={tone} />
              <span>
                <strong>{diagnostic.message}</strong>
                {diagnostic.hint && ` — ${diagnostic.hint}`}
              </span>
            </div>
            <Excerpt place={diagnostic} sources={props.sources} />
            {diagnostic.notes.map((note, noteIndex) => (
              <div key={noteIndex}>
                <p class="muted">{note.message}</p>
                <Excerpt place={note} />
              </div>
            ))}
          </div>
        );
      })}
    </div>
  );
}
