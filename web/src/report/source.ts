import { resultQueries, type RunSource } from "@/api/resultQueries";
import type { StoredRun } from "@/gen/larmor/v1/report_pb";
import { seeksModes } from "@/features/physics/verdicts";

const answer = <Result>(result: Result | undefined) =>
  result ? Promise.resolve(result) : Promise.reject(new Error("the report lacks this result"));

/** Answers the views from what a report holds, as the service would from the run's files. */
export const sourceOf = (id: string, run: StoredRun): RunSource => ({
  id,
  underWay: false,
  frozen: true,
  seeksModes: seeksModes(run.summary),
  results: resultQueries({
    getRunSummary: () => answer(run.summary),
    getResultIndex: () => answer(run.index),
    getFluxHistory: ({ byField }) => answer(byField ? run.fluxHistoryByField : run.fluxHistory),
    getFluxSpectra: () => answer(run.fluxSpectra),
    getFrequencyHistory: () => answer(run.frequencyHistory),
    getZonalHistory: () => answer(run.zonalHistory),
    getEigenfunction: ({ mode }) =>
      answer(mode ? run.furtherEigenfunctions[mode - 1] : run.eigenfunction),
    getFieldSnapshot: ({ field, omitZonal }) =>
      answer(
        (omitZonal ? run.snapshotsWithoutZonal : run.snapshots).find((one) => one.field === field),
      ),
    getFluxProfile: () => answer(run.fluxProfile),
    getAmplitudeHistory: ({ field }) =>
      answer(run.amplitudeHistories.find((one) => one.field === field)),
    getFieldSpectrum: ({ field }) => answer(run.fieldSpectra.find((one) => one.field === field)),
    getErrorHistory: () => answer(run.errorHistory),
    getGeometry: () => answer(run.geometry),
    getTimings: () => answer(run.timings),
  }),
});
