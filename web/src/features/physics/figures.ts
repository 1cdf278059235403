// The service's results, as figures.

import type {
  Eigenfunction,
  FieldSnapshot,
  FluxHistory,
  FluxSpectra,
  FrequencyHistory,
  ModeFrequency,
} from "@/gen/larmor/v1/result_service_pb";
import type { FluxAnswer } from "@/gen/larmor/v1/summary_pb";
import type { Figure, Range, Series } from "@/plot/figure";
import { neutral } from "@/plot/palette";
import { formatRound } from "@/text/format";
import { math } from "@/text/label";
import { quantities, type Flux, type PerturbedField } from "./quantities";

/** One flux's series for each species, against time or ky. */
export function speciesSeries(result: FluxHistory | FluxSpectra, flux: Flux): Series[] {
  const axis =
    "ky" in result
      ? ({ mark: "dots", x: result.ky } as const)
      : ({ mark: "line", x: result.time } as const);
  return result.series
    .filter(({ kind }) => kind === flux.kind)
    .map(({ species, values }) => ({
      ...axis,
      label: result.species[species]?.label ?? "",
      color: species,
      y: values,
    }));
}

export function fluxHistoryFigure(
  history: FluxHistory,
  flux: Flux,
  extent: Range,
  window?: Range,
  means?: FluxAnswer,
): Figure {
  const series = speciesSeries(history, flux).map((one, species) => {
    const average = means?.species[species]?.[flux.id];
    return { ...one, average: average && { mean: average.mean, error: average.standardError } };
  });
  return {
    x: { label: quantities.time, extent },
    y: { label: flux.label, fromZero: true },
    series,
    window,
  };
}

export const spectrumFigure = (flux: Flux, series: Series[]): Figure => ({
  x: { label: quantities.ky, fromZero: true },
  y: { label: flux.spectrumLabel, fromZero: true },
  series,
});

export const snapshotFigure = (snapshot: FieldSnapshot, field: PerturbedField): Figure => ({
  x: { label: math("*x* / *ρ*_{s}"), extent: [0, snapshot.lengthX] },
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
  { title: "Growth rate", key: "growthRate", last: "lastGrowthRate" },
  { title: "Frequency", key: "frequency", last: "lastFrequency" },
] as const;

export type EigenvaluePart = (typeof eigenvalueParts)[number];

export const modeLabel = (mode: ModeFrequency) => [
  ...quantities.ky,
  ...math(` = ${formatRound(mode.ky, 4)}`),
];

export const convergenceFigure = (
  history: FrequencyHistory,
  part: EigenvaluePart,
  extent: Range,
): Figure => ({
  x: { label: quantities.time, extent },
  y: { label: quantities[part.key] },
  series: history.modes.map((mode, color) => ({
    label: modeLabel(mode),
    color,
    mark: "line",
    x: history.time,
    y: mode[part.key],
  })),
});

/** The latest eigenvalue of each of a run's modes. */
export const dispersionFigure = ({ modes }: FrequencyHistory): Figure => ({
  x: { label: quantities.ky },
  y: { label: math("*γ*, *ω* [*c*_{s}/*a*]"), fromZero: true },
  series: eigenvalueParts.map((part, color) => ({
    label: part.title,
    color,
    mark: "dots",
    x: modes.map(({ ky }) => ky),
    y: modes.map((mode) => mode[part.last]),
  })),
});

/** The modulus, the real part and the imaginary part. */
export function eigenfunctionFigure(
  { angle, fields }: Eigenfunction,
  { kind, symbol }: PerturbedField,
): Figure {
  const { real = [], imaginary = [] } = fields.find(({ field }) => field === kind) ?? {};
  const line = { mark: "line", x: angle.map((theta) => theta / Math.PI) } as const;
  return {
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
