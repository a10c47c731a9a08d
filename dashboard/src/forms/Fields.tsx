import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

import type { Json, Parameter, Parameters } from "../api/types";
import { asText } from "../ui/text";
import {
  constraint,
  describeConstraints,
  fieldName,
  initialText,
  isRequired,
  shapeOf,
} from "./parameters";

export function Field(props: {
  label: string;
  note?: string;
  help?: string;
  children: ComponentChildren;
}) {
  return (
    <label class="field">
      <span>
        <strong>{props.label}</strong> <small class="muted">{props.note}</small>
      </span>
      {props.children}
      {props.help && <small class="muted">{props.help}</small>}
    </label>
  );
}

export function Checkbox(props: { name: string; checked?: boolean; children: ComponentChildren }) {
  return (
    <label class="checkbox">
      <input type="checkbox" name={props.name} defaultChecked={props.checked} />
      {props.children}
    </label>
  );
}

function bound(parameter: Parameter, end: 0 | 1, inclusive: string): number | undefined {
  const range = constraint(parameter, "in_range");
  const value = Array.isArray(range) ? range[end] : constraint(parameter, inclusive);
  return typeof value === "number" ? value : undefined;
}

function Choice(props: { name: string; parameter: Parameter; choices: Json[] }) {
  const initial = initialText(props.parameter);
  const texts = props.choices.map((choice) => asText(choice));
  // `selected` would undo the user's choice at the next render.
  return (
    <select name={props.name} required={isRequired(props.parameter)}>
      {(texts.includes(initial) ? texts : [initial, ...texts]).map((text) => (
        <option key={text} value={text} {...{ defaultSelected: text === initial }}>
          {text}
        </option>
      ))}
    </select>
  );
}

function Control({
  name,
  parameter,
  suggestions,
}: {
  name: string;
  parameter: Parameter;
  suggestions?: string[];
}) {
  const listId = useId();
  const shape = shapeOf(parameter);
  const choices = shape === "boolean" ? [true, false] : constraint(parameter, "valid_values");
  const initial = initialText(parameter);
  const { default: fallback = null } = parameter;
  const shared = {
    name,
    required: isRequired(parameter),
    defaultValue: initial,
    spellcheck: false,
  };
  if (parameter.hidden) {
    return (
      <input
        {...shared}
        type="password"
        autocomplete="new-password"
        placeholder={fallback === null ? "" : "Leave empty to keep the hidden value"}
      />
    );
  }
  if (Array.isArray(choices) && shape !== "json")
    return <Choice name={name} parameter={parameter} choices={choices} />;
  if (shape === "json" || parameter.type === "textarea" || initial.includes("\n")) {
    return (
      <textarea
        {...shared}
        rows={Math.min(initial.split("\n").length + 1, 10)}
        placeholder={shape === "json" ? "JSON" : ""}
      />
    );
  }
  const placeholder = fallback === null || initial ? "" : asText(fallback);
  if (shape === "integer" || shape === "float") {
    return (
      <input
        {...shared}
        type="number"
        placeholder={placeholder}
        step={shape === "float" ? "any" : 1}
        min={bound(parameter, 0, "greater_or_equal")}
        max={bound(parameter, 1, "less_or_equal")}
      />
    );
  }
  return (
    <>
      <input
        {...shared}
        type="text"
        placeholder={placeholder}
        list={suggestions && listId}
        autocomplete="off"
      />
      {suggestions && (
        <datalist id={listId}>
          {suggestions.map((text) => (
            <option key={text} value={text} />
          ))}
        </datalist>
      )}
    </>
  );
}

/** A field for each parameter; `readParameters` gives their values. */
export function ParameterFields(props: {
  parameters: Parameters;
  suggestions?: Record<string, string[]>;
}) {
  return (
    <>
      {Object.entries(props.parameters).map(([name, parameter]) => {
        const notes = [
          parameter.type,
          isRequired(parameter) && "required",
          ...describeConstraints(parameter),
        ];
        return (
          <Field
            key={name}
            label={parameter.display_label ?? name}
            note={notes.filter(Boolean).join(" · ")}
            help={parameter.description}
          >
            <Control
              name={fieldName(name)}
              parameter={parameter}
              suggestions={props.suggestions?.[name]}
            />
          </Field>
        );
      })}
    </>
  );
}
