const RING = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 1 0 0-12.5";

/** Each tone has a shape of its own, so that no state is told by colour alone. */
const OUTLINES = {
  idle: RING,
  busy: "M8 1.75a6.25 6.25 0 1 1-6.25 6.25",
  good: `${RING}M5.2 8.2l2 2l3.6-4.2`,
  warn: "M8 2L14.5 13.5h-13zM8 6.5v3M8 11.5v.1",
  bad: `${RING}M5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4`,
  close: "M4 4l8 8M12 4l-8 8",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  theme: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7z",
  leave: "M6.5 2.5h-4v11h4M10.5 5l3 3l-3 3M13.5 8h-7",
};

export type IconName = keyof typeof OUTLINES;

export function Icon({ name, x, y }: { name: IconName; x?: number; y?: number }) {
  return (
    <svg
      class={`icon icon-${name}`}
      x={x}
      y={y}
      width="16"
      height="16"
      viewBox="0 0 16 16"
      aria-hidden="true"
    >
      <path d={OUTLINES[name]} />
    </svg>
  );
}

export function IconButton(props: { name: IconName; label: string; onClick: () => void }) {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={props.label}
      title={props.label}
      onClick={props.onClick}
    >
      <Icon name={props.name} />
    </button>
  );
}
