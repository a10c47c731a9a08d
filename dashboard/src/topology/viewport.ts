import type { RefObject, SVGAttributes } from "preact";
import { useCallback, useRef, useState } from "preact/hooks";

import type { Point, Rectangle } from "./layout";

interface View extends Point {
  scale: number;
}

const MARGIN = 32;
const DRAG_THRESHOLD = 4;
const KEY_STEPS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [60, 0],
  ArrowRight: [-60, 0],
  ArrowUp: [0, 60],
  ArrowDown: [0, -60],
};

const clamped = (scale: number) => Math.min(Math.max(scale, 0.05), 2.5);

export interface Viewport {
  transform: string;
  zoom: (factor: number) => void;
  fit: (area: Rectangle) => void;
  /** Pans, if need be, so that `area` is in view. */
  reveal: (area: Rectangle) => void;
  handlers: SVGAttributes<SVGSVGElement>;
}

/** Pan and zoom by mouse, touch and keyboard. */
export function useViewport(element: RefObject<SVGSVGElement>): Viewport {
  const [view, setView] = useState<View>({ x: 0, y: 0, scale: 1 });
  const pointers = useRef(new Map<number, Point>());
  const frame = useCallback(
    () => element.current?.getBoundingClientRect() ?? new DOMRect(),
    [element],
  );

  const pan = (x: number, y: number) => setView((old) => ({ ...old, x: old.x + x, y: old.y + y }));
  const zoom = (factor: number, about?: Point) => {
    const { left, top, width, height } = frame();
    const [x, y] = about ? [about.x - left, about.y - top] : [width / 2, height / 2];
    setView((old) => {
      const ratio = clamped(old.scale * factor) / old.scale;
      return { scale: old.scale * ratio, x: x - (x - old.x) * ratio, y: y - (y - old.y) * ratio };
    });
  };
  const centred = useCallback(
    (area: Rectangle, scale: number): View => ({
      scale,
      x: frame().width / 2 - (area.x + area.width / 2) * scale,
      y: frame().height / 2 - (area.y + area.height / 2) * scale,
    }),
    [frame],
  );
  const fit = useCallback(
    (area: Rectangle) => {
      const { width, height } = frame();
      setView(
        centred(
          area,
          clamped(
            Math.min((width - 2 * MARGIN) / area.width, (height - 2 * MARGIN) / area.height, 1.15),
          ),
        ),
      );
    },
    [frame, centred],
  );
  const reveal = (area: Rectangle) =>
    setView((old) => {
      const [x, y] = [old.x + area.x * old.scale, old.y + area.y * old.scale];
      const seen =
        x >= 0 &&
        y >= 0 &&
        x + area.width * old.scale <= frame().width &&
        y + area.height * old.scale <= frame().height;
      return seen ? old : centred(area, old.scale);
    });

  const release = (event: PointerEvent) => pointers.current.delete(event.pointerId);
  const handlers: Viewport["handlers"] = {
    onPointerDown: (event) =>
      pointers.current.set(event.pointerId, { x: event.clientX, y: event.clientY }),
    onPointerUp: release,
    onPointerCancel: release,
    onPointerLeave: release,
    onPointerMove: ({ pointerId, clientX: x, clientY: y, currentTarget }) => {
      const last = pointers.current.get(pointerId);
      if (!last) return;
      if (!currentTarget.hasPointerCapture(pointerId)) {
        if (Math.hypot(x - last.x, y - last.y) < DRAG_THRESHOLD) return;
        currentTarget.setPointerCapture(pointerId); // From here on it is no click on a node.
      }
      const other = [...pointers.current].find(([id]) => id !== pointerId)?.[1];
      if (other)
        zoom(
          Math.hypot(x - other.x, y - other.y) /
            (Math.hypot(last.x - other.x, last.y - other.y) || 1),
          other,
        );
      else pan(x - last.x, y - last.y);
      pointers.current.set(pointerId, { x, y });
    },
    onWheel: (event) => {
      event.preventDefault();
      zoom(Math.exp(-event.deltaY / 500), { x: event.clientX, y: event.clientY });
    },
    onKeyDown: (event) => {
      const step = KEY_STEPS[event.key];
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (step) pan(...step);
      else if (event.key === "+" || event.key === "=") zoom(1.25);
      else if (event.key === "-") zoom(0.8);
      else return;
      event.preventDefault();
    },
  };
  return {
    transform: `translate(${view.x} ${view.y}) scale(${view.scale})`,
    zoom,
    fit,
    reveal,
    handlers,
  };
}
