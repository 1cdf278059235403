import { JobState, type Job } from "@/gen/larmor/v1/job_pb";
import { quantities } from "@/features/physics/quantities";
import { fastestMode, formatMean } from "@/features/physics/verdicts";
import { absent, capitalise, formatDuration, formatNumber, formatRound } from "@/text/format";
import { math } from "@/text/label";
import { Badge, type BadgeProps } from "@/ui/Badge";
import { Progress } from "@/ui/Progress";
import { Typeset } from "@/ui/Typeset";

const looks: Partial<Record<JobState, Omit<BadgeProps, "text">>> = {
  [JobState.STARTING]: { tone: "active", icon: "clock" },
  [JobState.RUNNING]: { tone: "active", icon: "play" },
  [JobState.SUSPENDING]: { tone: "doubtful", icon: "clock" },
  [JobState.SUSPENDED]: { tone: "doubtful", icon: "pause" },
  [JobState.CANCELLING]: { tone: "doubtful", icon: "clock" },
  [JobState.CANCELLED]: { tone: "plain", icon: "stop" },
  [JobState.SUCCEEDED]: { tone: "good", icon: "check" },
  [JobState.FAILED]: { tone: "bad", icon: "error" },
};

export function StateBadge({ job }: { job: Job }) {
  const name = (job.state in JobState ? JobState[job.state] : "unknown").toLowerCase();
  return <Badge tone="plain" icon="clock" {...looks[job.state]} text={capitalise(name)} />;
}

export function ProgressBar({ job }: { job: Job }) {
  const fraction = job.state === JobState.SUCCEEDED ? 1 : (job.progress?.fraction ?? 0);
  return <Progress fraction={fraction} live={job.state === JobState.RUNNING} />;
}

export const timeReached = (job: Job) =>
  `${formatRound(job.progress?.simulatedTime ?? 0, 5)} / ${formatRound(job.until, 5)}`;

/** The time left, or the place in the queue, or nothing. */
export function waitOf({ queuePosition, progress }: Job): string | undefined {
  if (queuePosition > 0) return `No. ${queuePosition} in queue`;
  return progress?.remainingSeconds ? formatDuration(progress.remainingSeconds) : undefined;
}

/** The answer or, until there is one, the latest row of output; or the cause of a failure. */
export function Headline({ job }: { job: Job }) {
  const report = job.progress?.report;
  if (job.state === JobState.FAILED)
    return (
      <span className="cause" title={job.stateMessage}>
        {capitalise(job.stateMessage)}
      </span>
    );
  if (job.answer?.fluxes) {
    const { totalEnergy, estimated } = job.answer.fluxes;
    const text = `*Q* = ${formatMean(totalEnergy)} *Q*_{GB}${estimated ? "" : ", provisional"}`;
    return <Typeset label={math(text)} />;
  }
  if (job.nonlinear && report) {
    const total = report.fluxes.reduce((sum, flux) => sum + flux.energy, 0);
    return <Typeset label={math(`*Q* = ${formatNumber(total)} *Q*_{GB}`)} />;
  }
  const eigenvalue = fastestMode(job.answer?.eigenvalues) ?? report?.eigenvalue;
  if (!eigenvalue) return absent;
  const { growthRate, frequency } = eigenvalue;
  const values = `*γ* = ${formatNumber(growthRate)}, *ω* = ${formatNumber(frequency)} `;
  return <Typeset label={[...math(values), ...quantities.rateUnit]} />;
}
