// What a run's summary comes to, in words. Every view that shows a number qualifies it from here.

import { Outcome } from "@/gen/larmor/v1/events_pb";
import type { MeanFlux, ModeAnswer, RunSummary } from "@/gen/larmor/v1/summary_pb";
import { absent, formatMeasurement, formatNumber } from "@/text/format";
import { math, type Label } from "@/text/label";
import type { BadgeProps } from "@/ui/Badge";

/** A run of several modes is represented by its fastest-growing one. */
export const fastestMode = (modes: readonly ModeAnswer[] = []) =>
  modes.toSorted((a, b) => b.growthRate - a.growthRate)[0];

/** Whether a run's EIGEN_MODES has it search for modes, whether or not the search has ended. */
export const seeksModes = (summary?: RunSummary) => (summary?.parameters.EIGEN_MODES ?? 0) > 0;

/** What a search has ruled out, as a sentence. */
export function ruledOutBy({ modeSearch, eigenvalues }: RunSummary): Label {
  if (!modeSearch) return "";
  const { highestFrequency, growthFloor } = modeSearch;
  return math(
    `No ${eigenvalues.length > 0 ? "other " : ""}mode with |*ω*| below ${formatNumber(highestFrequency, 3)} ` +
      `grows faster than ${formatNumber(growthFloor, 2)} *c*_{s}/*a*.`,
  );
}

export const hasFailed = (outcome?: Outcome) =>
  outcome === Outcome.BAD_INPUT ||
  outcome === Outcome.NUMERICAL_FAILURE ||
  outcome === Outcome.NO_RESOURCES;

/** Whether a longer run may well give another answer. A scan's points are judged by the same rule. */
export function isProvisional(summary?: RunSummary): boolean {
  if (!summary || summary.modeSearch || summary.outcome === Outcome.STABLE) return false;
  const { rows, fluxes, eigenvalues, outcome, parameters } = summary;
  if (fluxes)
    return !fluxes.estimated || ((parameters.FLUX_TOL ?? 0) > 0 && outcome !== Outcome.CONVERGED);
  return rows === 0 || eigenvalues.some(({ converged }) => !converged);
}

/** What follows a number, or its name. */
export const qualifierOf = (summary?: RunSummary) =>
  isProvisional(summary) ? ", provisional" : "";

export const unconvergedBadge: BadgeProps = {
  tone: "doubtful",
  icon: "warning",
  text: "Not converged",
};

/** Of the whole answer, or of one of its modes. */
export function convergenceOf(summary: RunSummary, underWay: boolean, mode?: ModeAnswer): string {
  if (summary.outcome === Outcome.STABLE) return "Stable";
  if (!summary.fluxes && summary.eigenvalues.length === 0)
    return hasFailed(summary.outcome) ? "Failed" : "No answer";
  if (mode ? mode.converged : !isProvisional(summary)) return "Converged";
  return underWay ? "Not yet" : unconvergedBadge.text;
}

export const formatMean = (flux?: MeanFlux) =>
  flux ? formatMeasurement(flux.mean, flux.standardError) : absent;
