import { useQuery } from "@tanstack/react-query";
import type { RunSource } from "@/api/resultQueries";
import type { FluxAnswer, RunSummary } from "@/gen/larmor/v1/summary_pb";
import { isProvisional } from "./verdicts";
import { isChosen, type TimeWindow } from "./window";

/** The request for a summary. Without a window it is the run's answer, which has one request only. */
export const summaryRequest = ({ start, end }: TimeWindow) =>
  isChosen({ start, end }) ? { window: { start, end } } : undefined;

/** The request for the spectra that add up to some means. */
export const spectraRequest = (means?: FluxAnswer) =>
  means && { window: { start: means.startTime, end: means.endTime } };

/** FLUX_TOL judges only the solver's window, and not one that the user has `chosen`. */
export const areMeansProvisional = (summary: RunSummary, chosen: boolean) =>
  chosen ? !summary.fluxes?.estimated : isProvisional(summary);

/** The solver's means over a window, or over the one that it chooses, and their spectra. */
export function useMeans({ id, results }: RunSource, window: TimeWindow) {
  const summary = useQuery(results.summary(id, summaryRequest(window)));
  const means = summary.data?.fluxes;
  // Where the solver gives no mean, as after a failure, a spectrum would be one.
  const spectra = useQuery({
    ...results.fluxSpectra(id, spectraRequest(means)),
    enabled: means !== undefined,
  });
  return { summary, means, spectra };
}
