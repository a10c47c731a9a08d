import type { SVGAttributes } from "preact";

import { Icon } from "../ui/Icon";
import { conditionOf, type Conditions } from "./condition";
import { type Box, CARD } from "./layout";

const CHARACTER_WIDTH = { label: 7.8, detail: 6.1 };

/** SVG text cannot cut itself short. The middle goes, since names often differ at their ends. */
function fitted(text: string, room: number): string {
  const characters = Array.from(text);
  const half = Math.max(Math.floor((room - 1) / 2), 1);
  if (characters.length <= Math.max(room, 3)) return text;
  return `${characters.slice(0, half).join("")}…${characters.slice(-half).join("")}`;
}

function asButton(label: string, press: () => void): SVGAttributes<SVGGElement> {
  return {
    role: "button",
    tabindex: 0,
    "aria-label": label,
    onClick: press,
    onKeyDown: (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      press();
    },
  };
}

export function Card(props: {
  box: Box;
  conditions: Conditions;
  selected: boolean;
  onSelect: () => void;
  onToggle: () => void;
  onFocus: () => void;
}) {
  const { item, open, x, y, width, height } = props.box;
  const { tone, text, started, total } = conditionOf(
    open && item.node ? [item.node] : item.members,
    props.conditions,
  );
  const foldable = item.children.length > 0;
  // "0/3 not created" would say the opposite.
  const count = total <= 1 ? "" : tone === "idle" ? String(total) : `${started}/${total}`;
  const labelRoom = width - 46 - (foldable ? 26 : 0);
  const detailRoom = (width - 48) / CHARACTER_WIDTH.detail - count.length - text.length - 3;
  const detail =
    item.detail.length > detailRoom ? `${item.detail.slice(0, detailRoom - 1)}…` : item.detail;
  return (
    <g
      class={`box ${tone} ${open ? "open" : ""} ${item.node ? "" : "bundle"} ${props.selected ? "selected" : ""}`}
      transform={`translate(${x} ${y})`}
      onKeyUp={({ key }) => {
        if (key === "Tab") props.onFocus();
      }}
    >
      <g
        {...asButton(
          `${item.label}, ${text}${count && `, ${started} of ${total} started`}`,
          item.node ? props.onSelect : props.onToggle,
        )}
      >
        <title>{`${item.label}\n${item.detail}`}</title>
        {foldable && !open && (
          <rect class="pile" x={4} y={4} width={width} height={height} rx={10} />
        )}
        <rect class="face" width={width} height={height} rx={10} />
        <Icon name={tone} x={12} y={CARD.height / 2 - 8} />
        <text class="label" x={36} y={23}>
          {fitted(item.label, labelRoom / CHARACTER_WIDTH.label)}
        </text>
        <text class="detail" x={36} y={40}>
          <tspan class="state">
            {count} {text}
          </tspan>
          {detailRoom >= Math.min(item.detail.length, 7) && ` · ${detail}`}
        </text>
      </g>
      {foldable && (
        <g
          class="fold"
          transform={`translate(${width - 30} 6)`}
          aria-expanded={open}
          {...asButton(`${open ? "Collapse" : "Expand"} ${item.label}`, props.onToggle)}
        >
          <rect width={24} height={24} rx={6} />
          <Icon name={open ? "minus" : "plus"} x={4} y={4} />
        </g>
      )}
    </g>
  );
}
