import { timestampMs } from "@bufbuild/protobuf/wkt";
import { queryOptions, replaceEqualDeep } from "@tanstack/react-query";
import type { Job } from "@/gen/larmor/v1/job_pb";
import { jobService, queryClient } from "./clients";
import { jobName } from "./names";
import { refresher } from "./refresh";

const updatedAt = (job?: Job) => (job?.updateTime ? timestampMs(job.updateTime) : 0);

export const jobQuery = (id: string) =>
  queryOptions({
    queryKey: ["job", id],
    queryFn: ({ signal }) => jobService.getJob({ name: jobName(id) }, { signal }),
    // Calls and streams overtake each other.
    structuralSharing: (old, fresh) =>
      updatedAt(old as Job | undefined) > updatedAt(fresh as Job)
        ? old
        : replaceEqualDeep(old, fresh),
  });

export function storeJob(job: Job): void {
  queryClient.setQueryData(jobQuery(job.id).queryKey, job);
}

export const jobListQuery = (filter: string, pageSize: number, skip = 0) =>
  queryOptions({
    queryKey: ["jobs", filter, pageSize, skip],
    queryFn: ({ signal }) => jobService.listJobs({ filter, pageSize, skip }, { signal }),
  });

export const refreshJobLists = refresher(["jobs"]);

export const fileUrl = (id: string, filename: string) =>
  `/download/jobs/${encodeURIComponent(id)}/${encodeURIComponent(filename)}`;

export const archiveUrl = (id: string) => `/download/jobs/${encodeURIComponent(id)}.zip`;
