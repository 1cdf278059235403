// A scan's points, as curves against one of its keys.

import { Outcome } from "@/gen/larmor/v1/events_pb";
import { PointState, type Scan, type ScanPoint } from "@/gen/larmor/v1/scan_pb";
import { isProvisional } from "@/features/physics/verdicts";
import type { Figure, Marker, Series } from "@/plot/figure";
import { formatRound } from "@/text/format";
import type { Label } from "@/text/label";
import type { Reading } from "./readings";

export interface Curve {
  /** The values of the other keys, such as "Q = 2". Empty if there are none. */
  name: string;
  /** By ascending value of the key on the horizontal axis. */
  points: ScanPoint[];
}

/** The axes that move together with one, itself included. */
function inStepWith({ axes }: Scan, axis: number): boolean[] {
  let leader = 0;
  const leaders = axes.map(({ followsPrevious }, index) =>
    followsPrevious ? leader : (leader = index),
  );
  return leaders.map((other) => other === leaders[axis]);
}

/** A curve for each combination of the keys that do not move with the horizontal one. */
export function curvesOf(scan: Scan, axis: number): Curve[] {
  const inStep = inStepWith(scan, axis);
  const others = scan.axes.flatMap(({ key }, index) => (inStep[index] ? [] : { key, index }));
  const curves = new Map<string, Curve>();
  for (const point of scan.points) {
    // Values that differ must have names that differ, by which the legend knows its curves.
    const name = others
      .map(({ key, index }) => `${key} = ${exactValue(scan, index, point.values[index])}`)
      .join(", ");
    const curve = curves.get(name) ?? { name, points: [] };
    curve.points.push(point);
    curves.set(name, curve);
  }
  const place = (point: ScanPoint) => point.values[axis] ?? NaN;
  return [...curves.values()].map(({ name, points }) => ({
    name,
    points: points.toSorted((a, b) => place(a) - place(b)),
  }));
}

/** Whether a key goes up and down along a curve, as in a table of points, so that a line would mislead. */
function isScattered(points: readonly ScanPoint[]): boolean {
  const moves = (key: number, sign: number) =>
    points.some(
      ({ values }, i) => sign * ((values[key] ?? NaN) - (points[i - 1]?.values[key] ?? NaN)) > 0,
    );
  return points[0]?.values.some((_, key) => moves(key, 1) && moves(key, -1)) ?? false;
}

const digitsOfAxes = new WeakMap<readonly number[], number>();

/** To six digits, or to all if that is what tells the axis' values apart. */
export function exactValue({ axes }: Scan, axis: number, value = NaN): string {
  const values = axes[axis]?.values ?? [];
  const digits =
    digitsOfAxes.get(values) ??
    (new Set(values.map((one) => formatRound(one, 6))).size < new Set(values).size ? 12 : 6);
  digitsOfAxes.set(values, digits);
  return formatRound(value, digits);
}

/** A point that is being extended keeps its last answer, and what qualifies that. */
export function markerOf({ state, answer }: ScanPoint): Marker {
  if (state === PointState.FAILED) return "cross";
  if (answer?.outcome === Outcome.STABLE) return "triangle";
  if (state === PointState.CONVERGED) return "dot";
  return state === PointState.UNCONVERGED || isProvisional(answer) ? "ring" : "dot";
}

export interface ScanPlot {
  axis: number;
  quantity: Label;
  readings: readonly Reading[];
}

export function scanFigure(scan: Scan, { axis, quantity, readings }: ScanPlot): Figure {
  const key = scan.axes[axis]?.key ?? "";
  const place = ({ values }: ScanPoint) => values[axis] ?? NaN;
  const curves = curvesOf(scan, axis);
  const series = curves
    .flatMap((curve) => readings.map((reading) => ({ curve, reading })))
    .flatMap(({ curve: { name, points }, reading }, color): Series[] => {
      // A cross stands for no value, though a point whose extension failed has its last.
      const found = points.map((point) =>
        markerOf(point) === "cross" ? undefined : reading.of(point),
      );
      const joined: Series = {
        label: [(readings.length > 1 || !name) && reading.name, name].filter(Boolean).join(", "),
        color,
        mark: "dots",
        scattered: isScattered(points),
        x: points.map(place),
        y: found.map((one) => one?.value ?? NaN),
        errors: scan.nonlinear ? found.map((one) => one?.error ?? NaN) : undefined,
        markers: points.map(markerOf),
      };
      // Nothing says which of one point's modes becomes which of the next.
      const further = points.flatMap((point, i) =>
        (found[i] ? (reading.further?.(point) ?? []) : []).map((y) => ({ x: place(point), y })),
      );
      if (further.length === 0) return [joined];
      const label = ["Further modes", name].filter(Boolean).join(", ");
      const [x, y] = [further.map((one) => one.x), further.map((one) => one.y)];
      return [joined, { label, color, mark: "points", x, y }];
    });
  return {
    x: { label: key },
    y: { label: quantity, fromZero: true },
    series,
    key: { ring: "Not converged", triangle: "Stable", cross: "Failed" },
  };
}
