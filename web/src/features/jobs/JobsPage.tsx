import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { Link } from "wouter";
import { jobService } from "@/api/clients";
import { jobListQuery, refreshJobLists } from "@/api/jobs";
import { usePermissions } from "@/api/server";
import { useStream } from "@/api/useStream";
import { quantities } from "@/features/physics/quantities";
import { useTitle } from "@/ui/hooks";
import { Icon } from "@/ui/Icon";
import { Pager, useLastPageAtMost, usePage } from "@/ui/Pager";
import { Awaiting, Empty, Failure } from "@/ui/states";
import { Typeset } from "@/ui/Typeset";
import { useParameter, useRememberedList, withParameters } from "@/ui/url";
import { filterOf } from "./filter";
import { JobFilters } from "./JobFilters";
import { JobRow } from "./JobRow";
import "./jobs.css";
import { tick, Ticked, useTicked } from "./Ticked";

const pageSize = 50;

function NoJobs({ narrowed }: { narrowed: boolean }) {
  const { maySubmit } = usePermissions();
  const ticked = useParameter("ticked");
  return narrowed ? (
    <Empty title="No jobs match">
      <Link href={`/jobs${withParameters("", { ticked })}`}>Show all jobs</Link>
    </Empty>
  ) : (
    <Empty title="No jobs yet">
      {maySubmit && (
        <>
          <p>Start from an example, or from an input.cgyro of your own.</p>
          <Link href="/new?example=turbulence">Open the turbulence example</Link>
        </>
      )}
    </Empty>
  );
}

export function JobsPage() {
  useTitle("Jobs");
  useRememberedList("/jobs");
  const { maySubmit } = usePermissions();
  const filter = filterOf({
    text: useParameter("search"),
    state: useParameter("state"),
    kind: useParameter("kind"),
    owner: useParameter("owner"),
    points: useParameter("points"),
  });
  const page = usePage();
  const list = useQuery({
    ...jobListQuery(filter, pageSize, (page - 1) * pageSize),
    placeholderData: keepPreviousData,
    // For a stream that the service refuses, or that died unnoticed while the laptop slept.
    refetchInterval: 15_000,
  });
  // Any change can move jobs between pages and filters, and along the queue, so the page is fetched again.
  useStream({
    live: true,
    open: (signal) => jobService.watchJobs({}, { signal }),
    onMessage: refreshJobLists,
  });

  const total = list.data?.totalSize ?? 0;
  useLastPageAtMost(pageSize, list.isPlaceholderData ? undefined : list.data?.totalSize);
  const ticked = useTicked();
  const top = useRef<HTMLDivElement>(null);

  return (
    <>
      <div className="page-heading" ref={top}>
        <h1>Jobs</h1>
        {maySubmit && (
          <Link className="button primary" href="/new">
            <Icon name="add" />
            New run
          </Link>
        )}
      </div>
      <div className="toolbar">
        <JobFilters />
        <Pager page={page} pageSize={pageSize} total={total} />
      </div>
      {list.data && list.error && <Failure error={list.error} retry={list.refetch} />}
      <div className="panel flush">
        {!list.data ? (
          <Awaiting query={list} />
        ) : list.data.jobs.length === 0 ? (
          <NoJobs narrowed={filter !== "" || page > 1} />
        ) : (
          <table className="jobs" aria-label="Jobs" aria-busy={list.isPlaceholderData}>
            <thead>
              <tr>
                <th className="select">
                  <span className="unseen">Select to compare</span>
                </th>
                <th className="name">Name</th>
                <th className="state">State</th>
                <th className="reached">
                  Progress, <Typeset label={quantities.time} />
                </th>
                <th className="wait">Remaining</th>
                <th className="headline">Result</th>
                <th className="submitted">Submitted</th>
              </tr>
            </thead>
            <tbody>
              {list.data.jobs.map((job) => (
                <JobRow key={job.id} job={job} selected={ticked.includes(job.id)} onSelect={tick} />
              ))}
            </tbody>
          </table>
        )}
      </div>
      <Pager page={page} pageSize={pageSize} total={total} top={top} />
      <Ticked />
    </>
  );
}
