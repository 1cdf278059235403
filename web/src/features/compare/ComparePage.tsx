import { useQueries } from "@tanstack/react-query";
import { Link } from "wouter";
import { jobService } from "@/api/clients";
import { messageOf } from "@/api/connection";
import { jobQuery, storeJob } from "@/api/jobs";
import { jobName } from "@/api/names";
import { refresher } from "@/api/refresh";
import { results, useLiveResults } from "@/api/results";
import { useStream } from "@/api/useStream";
import { JobPicker } from "@/features/jobs/JobPicker";
import { pathOf } from "@/features/jobs/state";
import { StateBadge } from "@/features/jobs/status";
import { Swatch } from "@/plot/Legend";
import { PlotSubject } from "@/plot/subject";
import { useTitle } from "@/ui/hooks";
import { RemoveButton } from "@/ui/Icon";
import { Empty, Notice } from "@/ui/states";
import { setParameters, useParameter } from "@/ui/url";
import "./compare.css";
import { InputDifferences } from "./InputDifferences";
import { LinearComparison } from "./LinearComparison";
import { NonlinearComparison } from "./NonlinearComparison";
import { PerformanceComparison } from "./PerformanceComparison";
import { runsOf, useEach } from "./runs";
import { mostRuns, parseSelection } from "./selection";
import { AllDoubts } from "./Verdicts";
import { ZonalComparison } from "./ZonalComparison";

const refreshJobs = refresher(["job"]);
const select = (ids: readonly string[]) => setParameters({ jobs: ids.join(",") });

export function ComparePage() {
  useTitle("Compare");
  const asked = parseSelection(useParameter("jobs"));
  const ids = asked.slice(0, mostRuns);
  const queries = useQueries({ queries: ids.map(jobQuery) });
  const jobs = queries.map(({ data, error }) => (error ? undefined : data));
  useLiveResults(jobs);
  useStream({
    live: true,
    open: (signal) => jobService.watchJobs({}, { signal }),
    onMessage: ({ jobs: changed, deletedJobs }) => {
      changed.filter(({ id }) => ids.includes(id)).forEach(storeJob);
      // A connection's first response is empty, and anything may have changed before it.
      const first = changed.length + deletedJobs.length === 0;
      if (first || ids.some((id) => deletedJobs.includes(jobName(id)))) refreshJobs();
    },
  });

  const runs = runsOf(jobs);
  const nonlinear = runs.filter(({ job }) => job.nonlinear);
  const stepping = runs.filter(({ job }) => !job.seeksModes);
  const indices = useEach(runs, results.index);
  const zonal = runs.filter((run) => indices.of(run)?.zonalTest);
  const linear = runs.filter((run) => !run.job.nonlinear && !zonal.includes(run));
  return (
    <PlotSubject value={runs.map(({ name }) => name).join("; ")}>
      <div className="page-heading">
        <h1>Compare</h1>
        {ids.length < mostRuns && (
          <JobPicker
            icon="add"
            label="Add a run"
            except={ids}
            onChoose={({ id }) => select([...ids, id])}
          />
        )}
      </div>
      {asked.length > mostRuns && (
        <Notice tone="warning">Only the first {mostRuns} runs are compared.</Notice>
      )}
      {ids.length === 0 ? (
        <div className="panel">
          <Empty title="No runs chosen">
            <p>
              Add up to {mostRuns} runs here, or tick them in the{" "}
              <Link href="/jobs">list of jobs</Link>.
            </p>
          </Empty>
        </div>
      ) : (
        <ul className="chips" aria-label="Runs">
          {ids.map((id, index) => {
            const run = runs.find(({ color }) => color === index);
            const error = queries[index]?.error;
            return (
              <li key={id} className="chip">
                <Swatch color={index} />
                {run ? (
                  <Link href={pathOf(run.job)}>{run.name}</Link>
                ) : (
                  <span className="message">{error ? messageOf(error) : id}</span>
                )}
                {run && <StateBadge job={run.job} />}
                <RemoveButton
                  label={`Remove ${run?.name ?? id}`}
                  onClick={() => select(asked.filter((other) => other !== id))}
                />
              </li>
            );
          })}
        </ul>
      )}
      {nonlinear.length > 0 && <NonlinearComparison runs={nonlinear} />}
      {linear.length > 0 && <LinearComparison runs={linear} />}
      {zonal.length > 0 && <ZonalComparison runs={zonal} />}
      <AllDoubts runs={runs} />
      {runs.length > 1 && <InputDifferences runs={runs} />}
      {stepping.length > 0 && <PerformanceComparison runs={stepping} />}
    </PlotSubject>
  );
}
