import { useQuery } from "@tanstack/react-query";
import type { RunSource } from "@/api/resultQueries";
import { changesOf } from "@/features/physics/stretches";
import { formatBytes, formatNumber, formatPercent, formatSeconds } from "@/text/format";
import { Icon } from "@/ui/Icon";
import { Fact } from "@/ui/Panel";
import { Awaiting, Empty } from "@/ui/states";
import { PhaseTable, TrafficTable } from "./Breakdown";
import { atSteps, timingCharts } from "./figures";
import { TimingPlot, timingRequest } from "./TimingPlot";

/** `grafana` is the address of the run there. */
export function Performance({ run, grafana }: { run: RunSource; grafana?: string }) {
  const query = useQuery(run.results.timings(run.id, timingRequest));
  const stretches = useQuery(run.results.summary(run.id)).data?.stretches ?? [];
  if (run.seeksModes) return <Empty title="A search for modes has no time steps to time" />;
  if (!query.data) return <Awaiting query={query} />;
  const { history, totals, started } = query.data;
  const lastStep = history?.step.at(-1);
  if (!history || !totals?.average || !lastStep) {
    // A solver that fails may not have written the cost of the steps that led there.
    return <Empty title={run.underWay ? "No timings yet" : "The run recorded no timings"} />;
  }
  const changes = atSteps(changesOf(stretches), history);
  const charts = timingCharts.filter((chart) => !chart.isBlank?.(history));
  return (
    <div className="columns">
      <section className="panel toolbar spread" aria-label="The average step">
        <dl className="facts large">
          <Fact name="Mean time per step">{formatSeconds(totals.average.stepSeconds)}</Fact>
          <Fact name="In compute">{formatPercent(totals.average.fractionInCompute)}</Fact>
          <Fact name="Sent per rank and step">{formatBytes(totals.average.bytesPerRank)}</Fact>
          <Fact name="Peak memory per rank">{formatBytes(totals.peakMemoryBytes)}</Fact>
          <Fact name="Rank imbalance">{formatNumber(totals.rankImbalance, 3)}</Fact>
          <Fact name="Set-up">{formatSeconds(totals.setupSeconds)}</Fact>
          {started && <Fact name="Device">{started.device}</Fact>}
        </dl>
        {grafana && (
          <a className="button" href={grafana} target="_blank" rel="noreferrer">
            <Icon name="external" />
            Open in Grafana
          </a>
        )}
      </section>
      {charts.map((chart) => (
        <TimingPlot
          key={chart.title}
          run={run}
          chart={chart}
          lastStep={lastStep}
          changes={changes}
        />
      ))}
      <PhaseTable totals={totals} average={totals.average} />
      <TrafficTable totals={totals} average={totals.average} />
    </div>
  );
}
