import type { Stretch } from "@/gen/larmor/v1/summary_pb";
import type { Range } from "@/plot/figure";
import { clamp, lengthOf } from "@/plot/layout";
import { formatTimes } from "@/text/format";
import { spanOf, stretchAt } from "./stretches";

/** An averaging window. Without an end it follows the run, and without either the solver chooses it. */
export interface TimeWindow {
  start?: number;
  end?: number;
}

/** Reads a URL's "80,160", "80," or "". Text that is no window has a `fault`, and neither edge. */
export function parseWindow(text: string): TimeWindow & { fault?: string } {
  const [start, end] = text.split(",").map((part) => (part.trim() ? Number(part) : undefined));
  if ([start, end].some((time) => time !== undefined && !(time >= 0 && time < Infinity)))
    return { fault: "The window's times must be numbers from 0 up." };
  if (end !== undefined && end < (start ?? 0))
    return { fault: "The window ends before it starts." };
  return { start, end };
}

export const isChosen = ({ start, end }: TimeWindow) => (start ?? end) !== undefined;

export interface PlacedWindow {
  /** Absent if the run has none of it. */
  range?: Range;
  /** Those of the stretch that it lies in. */
  limits: Range;
  /** How it differs from what was asked for. */
  remarks: string[];
}

/** The part of a window that is averaged: what the last stretch that it touches has of it. */
export function placeWindow(
  { start, end }: TimeWindow,
  stretches: readonly Stretch[],
  lastTime: number,
): PlacedWindow {
  const until = Math.min(end ?? lastTime, lastTime);
  const limits = spanOf(stretches, stretchAt(stretches, until), lastTime);
  const reached = `The run has only reached ${formatTimes(lastTime)}`;
  if ((start ?? 0) > lastTime) return { limits, remarks: [`${reached}, before this window.`] };
  const remarks = [];
  if ((end ?? 0) > lastTime) remarks.push(`${reached}, so the window ends there.`);
  if ((start ?? Infinity) < limits[0]) {
    remarks.push(
      `The parameters changed at ${formatTimes(limits[0])}, so the window starts there: a mean never spans a change.`,
    );
  }
  return { range: [Math.max(start ?? 0, limits[0]), until], limits, remarks };
}

/** Rounds the edges that were dragged to what a pointer can mean. One at the last row follows the run. */
export function moveWindow(
  typed: TimeWindow,
  moved: TimeWindow,
  { limits, range = limits }: PlacedWindow,
  lastTime: number,
): string {
  const [start, end] = [moved.start ?? range[0], moved.end ?? range[1]];
  const decimals = Math.min(Math.max(Math.ceil(2.5 - Math.log10(lengthOf([start, end]))), 0), 12);
  // Rounding must not take an edge into the next stretch.
  const round = (time: number) =>
    Number(clamp(Number(time.toFixed(decimals)), limits).toPrecision(12));
  const from = moved.start === undefined ? (typed.start ?? start) : round(start);
  if (moved.end === undefined) return `${from},${typed.end ?? ""}`;
  return `${from},${end >= lastTime * (1 - 1e-9) ? "" : round(end)}`;
}
