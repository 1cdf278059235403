import { timestampDate } from "@bufbuild/protobuf/wkt";
import { Link } from "wouter";
import { idOf } from "@/api/names";
import { Outcome } from "@/gen/larmor/v1/events_pb";
import { JobState, type Job } from "@/gen/larmor/v1/job_pb";
import { ProgressBar, timeReached, waitOf } from "@/features/jobs/status";
import { allocationSummary, gridSummary } from "@/features/jobs/summaries";
import { quantities } from "@/features/physics/quantities";
import { capitalise, formatDate, formatSeconds } from "@/text/format";
import { Fact } from "@/ui/Panel";
import { Typeset } from "@/ui/Typeset";

export function Overview({ job }: { job: Job }) {
  const wait = waitOf(job);
  // The mean step, of all attempts, is on the Performance tab.
  const latestStep = job.state === JobState.RUNNING && job.progress?.stepSeconds;
  const saidElsewhere = job.state === JobState.FAILED || job.outcome === Outcome.COMPLETED;
  return (
    <section className="panel overview" aria-label="Overview">
      <dl className="facts">
        {job.seeksModes ? (
          <Fact name="Method">A search for modes</Fact>
        ) : (
          <Fact
            name={job.state === JobState.FAILED ? "Last recorded time" : "Simulated time"}
            unit={quantities.timeUnit}
          >
            {timeReached(job)}
          </Fact>
        )}
        {wait && <Fact name={job.queuePosition > 0 ? "Waiting" : "Remaining"}>{wait}</Fact>}
        {latestStep ? <Fact name="Latest step">{formatSeconds(latestStep)}</Fact> : null}
        {job.grid && (
          <Fact name={job.nonlinear ? "Nonlinear grid" : "Linear grid"}>
            <Typeset label={gridSummary(job.grid)} />
          </Fact>
        )}
        {job.allocation?.ranks ? (
          <Fact name="Runs on">{allocationSummary(job.allocation)}</Fact>
        ) : null}
        {job.progress?.started?.singlePrecision && <Fact name="Precision">Single</Fact>}
        {job.restarts > 0 && <Fact name="Restarts">{job.restarts}</Fact>}
        {job.createTime && (
          <Fact name={job.adopted ? "Adopted" : "Submitted"}>
            {formatDate(timestampDate(job.createTime))}
            {job.owner && ` by ${job.owner}`}
          </Fact>
        )}
        {job.scan && (
          <Fact name="A point of">
            <Link href={`/scans/${idOf(job.scan)}`}>{idOf(job.scan)}</Link>
          </Fact>
        )}
        {job.fromJob && (
          <Fact name="Starts from">
            <Link href={`/jobs/${idOf(job.fromJob)}`}>{idOf(job.fromJob)}</Link>
          </Fact>
        )}
        <Fact name="Id">{job.id}</Fact>
      </dl>
      <ProgressBar job={job} />
      {!saidElsewhere && job.stateMessage && (
        <p className="muted message">{capitalise(job.stateMessage)}</p>
      )}
    </section>
  );
}
