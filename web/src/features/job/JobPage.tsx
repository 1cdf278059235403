import { Link } from "wouter";
import { useSearch } from "wouter/use-browser-location";
import { results } from "@/api/results";
import { useServer } from "@/api/server";
import type { Job } from "@/gen/larmor/v1/job_pb";
import { isUnderWay, pathOf, titleOf } from "@/features/jobs/state";
import { StateBadge } from "@/features/jobs/status";
import { grafanaLink } from "@/features/performance/grafana";
import { Performance } from "@/features/performance/Performance";
import { Results } from "@/features/physics/Results";
import { PlotSubject } from "@/plot/subject";
import { useTitle } from "@/ui/hooks";
import { Awaiting, Empty } from "@/ui/states";
import { listPath } from "@/ui/url";
import { Actions } from "./Actions";
import { Files } from "./Files";
import { Input } from "./Input";
import "./job.css";
import { Logs } from "./Logs";
import { Messages } from "./Messages";
import { Overview } from "./Overview";
import { useJob } from "./useJob";

const sourceOf = (job: Job) => ({
  id: job.id,
  results,
  underWay: isUnderWay(job),
  frozen: false,
  seeksModes: job.seeksModes,
});

function JobResults({ job }: { job: Job }) {
  return <Results run={sourceOf(job)} nonlinear={job.nonlinear} />;
}

function JobPerformance({ job }: { job: Job }) {
  const grafana = grafanaLink(useServer()?.grafanaUrl ?? "", job);
  return <Performance run={sourceOf(job)} grafana={grafana} />;
}

const tabs = [
  { path: "", name: "Results", View: JobResults },
  { path: "performance", name: "Performance", View: JobPerformance },
  { path: "logs", name: "Logs", View: Logs },
  { path: "input", name: "Input", View: Input },
  { path: "files", name: "Files", View: Files },
];

export function JobPage({ id, tab }: { id: string; tab: string }) {
  const { job, gone, query } = useJob(id, tab !== "logs");
  const search = useSearch();
  useTitle(job ? titleOf(job) : id);
  if (gone) {
    return (
      <Empty title="There is no such job">
        <p>It may have been deleted.</p>
        <Link href={listPath("/jobs")}>Go to the jobs</Link>
      </Empty>
    );
  }
  if (!job) return <Awaiting query={query} />;

  const View = tabs.find(({ path }) => path === tab)?.View;
  return (
    <>
      <div className="page-heading">
        <div className="page-title">
          <h1>{titleOf(job)}</h1>
          <span role="status" aria-label="State">
            <StateBadge job={job} />
          </span>
        </div>
        <Actions job={job} />
      </div>
      <Messages job={job} />
      <Overview job={job} />
      <nav className="tabs ruled" aria-label="Views of the job">
        {tabs.map(({ path, name }) => (
          <Link
            key={path}
            href={pathOf(job) + (path && `/${path}`) + search}
            aria-current={path === tab ? "page" : undefined}
          >
            {name}
          </Link>
        ))}
      </nav>
      <PlotSubject value={job.displayName.trim() ? `${titleOf(job)} (${job.id})` : job.id}>
        {View ? <View job={job} /> : <Empty title="There is no such view" />}
      </PlotSubject>
    </>
  );
}
