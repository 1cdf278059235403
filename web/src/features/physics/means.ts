import { useQuery } from "@tanstack/react-query";
import type { RunSource } from "@/api/resultQueries";
import type { FluxAnswer } from "@/gen/larmor/v1/summary_pb";
import type { TimeWindow } from "./window";

/** The request for a summary. Without a window it is the run's answer, which has one request only. */
export const summaryRequest = (window: TimeWindow) =>
  (window.start ?? window.end) === undefined ? undefined : { window };

/** The request for the spectra that add up to some means. */
export const spectraRequest = (means?: FluxAnswer) =>
  means && { window: { start: means.startTime, end: means.endTime } };

/** The solver's means over a window, or over the one that it chooses, and their spectra. */
export function useMeans({ id, results }: RunSource, window: TimeWindow) {
  const summary = useQuery(results.summary(id, summaryRequest(window)));
  const means = summary.data?.fluxes;
  const spectra = useQuery({
    ...results.fluxSpectra(id, spectraRequest(means) ?? { window }),
    enabled: !summary.isPending,
  });
  return { summary, means, spectra };
}
