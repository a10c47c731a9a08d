import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import type { NodeOutline } from "../api/types";
import { IconButton } from "../ui/Icon";
import { Card } from "./Card";
import type { Conditions } from "./condition";
import { CARD, layOut } from "./layout";
import { buildTree, type Item, lineage } from "./tree";
import { useViewport } from "./viewport";

const MOST_NODES_SHOWN_OPEN = 60;
const MOST_SUGGESTIONS = 20;

function Finder({ names, onFound }: { names: string[]; onFound: (name: string) => void }) {
  const [text, setText] = useState("");
  const matches = names.filter((name) => name.toLowerCase().includes(text.toLowerCase()));
  return (
    <form
      class="finder"
      onSubmit={(event) => {
        event.preventDefault();
        const name = names.includes(text) ? text : matches[0];
        if (name) onFound(name);
      }}
    >
      <input
        type="search"
        aria-label="Find a node"
        placeholder="Find a node"
        list="node-names"
        value={text}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      <datalist id="node-names">
        {matches.slice(0, MOST_SUGGESTIONS).map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </form>
  );
}

export function Graph(props: {
  nodes: NodeOutline[];
  conditions: Conditions;
  selected?: string;
  onSelect: (node: string) => void;
}) {
  const { nodes, selected } = props;
  const svg = useRef<SVGSVGElement>(null);
  const { transform, zoom, fit, reveal, handlers } = useViewport(svg);
  const tree = useMemo(() => buildTree(nodes), [nodes]);
  // What the user opened or closed, and the box that the view should then show.
  const [folds, setFolds] = useState<{ open: Map<string, boolean>; focus?: string }>({
    open: new Map(),
  });
  const [aspect] = useState(innerWidth > innerHeight ? 2 : 0.8);

  const picture = useMemo(() => {
    const usual = (item: Item) =>
      item.node !== undefined && tree.byNode.size <= MOST_NODES_SHOWN_OPEN;
    return layOut(tree, (item) => folds.open.get(item.key) ?? usual(item), aspect);
  }, [tree, folds, aspect]);

  useLayoutEffect(() => {
    const item = tree.byNode.get(selected ?? "");
    if (!item?.parent) return;
    const around = lineage(item.parent).map(({ key }) => [key, true] as const);
    const focus = tree.byNode.size > MOST_NODES_SHOWN_OPEN ? item.parent.key : undefined;
    setFolds(({ open }) => ({ open: new Map([...open, ...around]), focus }));
  }, [tree, selected]);

  useLayoutEffect(() => {
    if (!svg.current) return;
    const refit = () =>
      fit(picture.boxes.find(({ item }) => item.key === folds.focus) ?? { x: 0, y: 0, ...picture });
    const observer = new ResizeObserver(refit);
    observer.observe(svg.current);
    refit();
    return () => observer.disconnect();
  }, [picture, folds.focus, fit]);

  const toggle = (item: Item, open: boolean) =>
    setFolds({
      open: new Map(folds.open).set(item.key, open),
      focus: open && !item.node ? item.key : item.parent?.key,
    });

  return (
    <div class="graph card">
      <svg
        ref={svg}
        role="group"
        aria-label="Topology. Arrow keys pan; plus and minus zoom."
        tabindex={0}
        {...handlers}
      >
        <marker
          id="head"
          viewBox="0 0 8 8"
          refX="8"
          refY="4"
          markerWidth="9"
          markerHeight="9"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0L8 4L0 8z" />
        </marker>
        <g transform={transform}>
          {picture.boxes.map((box) => (
            <Card
              key={box.item.key}
              box={box}
              conditions={props.conditions}
              selected={selected !== undefined && box.item.node === selected}
              onSelect={() => props.onSelect(box.item.node ?? "")}
              onToggle={() => toggle(box.item, !box.open)}
              onFocus={() => reveal({ ...box, height: CARD.height })}
            />
          ))}
          {picture.arrows.map(({ source, target, types, path }) => (
            <path
              key={`${source.key} ${target.key}`}
              d={path}
              marker-end="url(#head)"
              class={
                selected && [source.node, target.node].includes(selected)
                  ? "arrow selected"
                  : "arrow"
              }
            >
              <title>{`${source.label} ${[...types].join(", ")} ${target.label}`}</title>
            </path>
          ))}
        </g>
      </svg>
      <Finder names={[...tree.byNode.keys()]} onFound={props.onSelect} />
      <div class="zoom">
        <IconButton name="plus" label="Zoom in" onClick={() => zoom(1.25)} />
        <IconButton name="minus" label="Zoom out" onClick={() => zoom(0.8)} />
        <IconButton name="fit" label="Show all" onClick={() => fit({ x: 0, y: 0, ...picture })} />
      </div>
    </div>
  );
}
