import dagre from "@dagrejs/dagre";

import { obtain } from "../maps";
import { type Item, lineage, type Tree } from "./tree";

export interface Point {
  x: number;
  y: number;
}
export interface Size {
  width: number;
  height: number;
}
export type Rectangle = Point & Size;

export interface Box extends Rectangle {
  item: Item;
  open: boolean;
}
export interface Arrow {
  source: Item;
  target: Item;
  types: Set<string>;
  path: string;
}
export interface Picture extends Size {
  boxes: Box[];
  arrows: Arrow[];
}

export const CARD = { width: 212, height: 54 };
const PADDING = 14;
const GAP = 18;

/** The arrows between two siblings, which may end at nodes inside them. */
interface Connection {
  from: Item;
  to: Item;
  arrows: Map<string, Omit<Arrow, "path">>;
}

/** One container's children, relative to its inside. */
interface Level extends Size {
  places: Map<Item, Rectangle>;
  bends: Map<Connection, Point[]>;
  downward: boolean;
}

type IsOpen = (item: Item) => boolean;

/** An arrow enters an open host, but not a bundle, whose many arrows would hide its nodes. */
function visibleEnd(line: Item[], isOpen: IsOpen): Item | undefined {
  return line.find((item) => !item.node || !isOpen(item)) ?? line.at(-1);
}

function connectionsByContainer(
  tree: Tree,
  isOpen: IsOpen,
): Map<Item | undefined, Map<string, Connection>> {
  const all = new Map<Item | undefined, Map<string, Connection>>();
  for (const link of tree.links) {
    const [sources, targets] = [lineage(link.source), lineage(link.target)];
    const parting = sources.findIndex((item, depth) => item !== targets[depth]);
    const [from, to] = [sources[parting], targets[parting]];
    const source = visibleEnd(sources.slice(parting), isOpen);
    const target = visibleEnd(targets.slice(parting), isOpen);
    if (!from || !to || !source || !target) continue; // One contains the other.
    const connections = obtain(all, from.parent, () => new Map<string, Connection>());
    const { arrows } = obtain(connections, `${from.key}\n${to.key}`, (): Connection => ({
      from,
      to,
      arrows: new Map(),
    }));
    obtain(arrows, `${source.key}\n${target.key}`, () => ({
      source,
      target,
      types: new Set<string>(),
    })).types.add(link.type);
  }
  return all;
}

function inRows(sizes: Map<Item, Size>, aspect: number): Level {
  const area = [...sizes.values()].reduce(
    (sum, size) => sum + (size.width + GAP) * (size.height + GAP),
    0,
  );
  const level: Level = {
    width: 0,
    height: 0,
    places: new Map(),
    bends: new Map(),
    downward: false,
  };
  let [x, y] = [0, 0];
  for (const [item, size] of sizes) {
    if (x > 0 && x + size.width > Math.sqrt(area * aspect)) [x, y] = [0, level.height + GAP];
    level.places.set(item, { x, y, ...size });
    level.width = Math.max(level.width, x + size.width);
    level.height = Math.max(level.height, y + size.height);
    x += size.width + GAP;
  }
  return level;
}

function inRanks(sizes: Map<Item, Size>, connections: Connection[], downward: boolean): Level {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({
    rankdir: downward ? "TB" : "LR",
    nodesep: GAP,
    edgesep: 10,
    ranksep: downward ? 40 : 64,
  });
  for (const [item, size] of sizes) graph.setNode(item.key, { ...size });
  for (const { from, to } of connections) graph.setEdge(from.key, to.key, {});
  dagre.layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const places = [...sizes].map(([item, size]) => {
    const centre = graph.node(item.key);
    return [
      item,
      { x: centre.x - size.width / 2, y: centre.y - size.height / 2, ...size },
    ] as const;
  });
  // An edge between neighbouring ranks has three points, and needs no bend to get round anything.
  const bends = connections.map((each) => {
    const { points } = graph.edge(each.from.key, each.to.key);
    return [each, points.length > 3 ? points.slice(1, -1) : []] as const;
  });
  return { width, height, places: new Map(places), bends: new Map(bends), downward };
}

/** Left to right, unless top to bottom fills a view of that aspect much better. */
function arrange(sizes: Map<Item, Size>, connections: Connection[], aspect: number): Level {
  if (connections.length === 0) return inRows(sizes, aspect);
  const [across, down] = [inRanks(sizes, connections, false), inRanks(sizes, connections, true)];
  const extent = ({ width, height }: Size) => Math.max(width / aspect, height, 500);
  return extent(down) * 1.2 < extent(across) ? down : across;
}

function curve(from: Rectangle, bends: Point[], to: Rectangle, downward: boolean): string {
  const port = (box: Rectangle, other: Rectangle): Point =>
    downward
      ? { x: box.x + box.width / 2, y: box.y + (box.y < other.y ? box.height : 0) }
      : { x: box.x + (box.x < other.x ? box.width : 0), y: box.y + CARD.height / 2 };
  let last = port(from, to);
  let path = `M${last.x} ${last.y}`;
  for (const next of [...bends, port(to, from)]) {
    const [x, y] = [(last.x + next.x) / 2, (last.y + next.y) / 2];
    path += downward ? `C${last.x} ${y} ${next.x} ${y}` : `C${x} ${last.y} ${x} ${next.y}`;
    path += ` ${next.x} ${next.y}`;
    last = next;
  }
  return path;
}

/** Each open box is laid out by itself, so the work follows what is in view and not the whole graph. */
export function layOut(tree: Tree, isOpen: IsOpen, aspect: number): Picture {
  const connections = connectionsByContainer(tree, isOpen);
  const levels = new Map<Item, Level>();
  const measure = (item: Item): Size => {
    if (item.children.length === 0 || !isOpen(item)) return CARD;
    const level = levelOf(item.children, item);
    levels.set(item, level);
    return { width: level.width + 2 * PADDING, height: CARD.height + level.height + PADDING };
  };
  const levelOf = (items: Item[], container?: Item) =>
    arrange(
      new Map(items.map((item) => [item, measure(item)])),
      [...(connections.get(container)?.values() ?? [])],
      aspect,
    );

  const boxes = new Map<Item, Box>();
  const arrows: Arrow[] = [];
  const place = (level: Level, origin: Point) => {
    const moved = <T extends Point>(point: T): T => ({
      ...point,
      x: point.x + origin.x,
      y: point.y + origin.y,
    });
    for (const [item, rectangle] of level.places) {
      const inside = levels.get(item);
      const box = { ...moved(rectangle), item, open: inside !== undefined };
      boxes.set(item, box);
      if (inside) place(inside, { x: box.x + PADDING, y: box.y + CARD.height });
    }
    for (const [connection, bends] of level.bends) {
      for (const arrow of connection.arrows.values()) {
        const [from, to] = [boxes.get(arrow.source), boxes.get(arrow.target)];
        if (from && to)
          arrows.push({ ...arrow, path: curve(from, bends.map(moved), to, level.downward) });
      }
    }
  };
  const top = levelOf(tree.roots);
  place(top, { x: 0, y: 0 });
  return { width: top.width, height: top.height, boxes: [...boxes.values()], arrows };
}
