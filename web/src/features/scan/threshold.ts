// What a search for a threshold adds to its scan's plots.

import type { ThresholdReport } from "@/gen/larmor/v1/threshold_pb";
import type { Figure, Series } from "@/plot/figure";
import { extentOf } from "@/plot/layout";
import { colorCount, neutral } from "@/plot/palette";

function levelLine({ series }: Figure, level: number): Series {
  const x = extentOf(series.flatMap((one) => one.x));
  return { label: "Level", color: neutral + colorCount, mark: "line", x, y: [level, level] };
}

function crossingBand(series: readonly Series[], value: number, uncertainty: number): Series {
  const [left, right] = [value - uncertainty, value + uncertainty];
  const [low, high] = extentOf([0, ...series.flatMap((one) => one.y)]);
  return {
    label: "Threshold, with its uncertainty",
    color: neutral,
    mark: "outline",
    x: [left, right, right, left, left],
    y: [low, low, high, high, low],
  };
}

/** Adds the level if the figure is of γ in cs/a, as the level is, and the crossing if it is against a varied key. */
export function withThreshold(
  figure: Figure,
  { keys, level, threshold }: ThresholdReport,
  { key, isGrowthRate }: { key: string; isGrowthRate: boolean },
): Figure {
  // A level of zero is the axis itself.
  const series = [
    ...figure.series,
    ...(isGrowthRate && level > 0 ? [levelLine(figure, level)] : []),
  ];
  if (threshold && keys.includes(key))
    series.push(crossingBand(series, threshold.value, threshold.uncertainty));
  return { ...figure, series };
}
