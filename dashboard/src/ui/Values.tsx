import type { Json, JsonObject } from "../api/types";
import { asText } from "./text";

const SHORT_ENOUGH_FOR_A_LINE = 60;

/** Only these schemes become links: `javascript:` in an output stays text. */
const WEB_ADDRESS = /(https?:\/\/[^\s"'<>\\]*[^\s"'<>\\.,;)])/;

export function ValueText({ value }: { value: Json }) {
  const line = asText(value);
  const text = line.length > SHORT_ENOUGH_FOR_A_LINE ? asText(value, 2) : line || '""';
  return (
    <code class="value">
      {text.split(WEB_ADDRESS).map((piece, index) =>
        index % 2 === 0 ? (
          piece
        ) : (
          <a key={index} href={piece} target="_blank" rel="noreferrer">
            {piece}
          </a>
        ),
      )}
    </code>
  );
}

export function Values(props: {
  values: JsonObject;
  described?: Record<string, { description?: string }>;
  whenEmpty: string;
}) {
  const entries = Object.entries(props.values);
  if (entries.length === 0) return <p class="muted">{props.whenEmpty}</p>;
  return (
    <dl class="values">
      {entries.map(([name, value]) => (
        <div key={name}>
          <dt>
            {name}
            <small class="muted">{props.described?.[name]?.description}</small>
          </dt>
          <dd>
            <ValueText value={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
