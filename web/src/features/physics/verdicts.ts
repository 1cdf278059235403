// What a run's summary comes to, in words.

import { Outcome } from "@/gen/larmor/v1/events_pb";
import type { MeanFlux, ModeAnswer } from "@/gen/larmor/v1/summary_pb";
import { absent, formatMeasurement } from "@/text/format";

/** A run of several modes is represented by its fastest-growing one. */
export const fastestMode = (modes: readonly ModeAnswer[] = []) =>
  modes.toSorted((a, b) => b.growthRate - a.growthRate)[0];

export function convergenceOf(
  mode: ModeAnswer | undefined,
  outcome: Outcome | undefined,
  underWay: boolean,
): string {
  if (outcome === Outcome.STABLE) return "Stable";
  if (mode?.converged) return "Converged";
  return underWay ? "Not yet" : "Not converged";
}

export const formatMean = (flux?: MeanFlux) =>
  flux ? formatMeasurement(flux.mean, flux.standardError) : absent;
