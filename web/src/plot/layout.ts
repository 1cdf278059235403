import { plainText } from "@/text/label";
import type { Axis, Figure, Range, Series, View, Zoom } from "./figure";

/** The place of a value in a view. */
export const placeOf = ({ logarithmic }: Axis, value: number) =>
  logarithmic ? Math.log10(value) : value;

const placesOn = ({ logarithmic }: Axis, values: readonly number[]) =>
  logarithmic ? values.map(Math.log10) : values;

/** The value at a place in a view. */
export const valueAt = ({ logarithmic }: Axis, place: number) =>
  logarithmic ? 10 ** place : place;

/** The visible series as places in a view, with areas and bars at the top of their stacks. */
export function stack(figure: Figure, hidden: ReadonlySet<string>): Series[] {
  let below: readonly number[] = [];
  const pile = (values: readonly number[]) =>
    (below = values.map((value, i) => value + (below[i] ?? 0)));
  return figure.series
    .filter(({ label }) => !hidden.has(plainText(label)))
    .map((one) => ({ ...one, x: placesOn(figure.x, one.x), y: placesOn(figure.y, one.y) }))
    .map((series) => {
      if (series.mark === "bar") return { ...series, x: pile(series.x) };
      if (series.mark !== "area") return series;
      // The first value holds from the start of the axis.
      const y = pile(series.y);
      const start = figure.x.extent?.[0] ?? Infinity;
      if (start >= (series.x[0] ?? -Infinity)) return { ...series, y };
      return { ...series, x: [start, ...series.x], y: [...y.slice(0, 1), ...y] };
    });
}

/** From the least to the greatest finite value. With none, its ends are infinite and reversed. */
export function extentOf(values: readonly number[]): Range {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  return [low, high];
}

function rangeOf(axis: Axis, values: readonly number[], margin: number): Range {
  if (axis.extent && axis.extent[0] < axis.extent[1]) return axis.extent;
  const fromZero = axis.fromZero && !axis.logarithmic;
  let [low, high] = extentOf(values);
  if (fromZero) [low, high] = [Math.min(low, 0), Math.max(high, 0)];
  if (low > high || (low === 0 && high === 0)) return [0, 1];
  if (axis.logarithmic && high - low < 1e-9) return [low - 0.5, high + 0.5];
  const size = Math.max(Math.abs(low), Math.abs(high));
  // Ticks cannot be placed between numbers that differ only by rounding.
  const pad = high - low > 1e-9 * size ? margin * (high - low) : 0.1 * size;
  return [fromZero && low === 0 ? 0 : low - pad, high + pad];
}

/** The values that a series and its error bars pass through within a range of x. */
function valuesWithin({ x, y, errors }: Series, [low, high]: Range): number[] {
  const within = (values: readonly number[]) =>
    values.filter((_, i) => (x[i + 1] ?? Infinity) > low && (x[i - 1] ?? -Infinity) < high);
  if (!errors) return within(y);
  return [-1, 0, 1].flatMap((side) =>
    within(y.map((value, i) => (side ? value + side * (errors[i] ?? NaN) : value))),
  );
}

/** The ranges to show. Unless it was zoomed itself, y fits the data in the range of x. */
export function viewOf(figure: Figure, stacked: readonly Series[], zoom: Zoom): View {
  const tight = stacked.every(({ mark }) => mark === "line" || mark === "area");
  const x =
    zoom.x ??
    rangeOf(
      figure.x,
      stacked.flatMap((series) => series.x),
      tight ? 0 : 0.05,
    );
  const values = stacked.flatMap((series) =>
    series.mark === "outline"
      ? series.y
      : [...valuesWithin(series, x), placeOf(figure.y, series.average?.mean ?? NaN)],
  );
  return { x, y: zoom.y ?? rangeOf(figure.y, values, 0.06) };
}

/** The range of y that a figure opens on, if a transient would dwarf what it settles to. */
export function openingOf(figure: Figure, stacked: readonly Series[]): Range | undefined {
  const values = stacked.flatMap(({ x, y, settled, average }) => {
    if (!settled) return [];
    const isSettled = (at = NaN) => settled.some(([from, to]) => at >= from && at <= to);
    return [...y.filter((_, i) => isSettled(x[i])), average?.mean ?? NaN];
  });
  if (!values.some((value) => Math.abs(value) > 0)) return undefined;
  // The margins leave room for the last of the approach, however still the end is.
  const [low, high] = rangeOf(figure.y, values, 0);
  const margin = Math.max((high - low) / 2, Math.max(-low, high) / 10);
  const whole = viewOf(figure, stacked, {}).y;
  const opening = [clamp(low - margin, whole), clamp(high + margin, whole)] as const;
  return lengthOf(opening) < 0.7 * lengthOf(whole) ? opening : undefined;
}

export const lengthOf = ([low, high]: Range) => high - low;

export const clamp = (value: number, [low, high]: Range) => Math.min(Math.max(value, low), high);

/** Moves a range, keeping its length, no further than the limits allow. */
export function shifted(range: Range, by: number, limits: Range): Range {
  const low = clamp(range[0] + by, [limits[0], limits[1] - lengthOf(range)]);
  return [low, low + lengthOf(range)];
}

/** Stretches a range about its middle. Undefined once it would cover the limits. */
export function stretched(range: Range, factor: number, limits: Range): Range | undefined {
  const length = Math.max(factor * lengthOf(range), 1e-6 * lengthOf(limits));
  if (length >= 0.999 * lengthOf(limits)) return undefined;
  return shifted([range[0], range[0] + length], (lengthOf(range) - length) / 2, limits);
}

/** The index of the value nearest to `target`. */
export function nearest(values: readonly number[], target: number): number {
  const distance = (index: number) => Math.abs((values[index] ?? Infinity) - target);
  return values.reduce((best, _, index) => (distance(index) < distance(best) ? index : best), 0);
}
