// A scan's points, as curves against one of its keys.

import { Outcome } from "@/gen/larmor/v1/events_pb";
import { PointState, type Scan, type ScanPoint } from "@/gen/larmor/v1/scan_pb";
import type { ModeAnswer } from "@/gen/larmor/v1/summary_pb";
import { fastestMode, isProvisional } from "@/features/physics/verdicts";
import type { Figure, Marker, Series } from "@/plot/figure";
import { colorCount } from "@/plot/palette";
import { formatRound } from "@/text/format";
import type { Label } from "@/text/label";
import { branchesThrough, labelOf, type FollowedBranch } from "./branches";
import type { Reading } from "./readings";

export interface Curve {
  /** The values of the other keys, such as "Q = 2". Empty if there are none. */
  name: string;
  /** By ascending value of the key on the horizontal axis. */
  points: ScanPoint[];
}

/** The axes that move together with one, itself included. */
export function inStepWith({ axes }: Scan, axis: number): boolean[] {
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

interface BranchPlot {
  /** Names a line that has no other name. */
  quantity: string;
  place: (point: ScanPoint) => number;
  ofMode: (mode: ModeAnswer) => number;
  colorOf: (branch: FollowedBranch | undefined, index: number) => number;
}

export interface ScanPlot {
  axis: number;
  quantity: Label;
  readings: readonly Reading[];
}

/** A line for each of a curve's branches. Lone modes share a series, unless they lead and have a name. */
function branchSeries(
  { name, points }: Curve,
  branches: readonly FollowedBranch[],
  { quantity, place, ofMode, colorOf }: BranchPlot,
): Series[] {
  const titled = (label: string) => [label, name].filter(Boolean).join(", ") || quantity;
  const isStray = (one: FollowedBranch) =>
    one !== branches[0] &&
    one.modes.size === 1 &&
    [...one.modes].every(
      ([{ answer }, mode]) => !one.name || mode !== fastestMode(answer?.eigenvalues),
    );
  const lines = branches.filter((one) => !isStray(one));
  const series = lines.map((branch, index): Series => {
    const has = (point: ScanPoint) => branch.modes.has(point);
    // The first spans the curve, and marks the points that have no mode.
    const span =
      index === 0 ? points : points.slice(points.findIndex(has), points.findLastIndex(has) + 1);
    const isMarked = (point: ScanPoint) =>
      has(point) || (index === 0 && !point.answer?.eigenvalues.length);
    return {
      label: titled(labelOf(branch, lines)),
      color: colorOf(branch, index),
      mark: "dots",
      x: span.map(place),
      y: span.map((point) => {
        const mode = branch.modes.get(point);
        return mode && markerOf(point) !== "cross" ? ofMode(mode) : NaN;
      }),
      markers: span.map((point) => (isMarked(point) ? markerOf(point) : "dot")),
    };
  });
  const strays = branches.filter(isStray).flatMap(({ modes }) => [...modes]);
  if (strays.length === 0) return series;
  return [
    ...series,
    {
      label: titled("Other modes"),
      color: colorOf(undefined, lines.length),
      mark: "points",
      x: strays.map(([point]) => place(point)),
      y: strays.map(([, mode]) => ofMode(mode)),
      // They may have their curve's colour, so only the legend's diamond tells them apart.
      markers: strays.map(([point]) => (markerOf(point) === "dot" ? "diamond" : markerOf(point))),
    },
  ];
}

export function scanFigure(scan: Scan, { axis, quantity, readings }: ScanPlot): Figure {
  const key = scan.axes[axis]?.key ?? "";
  const place = ({ values }: ScanPoint) => values[axis] ?? NaN;
  const curves = curvesOf(scan, axis);
  const through = branchesThrough(scan, inStepWith(scan, axis));
  // Of several curves each has a colour, and each kind of branch a pattern of dashes.
  const kinds = [...new Set(scan.points.flatMap(through).map(({ name }) => name))];
  const dashes = (branch?: FollowedBranch) =>
    Math.max(kinds.indexOf(branch?.name ?? ""), 0) *
    colorCount *
    Math.ceil(curves.length / colorCount);
  const series = curves
    .flatMap((curve) => readings.map((reading) => ({ curve, reading })))
    .flatMap(({ curve, reading }, color): Series[] => {
      const { name, points } = curve;
      const { ofMode } = reading;
      const branches = [...new Set(points.flatMap(through))].sort((a, b) => a.number - b.number);
      if (ofMode && branches.length > 0) {
        return branchSeries(curve, branches, {
          quantity: reading.name,
          place,
          ofMode,
          colorOf: (branch, index) => (curves.length > 1 ? color + dashes(branch) : index),
        });
      }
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
      // Among scattered points, no mode is followed from one to the next.
      const further = points.flatMap((point, i) =>
        ofMode && found[i] && point.answer?.modeSearch
          ? point.answer.eigenvalues.slice(1).map((mode) => ({ x: place(point), y: ofMode(mode) }))
          : [],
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
