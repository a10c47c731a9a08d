import type { NodeOutline, Relationship } from "../api/types";
import { groupBy } from "../maps";
import { countOf, lastPart } from "../ui/text";

/** A box of the picture: a node with those that it contains, or a bundle of many siblings. */
export interface Item {
  key: string;
  label: string;
  detail: string;
  /** Absent for a bundle. */
  node?: string;
  /** Every node in the box, at any depth. */
  members: string[];
  parent?: Item;
  children: Item[];
}

export interface Tree {
  roots: Item[];
  byNode: Map<string, Item>;
  links: { source: Item; target: Item; type: string }[];
}

const MOST_SIBLINGS = 24;
const MOST_BUNDLES = 5;
const CONTAINMENT = /(\.contained_in|[.:]HostedOn|^HostedOn)$/;

function containment(node: NodeOutline): Relationship | undefined {
  return node.relationships.find(({ type_hierarchy }) =>
    type_hierarchy.some((type) => CONTAINMENT.test(type)),
  );
}

/** How many steps of an install come before each node. A loop, since a chain may be very long. */
function depthsOf(nodes: NodeOutline[]): Map<string, number> {
  const depths = new Map(nodes.map(({ id }) => [id, 0]));
  const awaited = new Map(nodes.map(({ id, relationships }) => [id, relationships.length]));
  const dependents = new Map(nodes.map(({ id }) => [id, [] as string[]]));
  for (const { id, relationships } of nodes) {
    for (const { target_id } of relationships) dependents.get(target_id)?.push(id);
  }
  const ready = nodes.filter((node) => node.relationships.length === 0).map(({ id }) => id);
  for (const done of ready) {
    for (const id of dependents.get(done) ?? []) {
      depths.set(id, (depths.get(done) ?? 0) + 1);
      awaited.set(id, (awaited.get(id) ?? 0) - 1);
      if (awaited.get(id) === 0) ready.push(id);
    }
  }
  return depths;
}

function runsOf(items: Item[], keyOf: (item: Item) => unknown): Item[][] {
  return [...groupBy(items, keyOf).values()];
}

/** Splits by the first thing that tells the items apart: their step, their type, their order. */
function partition(items: Item[], depthOf: (item: Item) => number): Item[][] {
  let runs = runsOf(items, depthOf);
  if (runs.length === 1) runs = runsOf(items, (item) => item.detail);
  if (runs.length === 1) runs = items.map((item) => [item]);
  const parts = Math.min(
    MOST_BUNDLES,
    runs.length > MOST_SIBLINGS ? Math.ceil(items.length / MOST_SIBLINGS) : runs.length,
  );
  const edge = (part: number) => Math.round((part * runs.length) / parts);
  return Array.from({ length: parts }, (_, part) => runs.slice(edge(part), edge(part + 1)).flat());
}

function bundled(items: Item[], depthOf: (item: Item) => number): Item[] {
  if (items.length <= MOST_SIBLINGS) return items;
  return partition(items, depthOf).flatMap((part) => {
    if (part.length === 1) return part;
    const members = part.flatMap((item) => item.members);
    const label = `${part[0]?.label ?? ""} … ${part.at(-1)?.label ?? ""}`;
    return {
      key: `bundle ${label}`,
      label,
      detail: countOf(members.length, "node"),
      members,
      children: bundled(part, depthOf),
    };
  });
}

export function buildTree(nodes: NodeOutline[]): Tree {
  const depths = depthsOf(nodes);
  const depthOf = (item: Item) => depths.get(item.node ?? "") ?? 0;
  const byNode = new Map<string, Item>(
    nodes.map(({ id, type }) => [
      id,
      {
        key: `node ${id}`,
        label: id,
        detail: lastPart(type),
        node: id,
        members: [id],
        children: [],
      },
    ]),
  );
  const byName = new Intl.Collator("en", { numeric: true });
  const arrange = (siblings: Item[]) =>
    bundled(
      siblings.sort((a, b) => depthOf(a) - depthOf(b) || byName.compare(a.label, b.label)),
      depthOf,
    );

  const roots: Item[] = [];
  const links: Tree["links"] = [];
  // The deepest first: a container is then whole by the time it joins its own.
  for (const node of nodes.toSorted((a, b) => (depths.get(b.id) ?? 0) - (depths.get(a.id) ?? 0))) {
    const item = byNode.get(node.id);
    if (!item) continue;
    item.members = [node.id, ...item.children.flatMap((child) => child.members)];
    item.children = arrange(item.children);
    const inside = containment(node);
    (byNode.get(inside?.target_id ?? "")?.children ?? roots).push(item);
    for (const relationship of node.relationships) {
      const target = byNode.get(relationship.target_id);
      if (target && relationship !== inside)
        links.push({ source: item, target, type: lastPart(relationship.type) });
    }
  }

  const arranged = arrange(roots);
  const all = [...arranged];
  for (const item of all) {
    for (const child of item.children) {
      child.parent = item;
      all.push(child);
    }
  }
  return { roots: arranged, byNode, links };
}

/** From the outermost box to `item`. */
export function lineage(item: Item): Item[] {
  const line = [];
  for (let at: Item | undefined = item; at; at = at.parent) line.push(at);
  return line.reverse();
}
