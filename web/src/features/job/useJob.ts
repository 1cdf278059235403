import { useQuery } from "@tanstack/react-query";
import { jobService } from "@/api/clients";
import { isGone } from "@/api/connection";
import { jobQuery, storeJob } from "@/api/jobs";
import { jobName } from "@/api/names";
import { useLiveResults } from "@/api/results";
import { useStream } from "@/api/useStream";
import { hasEnded } from "@/features/jobs/state";

/** A job, kept current along with its results. A page whose one stream is taken polls instead. */
export function useJob(id: string, mayStream: boolean) {
  // The slow poll finds a job that was resumed or deleted from elsewhere, after its stream ended.
  const query = useQuery({ ...jobQuery(id), refetchInterval: mayStream ? 5000 : 1000 });
  const gone = isGone(query.error);
  const job = gone ? undefined : query.data;

  // Each connection begins with the job as it is, and plots come from the results: no event is needed.
  useStream(
    mayStream && job && !hasEnded(job)
      ? {
          live: true,
          open: (signal) =>
            jobService.watchJob({ name: jobName(id), skipHistory: true }, { signal }),
          onMessage: (response) => {
            if (response.job) storeJob(response.job);
          },
        }
      : undefined,
  );
  useLiveResults([job]);
  return { job, gone, query };
}
