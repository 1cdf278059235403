import type { ConvergenceReport } from "@/gen/larmor/v1/convergence_pb";
import type { Range } from "@/plot/figure";
import { extentOf } from "@/plot/layout";

/**
 * One vertical range for the plots of all grids, so that their moves can be compared. It reaches a
 * tolerance beyond the answers: from zero such a move would look flat, and on its own scale any would look large.
 */
export function studyExtent(
  { grids, tolerance }: ConvergenceReport,
  key: "growthRate" | "frequency" | "energyFlux",
): Range | undefined {
  const trials = grids.flatMap((grid) => grid.trials);
  const values = trials.flatMap(({ [key]: value = NaN, standardError = 0, stable }) =>
    // A stable run stands at the foot of the plot, which must then be no growth.
    stable && key === "growthRate" ? [0, value] : [value - standardError, value + standardError],
  );
  const [low, high] = extentOf(values);
  const margin = Math.max(tolerance * Math.max(-low, high), 0.06 * (high - low));
  return margin > 0 ? [low === 0 ? 0 : low - margin, high + margin] : undefined;
}
