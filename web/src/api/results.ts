import { useEffect } from "react";
import type { Job } from "@/gen/larmor/v1/job_pb";
import { jobService, resultService } from "./clients";
import { refresher } from "./refresh";
import { resultQueries, resultQuery } from "./resultQueries";

export const results = {
  ...resultQueries(resultService),
  files: resultQuery("files", jobService.listFiles),
};

const refreshResults = refresher(["results"]);

/** Keeps the page's results up with its jobs' progress. */
export function useLiveResults(jobs: readonly (Job | undefined)[]): void {
  const revision = jobs
    .map((job) => [job?.state, job?.progress?.step, job?.progress?.report?.step].join())
    .join();
  useEffect(refreshResults, [revision]);
}
