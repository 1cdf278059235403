import { useRef, type KeyboardEvent, type PointerEvent } from "react";
import type { Range } from "./figure";
import { clamp, lengthOf, shifted } from "./layout";
import { marginsOf, type Scene } from "./scene";

type Part = "start" | "end" | "whole";

const names: Record<Part, string> = {
  start: "Start of the averaging window",
  end: "End of the averaging window",
  whole: "Position of the averaging window",
};

const keySteps: Partial<Record<string, number>> = {
  ArrowLeft: -0.01,
  ArrowDown: -0.01,
  ArrowRight: 0.01,
  ArrowUp: 0.01,
  PageDown: -0.1,
  PageUp: 0.1,
  Home: -Infinity,
  End: Infinity,
};

export interface WindowControl {
  limits: Range;
  /** Told only the edges that moved, because the other may be following a live run. */
  onMove: (edges: { start?: number; end?: number }) => void;
}

interface WindowHandlesProps extends WindowControl {
  scene: Scene;
  window: Range;
}

/** Moves a figure's window or its edges, by pointer, touch or keyboard. */
export function WindowHandles({ scene, window, limits, onMove }: WindowHandlesProps) {
  const margins = marginsOf(scene);
  const view = scene.view.x;
  const perPixel = lengthOf(view) / (scene.size.width - margins.left - margins.right);
  const grabbed = useRef({ clientX: 0, window });

  function move(part: Part, from: Range, by: number) {
    const least = 4 * perPixel;
    if (part === "start") {
      onMove({ start: clamp(from[0] + by, [limits[0], Math.max(limits[0], window[1] - least)]) });
    } else if (part === "end") {
      onMove({ end: clamp(from[1] + by, [window[0] + least, limits[1]]) });
    } else {
      const [start, end] = shifted(from, by, limits);
      onMove({ start, end });
    }
  }

  function grab(event: PointerEvent) {
    event.currentTarget.setPointerCapture(event.pointerId);
    grabbed.current = { clientX: event.clientX, window };
  }

  function drag(part: Part, event: PointerEvent) {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    move(part, grabbed.current.window, (event.clientX - grabbed.current.clientX) * perPixel);
  }

  function press(part: Part, event: KeyboardEvent) {
    const step = keySteps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    move(part, window, step * lengthOf(view));
  }

  const toPixels = (x: number) => (clamp(x, view) - view[0]) / perPixel;
  const [left, right] = [toPixels(window[0]), toPixels(window[1])];
  const places = { whole: { left, width: right - left }, start: { left }, end: { left: right } };
  return (
    <div className="window-handles" style={margins}>
      {(["whole", "start", "end"] as const).map((part) => {
        const value = window[part === "end" ? 1 : 0];
        const outside = part !== "whole" && Math.abs(value - clamp(value, view)) > perPixel;
        return (
          <div
            key={part}
            className={`handle ${part}${outside ? " outside" : ""}`}
            style={places[part]}
            role="slider"
            tabIndex={0}
            aria-label={names[part]}
            title={names[part]}
            aria-valuemin={limits[0]}
            aria-valuemax={limits[1]}
            aria-valuenow={value}
            onPointerDown={grab}
            onPointerMove={(event) => drag(part, event)}
            onKeyDown={(event) => press(part, event)}
          />
        );
      })}
    </div>
  );
}
