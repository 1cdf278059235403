// The service's results, as figures.

import type {
  Eigenfunction,
  FieldSnapshot,
  FluxHistory,
  FluxProfile,
  FluxSpectra,
  FrequencyHistory,
  ModeFrequency,
  ZonalHistory,
} from "@/gen/larmor/v1/result_service_pb";
import type { FluxAnswer, ModeAnswer, RunSummary, Stretch } from "@/gen/larmor/v1/summary_pb";
import type { Figure, Range, Series } from "@/plot/figure";
import { nearest } from "@/plot/layout";
import { neutral } from "@/plot/palette";
import { formatRound, formatTimes } from "@/text/format";
import { math } from "@/text/label";
import type { RunProps } from "./props";
import { quantities, type Flux, type PerturbedField } from "./quantities";
import { changesOf, scopeOf, spanOf } from "./stretches";
import { fastestMode } from "./verdicts";

/** What every plot of a run against time has. */
export const timeline = (stretches: readonly Stretch[], lastTime: number) => ({
  x: { label: quantities.time, extent: [0, lastTime] as const },
  changes: changesOf(stretches),
  scope: formatTimes(0, lastTime),
});

/** One flux's series for each species, against time, ky or the radius. */
export function speciesSeries(
  result: FluxHistory | FluxSpectra | FluxProfile,
  flux: Flux,
): Series[] {
  const axis =
    "ky" in result
      ? ({ mark: "dots", x: result.ky } as const)
      : ({ mark: "line", x: "x" in result ? result.x : result.time } as const);
  return result.series
    .filter(({ kind }) => kind === flux.kind)
    .map(({ species, values }) => ({
      ...axis,
      label: result.species[species]?.label ?? "",
      color: species,
      y: values,
    }));
}

export const windowOf = ({ startTime, endTime }: { startTime: number; endTime: number }): Range => [
  startTime,
  endTime,
];

export const meansScope = (stretches: readonly Stretch[], { startTime, endTime }: FluxAnswer) =>
  `mean over ${scopeOf(stretches, startTime, endTime)}`;

export function fluxHistoryFigure(
  history: FluxHistory,
  flux: Flux,
  { stretches, rows }: Pick<RunProps, "stretches" | "rows">,
  window?: Range,
  means?: FluxAnswer,
): Figure {
  const series = speciesSeries(history, flux).map((one, species) => {
    const average = means?.species[species]?.[flux.id];
    return { ...one, average: average && { mean: average.mean, error: average.standardError } };
  });
  return {
    ...timeline(stretches, rows.endTime),
    y: { label: flux.label, fromZero: true },
    series,
    window,
    ...(means && { scope: meansScope(stretches, means) }),
  };
}

export const spectrumFigure = (flux: Flux, series: Series[], scope?: string): Figure => ({
  x: { label: quantities.ky, fromZero: true },
  y: { label: flux.spectrumLabel, fromZero: true },
  series,
  scope,
});

export const snapshotFigure = (
  snapshot: FieldSnapshot,
  field: PerturbedField,
  stretches: readonly Stretch[],
): Figure => ({
  scope: scopeOf(stretches, snapshot.time),
  x: { label: quantities.radius, extent: [0, snapshot.lengthX] },
  y: { label: math("*y* / *ρ*_{s}"), extent: [0, snapshot.lengthY] },
  series: [],
  equalScales: true,
  raster: {
    label: field.snapshotLabel,
    columns: snapshot.pointsX,
    rows: snapshot.pointsY,
    values: snapshot.values,
    limit: snapshot.maxMagnitude,
  },
});

export const eigenvalueParts = [
  { title: "Growth rate", key: "growthRate" },
  { title: "Frequency", key: "frequency" },
] as const;

export type EigenvaluePart = (typeof eigenvalueParts)[number];

export const modeLabel = (mode: ModeFrequency) => [
  ...quantities.ky,
  ...math(` = ${formatRound(mode.ky, 4)}`),
];

/** The later half of each stretch, by when a mode has usually emerged from its start. */
export const settledTimes = (stretches: readonly Stretch[], lastTime: number) =>
  Array.from({ length: Math.max(stretches.length, 1) }, (_, place): Range => {
    const [start, end] = spanOf(stretches, place, lastTime);
    return [(start + end) / 2, end];
  });

/** A growth rate that is taken over some time shows that window. */
export function convergenceFigure(
  history: FrequencyHistory,
  part: EigenvaluePart,
  { stretches, rows, summary }: Pick<RunProps, "stretches" | "rows" | "summary">,
): Figure {
  const answer = fastestMode(summary?.eigenvalues);
  const start = part.key === "growthRate" ? answer?.windowStart : undefined;
  const averaged = start === undefined ? undefined : answer;
  const shown = averaged && historyOf(history, averaged);
  return {
    ...timeline(stretches, rows.endTime),
    y: { label: quantities[part.key] },
    series: history.modes.map((mode, color) => ({
      label: modeLabel(mode),
      color,
      mark: "line",
      x: history.time,
      y: mode[part.key],
      settled: settledTimes(stretches, rows.endTime),
      average: averaged && mode === shown ? { mean: averaged[part.key] } : undefined,
    })),
    window: start === undefined ? undefined : [start, summary?.simulatedTime ?? rows.endTime],
  };
}

/** The history of one of a summary's modes. The two have ky to different numbers of digits. */
export const historyOf = ({ modes }: FrequencyHistory, { ky }: ModeAnswer) =>
  modes[
    nearest(
      modes.map((mode) => mode.ky),
      ky,
    )
  ];

// Without the origin, two modes that all but agree would stand at opposite ends.
export const complexPlane = {
  x: { label: quantities.frequency, fromZero: true },
  y: { label: quantities.growthRate, fromZero: true },
};

/** Modes as points of the complex plane. */
export function modePoints(modes: readonly ModeAnswer[]) {
  const sorted = modes.toSorted((a, b) => a.frequency - b.frequency);
  const [x, y] = [sorted.map((mode) => mode.frequency), sorted.map((mode) => mode.growthRate)];
  return { mark: "points", x, y } as const;
}

/** A search's modes, in the region where it has ruled out any other. That has no top. */
export function searchFigure({ eigenvalues, modeSearch }: RunSummary): Figure {
  const { growthFloor: floor = NaN, highestFrequency: edge = NaN } = modeSearch ?? {};
  const top = 1.25 * Math.max(floor, ...eigenvalues.map((mode) => mode.growthRate));
  return {
    ...complexPlane,
    y: { ...complexPlane.y, extent: [0, top] },
    series: [
      { ...modePoints(eigenvalues), label: "Modes", color: 0 },
      {
        label: "No other mode in this region",
        color: 2,
        mark: "outline",
        x: [-edge, -edge, edge, edge],
        y: [top, floor, floor, top],
      },
    ],
  };
}

export const zonalSeries = ({ time, potential }: ZonalHistory) =>
  ({ mark: "line", x: time, y: potential }) as const;

export const zonalFigure = (
  history: ZonalHistory,
  { stretches, rows }: Pick<RunProps, "stretches" | "rows">,
): Figure => ({
  ...timeline(stretches, rows.endTime),
  y: { label: quantities.zonalPotential, fromZero: true },
  series: [{ ...zonalSeries(history), label: math("Re *φ*, mean over *θ*"), color: 0 }],
});

/** The modulus, the real part and the imaginary part. */
export function eigenfunctionFigure(
  { angle, fields, time }: Eigenfunction,
  { kind, symbol }: PerturbedField,
  stretches: readonly Stretch[] = [],
): Figure {
  const { real = [], imaginary = [] } = fields.find(({ field }) => field === kind) ?? {};
  const line = { mark: "line", x: angle.map((theta) => theta / Math.PI) } as const;
  return {
    scope: scopeOf(stretches, time),
    x: { label: quantities.extendedAngle },
    y: { label: math(`${symbol} / *φ*_{peak}`), fromZero: true },
    series: [
      {
        ...line,
        label: math(`|${symbol}|`),
        color: neutral,
        y: real.map((re, i) => Math.hypot(re, imaginary[i] ?? NaN)),
      },
      { ...line, label: math(`Re ${symbol}`), color: 0, y: real },
      { ...line, label: math(`Im ${symbol}`), color: 1, y: imaginary },
    ],
  };
}
