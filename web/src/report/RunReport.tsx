import { useMemo } from "react";
import { Outcome } from "@/gen/larmor/v1/events_pb";
import type { StoredRun } from "@/gen/larmor/v1/report_pb";
import type { RunSummary } from "@/gen/larmor/v1/summary_pb";
import { Performance } from "@/features/performance/Performance";
import { quantities } from "@/features/physics/quantities";
import { Results } from "@/features/physics/Results";
import { RunInput } from "@/features/physics/RunInput";
import { isProvisional, seeksModes, unconvergedBadge } from "@/features/physics/verdicts";
import { asSentence, formatCount, formatRound } from "@/text/format";
import { Badge, type BadgeProps } from "@/ui/Badge";
import { Fact } from "@/ui/Panel";
import { Segmented } from "@/ui/Segmented";
import { Notice } from "@/ui/states";
import { setParameters, useParameter } from "@/ui/url";
import { Warnings } from "@/ui/Warnings";
import { sourceOf } from "./source";

const failed: BadgeProps = { tone: "bad", icon: "error", text: "Failed" };

const badges: Record<Outcome, BadgeProps> = {
  [Outcome.UNSPECIFIED]: { tone: "doubtful", icon: "clock", text: "No recorded end" },
  [Outcome.COMPLETED]: { tone: "plain", icon: "check", text: "Reached its end time" },
  [Outcome.CONVERGED]: { tone: "good", icon: "check", text: "Converged" },
  [Outcome.STABLE]: { tone: "good", icon: "check", text: "Stable" },
  [Outcome.STOPPED]: { tone: "doubtful", icon: "stop", text: "Stopped" },
  [Outcome.BAD_INPUT]: failed,
  [Outcome.NUMERICAL_FAILURE]: failed,
  [Outcome.NO_RESOURCES]: failed,
};

const solverNames: Partial<Record<string, string>> = { larmor: "Larmor", cgyro: "CGYRO" };

function Origin({ summary }: { summary: RunSummary }) {
  const { solver, solverVersion, simulatedTime, rows, nonlinear, parameters } = summary;
  return (
    <section className="panel" aria-label="Overview">
      <dl className="facts">
        <Fact name="Kind">{nonlinear ? "Nonlinear" : "Linear"}</Fact>
        {seeksModes(summary) ? (
          <Fact name="Method">A search for modes</Fact>
        ) : (
          <>
            <Fact name="Simulated time" unit={quantities.timeUnit}>
              {formatRound(simulatedTime, 5)}
            </Fact>
            <Fact name="Rows of output">{formatCount(rows)}</Fact>
            {parameters.SINGLE_PRECISION_FLAG === 1 && <Fact name="Precision">Single</Fact>}
          </>
        )}
        {solver && (
          <Fact name="Run by">
            {solverNames[solver] ?? solver} {solverVersion}
          </Fact>
        )}
      </dl>
    </section>
  );
}

export function RunReport({ title, stored }: { title: string; stored: StoredRun }) {
  const { summary, deck, timings, warnings, inputChanges } = stored;
  const run = useMemo(() => sourceOf(title, stored), [title, stored]);
  const views = [
    { id: "results", name: "Results" },
    ...(timings?.totals?.average ? [{ id: "performance", name: "Performance" }] : []),
    { id: "input", name: "Input" },
  ];
  const asked = useParameter("view");
  const view = views.find(({ id }) => id === asked)?.id ?? "results";
  const outcome = summary?.outcome ?? Outcome.UNSPECIFIED;
  const badge =
    outcome === Outcome.COMPLETED && isProvisional(summary) ? unconvergedBadge : badges[outcome];
  return (
    <>
      <div className="page-heading">
        <div className="page-title">
          <h1>{title}</h1>
          <Badge {...badge} />
        </div>
        <Segmented
          label="View"
          options={views}
          value={view}
          onChange={(id) => setParameters({ view: id })}
        />
      </div>
      {badge === failed && (
        <Notice tone="error">
          <span className="message">{asSentence(summary?.message ?? "")}</span>
        </Notice>
      )}
      <Warnings warnings={warnings} />
      {view === "results" && inputChanges.length > 0 && (
        <Notice tone="warning">
          The input has changed since this answer was made.{" "}
          <button type="button" className="link" onClick={() => setParameters({ view: "input" })}>
            See what differs
          </button>
        </Notice>
      )}
      {view === "results" && <Results run={run} nonlinear={summary?.nonlinear ?? false} />}
      {view === "performance" && <Performance run={run} />}
      {view === "input" && <RunInput deck={deck} summary={summary} inputChanges={inputChanges} />}
      {summary && <Origin summary={summary} />}
    </>
  );
}
