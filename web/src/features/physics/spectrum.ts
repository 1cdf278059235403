// How γ and ω are drawn against ky, or against a scan's key.

import type { ModeAnswer } from "@/gen/larmor/v1/summary_pb";
import type { Figure } from "@/plot/figure";
import { math } from "@/text/label";
import { eigenvalueParts } from "./figures";
import { quantities } from "./quantities";

/** γ and ω, each over ky·ρs if `overKy`. */
export const spectrumParts = (overKy: boolean) =>
  eigenvalueParts.map(({ title, key }) => ({
    title: overKy ? `${title} over ky` : title,
    quantity: overKy
      ? math(`*${key === "growthRate" ? "γ" : "ω"}* / (*k*_{y} *ρ*_{s}) [*c*_{s}/*a*]`)
      : quantities[key],
    of: (mode: ModeAnswer) => mode[key] / (overKy ? mode.ky : 1),
  }));

export type SpectrumPart = ReturnType<typeof spectrumParts>[number];

/** Each of a run's toroidal modes. */
export const dispersionFigure = (
  modes: readonly ModeAnswer[],
  { title, quantity, of }: SpectrumPart,
  scope: string,
): Figure => ({
  x: { label: quantities.ky },
  y: { label: quantity, fromZero: true },
  series: [
    {
      label: title,
      color: 0,
      mark: "dots",
      x: modes.map(({ ky }) => ky),
      y: modes.map(of),
      markers: modes.map(({ converged }) => (converged ? "dot" : "ring")),
    },
  ],
  key: { ring: "Not converged" },
  scope,
});

/**
 * Whether an axis is logarithmic, or undefined if that would hide a value. Unless `asked` is "1" or
 * "0", it is where the values span two decades.
 */
export function isLogarithmic(values: readonly number[], asked: string): boolean | undefined {
  const known = values.filter(Number.isFinite).toSorted((a, b) => a - b);
  const [lowest = 0, highest = 0] = [known[0], known.at(-1)];
  if (lowest <= 0) return undefined;
  return asked ? asked === "1" : highest / lowest > 99.9;
}

/** The scales of a figure. Against a linear axis, as near a threshold, y is linear unless asked. */
export function scalesOf({ series }: Figure, askedX: string, askedY: string) {
  const x = isLogarithmic(
    series.flatMap((one) => one.x),
    askedX,
  );
  const y = isLogarithmic(
    series.flatMap((one) => one.y),
    askedY || (x ? "" : "0"),
  );
  return { x, y };
}
