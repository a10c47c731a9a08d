import { useState } from "preact/hooks";

import { useLoad } from "../api/calls";
import { path } from "../api/client";
import type { Page } from "../api/types";
import { changeQuery, useRoute } from "../shell/route";
import { Icon } from "../ui/Icon";

/** The labels in the address, each as "KEY:VALUE". A key has no colon. */
export function useChosenLabels(): string[] {
  return useRoute().query.getAll("label");
}

export function chooseLabels(labels: string[]): void {
  changeQuery({ label: [...new Set(labels)], page: undefined });
}

export function labelRules(labels: string[]): object[] {
  return labels.map((label) => {
    const [key, ...value] = label.split(":");
    return { type: "label", operator: "any_of", key, values: [value.join(":")] };
  });
}

function Picker(props: {
  label: string;
  options: string[];
  value: string;
  onPick: (option: string) => void;
}) {
  return (
    <select
      aria-label={props.label}
      value={props.value}
      onChange={({ currentTarget }) => props.onPick(currentTarget.value)}
    >
      <option value="">{props.label}…</option>
      {props.options.map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
}

export function LabelFilter({ revision }: { revision: unknown }) {
  const chosen = useChosenLabels();
  const [key, setKey] = useState("");
  const keys = useLoad<Page<string>>({ path: "labels/deployments" }, revision).data?.items ?? [];
  const values = useLoad<Page<string>>(key ? { path: path`labels/deployments/${key}` } : null);
  const add = (value: string) => {
    chooseLabels([...chosen, `${key}:${value}`]);
    setKey("");
  };
  return (
    <>
      {keys.length > 0 && (
        <Picker label="Filter by label" options={keys} value={key} onPick={setKey} />
      )}
      {key && (
        <Picker label="With the value" options={values.data?.items ?? []} value="" onPick={add} />
      )}
      {chosen.map((label) => (
        <button
          key={label}
          class="chip chosen"
          aria-label={`Stop filtering by ${label}`}
          onClick={() => chooseLabels(chosen.filter((other) => other !== label))}
        >
          {label} <Icon name="close" />
        </button>
      ))}
    </>
  );
}
