import { Outcome, type Report } from "@/gen/larmor/v1/events_pb";
import { JobState, type Job } from "@/gen/larmor/v1/job_pb";
import type { RunSummary } from "@/gen/larmor/v1/summary_pb";
import { quantities } from "@/features/physics/quantities";
import {
  fastestMode,
  formatMean,
  isProvisional,
  qualifierOf,
  unconvergedBadge,
} from "@/features/physics/verdicts";
import {
  absent,
  capitalise,
  formatDuration,
  formatNumber,
  formatRound,
  formatTimes,
  plural,
} from "@/text/format";
import { math } from "@/text/label";
import { Badge, type BadgeProps } from "@/ui/Badge";
import { Icon } from "@/ui/Icon";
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
  if (job.state === JobState.SUCCEEDED && isProvisional(job.answer))
    return <Badge {...unconvergedBadge} />;
  const name = (job.state in JobState ? JobState[job.state] : "unknown").toLowerCase();
  return <Badge tone="plain" icon="clock" {...looks[job.state]} text={capitalise(name)} />;
}

export function ProgressBar({ job }: { job: Job }) {
  // A search cannot tell how much of it is left.
  if (job.seeksModes) return null;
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

const fluxText = (value: string) => math(`*Q* = ${value} *Q*_{GB}`);

const modeText = ({ growthRate, frequency }: { growthRate: number; frequency: number }) => [
  ...math(`*γ* = ${formatNumber(growthRate)}, *ω* = ${formatNumber(frequency)} `),
  ...quantities.rateUnit,
];

function valueOf({ fluxes, eigenvalues, modeSearch }: RunSummary) {
  if (fluxes) return fluxText(formatMean(fluxes.totalEnergy));
  const mode = fastestMode(eigenvalues);
  if (mode) return modeText(mode);
  return (
    modeSearch && [
      ...math(`*γ* < ${formatNumber(modeSearch.growthFloor, 2)} `),
      ...quantities.rateUnit,
    ]
  );
}

/** `note` says whatever keeps it from being the job's answer. */
function AnswerLine({ answer, note }: { answer: RunSummary; note?: string }) {
  const { eigenvalues, warnings, outcome } = answer;
  const value = valueOf(answer);
  if (!value) return <span className="muted">{capitalise(answer.answer.at(-1) ?? absent)}</span>;
  return (
    <>
      <Typeset label={value} />
      {outcome === Outcome.STABLE ? ", stable" : qualifierOf(answer)}
      {eigenvalues.length > 1 && <small>The fastest of {eigenvalues.length} modes</small>}
      {note && <small>{note}</small>}
      {warnings.length > 0 && (
        <small className="doubts" title={warnings.map(({ message }) => message).join("\n")}>
          <Icon name="warning" /> {plural(warnings.length, "reason")} to doubt it
        </small>
      )}
    </>
  );
}

function LatestRow({ job, report }: { job: Job; report: Report }) {
  const total = report.fluxes.reduce((sum, flux) => sum + flux.energy, 0);
  const value = job.nonlinear
    ? fluxText(formatNumber(total))
    : report.eigenvalue && modeText(report.eigenvalue);
  if (!value) return absent;
  return (
    <span className="muted">
      <Typeset label={value} />
      <small>The latest row, not an answer</small>
    </span>
  );
}

/** The answer, the latest row of a run that is stepping, or the cause of a failure. */
export function Headline({ job }: { job: Job }) {
  const { state, stateMessage, answer, lastAnswer, progress } = job;
  if (state === JobState.FAILED)
    return (
      <span className="cause" title={stateMessage}>
        {capitalise(stateMessage)}
      </span>
    );
  if (answer) return <AnswerLine answer={answer} />;
  if (state === JobState.RUNNING && progress?.report && !job.seeksModes)
    return <LatestRow job={job} report={progress.report} />;
  if (!lastAnswer) return absent;
  const note = `Its last answer, from ${formatTimes(lastAnswer.simulatedTime)}`;
  return <AnswerLine answer={lastAnswer} note={note} />;
}
