import { useQueries, type UseQueryOptions } from "@tanstack/react-query";
import { useState } from "react";
import type { Job } from "@/gen/larmor/v1/job_pb";
import { pointOf, titleOf } from "@/features/jobs/state";

export interface Run {
  job: Job;
  /** Unique among those compared. */
  name: string;
  color: number;
}

const longestName = 40;

/** A point's values are never cut, as they are what tells it from the next. */
function shortTitle(job: Job): string {
  const letters = Array.from(titleOf(job));
  const most = Math.max(longestName, (pointOf(job)?.values.length ?? 0) + 12);
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : titleOf(job);
}

/** A job that has not been fetched keeps its colour free. */
export function runsOf(jobs: readonly (Job | undefined)[]): Run[] {
  return jobs.flatMap((job, color) => {
    if (!job) return [];
    const title = shortTitle(job);
    const shared = jobs.some((other) => other && other !== job && shortTitle(other) === title);
    return { job, color, name: shared ? `${title} (${job.id})` : title };
  });
}

/** Fetches the same thing for each run. `found` has those that have answered, if any has. */
export function useEach<Data, Key extends readonly unknown[]>(
  runs: readonly Run[],
  queryOf: (id: string) => UseQueryOptions<Data, Error, Data, Key>,
) {
  const queries = useQueries({
    queries: runs.map(({ job }) => queryOf(job.id)),
  });
  // Unlike a single query, these forget their data when their arguments change.
  const [kept, setKept] = useState(new Map<string, Data | undefined>());
  const latest = new Map(
    runs.map(({ job }, index) => [job.id, queries[index]?.data ?? kept.get(job.id)]),
  );
  if ([...latest].some(([id, data]) => data !== kept.get(id))) setKept(latest);

  const found = runs.flatMap((run) => {
    const data = latest.get(run.job.id);
    return data === undefined ? [] : { ...run, data };
  });
  return {
    found: found.length > 0 ? found : undefined,
    of: ({ job }: Run) => latest.get(job.id),
    error: queries.find(({ error }) => error)?.error,
    refetch: () => Promise.all(queries.map(({ refetch }) => refetch())),
  };
}
