import type { Range } from "@/plot/figure";
import { lengthOf } from "@/plot/layout";

/** An averaging window. Without an end it follows the run, and without either the solver chooses it. */
export interface TimeWindow {
  start?: number;
  end?: number;
}

/** Reads a URL's "80,160", "80," or "". An end before the start is dropped. */
export function parseWindow(text: string): TimeWindow {
  const [start, end] = text
    .split(",")
    .map((part) => (part.trim() && Number.isFinite(Number(part)) ? Number(part) : undefined));
  return { start, end: end !== undefined && end >= (start ?? 0) ? end : undefined };
}

/** Rounds a dragged window to what a pointer can mean. One that reaches the last row follows the run. */
export function printWindow([start, end]: Range, lastTime: number): string {
  const decimals = Math.min(Math.max(Math.ceil(2.5 - Math.log10(lengthOf([start, end]))), 0), 12);
  const round = (time: number) => Number(time.toFixed(decimals));
  return `${round(start)},${end >= lastTime * (1 - 1e-9) ? "" : round(end)}`;
}
