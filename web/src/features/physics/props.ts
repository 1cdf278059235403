import type { RunSource } from "@/api/resultQueries";
import type { ResultIndex, RowSpan } from "@/gen/larmor/v1/result_service_pb";
import type { RunSummary, Stretch } from "@/gen/larmor/v1/summary_pb";

/** A run that has written at least one row. */
export interface RunProps {
  run: RunSource;
  index: ResultIndex;
  rows: RowSpan;
  /** Absent if it could not be had. */
  summary?: RunSummary;
  stretches: readonly Stretch[];
}
