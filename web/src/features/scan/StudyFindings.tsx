import { useMemo } from "react";
import type { ConvergenceReport, GridFinding, TrialAnswer } from "@/gen/larmor/v1/convergence_pb";
import { ScanState, type Scan } from "@/gen/larmor/v1/scan_pb";
import { eigenvalueParts } from "@/features/physics/figures";
import { energy, quantities } from "@/features/physics/quantities";
import type { Figure, Marker, Range } from "@/plot/figure";
import { Plot } from "@/plot/Plot";
import { absent, asSentence, capitalise, formatPercent, formatRound } from "@/text/format";
import type { Label } from "@/text/label";
import { DataTable } from "@/ui/DataTable";
import { Segmented } from "@/ui/Segmented";
import { Notice } from "@/ui/states";
import { setParameters, useParameter } from "@/ui/url";
import { Findings } from "./Findings";
import type { PointLink } from "./PointTable";
import { studyExtent } from "./studyExtent";

interface Compared {
  title: string;
  key: "growthRate" | "frequency" | "energyFlux";
  label: Label;
}

const flux: Compared = { title: energy.name, key: "energyFlux", label: energy.label };

const growthRate: Compared = { ...eigenvalueParts[0], label: quantities.growthRate };
const frequency: Compared = { ...eigenvalueParts[1], label: quantities.frequency };

function markerOf(trial: TrialAnswer): Marker {
  if (trial.stable) return "triangle";
  if ((trial.growthRate ?? trial.energyFlux) === undefined) return "cross";
  return trial.message ? "ring" : "dot";
}

const gridFigure = (
  grid: GridFinding,
  { title, key, label }: Compared,
  extent?: Range,
): Figure => ({
  x: { label: grid.key, whole: grid.trials.every(({ value }) => Number.isInteger(value)) },
  y: { label, extent },
  series: [{ label: title, color: 0, mark: "dots", ...columnsOf(grid, key) }],
  key: { ring: "Not converged", triangle: "Stable", cross: "No answer" },
});

function columnsOf(grid: GridFinding, key: Compared["key"]) {
  // A lower KY is the finer one.
  const trials = grid.trials.toSorted((a, b) => (a.value ?? 0) - (b.value ?? 0));
  return {
    x: trials.map(({ value }) => value ?? NaN),
    y: trials.map((trial) => trial[key] ?? NaN),
    errors: trials.map(({ standardError }) => standardError ?? NaN),
    markers: trials.map(markerOf),
  };
}

function describeMove({ move, moveError }: GridFinding): string {
  if (move === undefined) return absent;
  return formatPercent(move) + (moveError ? ` ± ${formatPercent(moveError)}` : "");
}

function GridPlots({ report }: { report: ConvergenceReport }) {
  const asked = useParameter("part");
  const compared = report.nonlinear ? flux : asked === frequency.key ? frequency : growthRate;
  const figures = useMemo(() => {
    const extent = studyExtent(report, compared.key);
    return report.grids.map((grid) => ({
      key: grid.key,
      figure: gridFigure(grid, compared, extent),
    }));
  }, [report, compared]);
  return (
    <>
      {!report.nonlinear && (
        <div className="toolbar">
          <Segmented
            label="Part of the eigenvalue"
            options={[growthRate, frequency].map(({ key, title }) => ({ id: key, name: title }))}
            value={compared.key}
            onChange={(id) => setParameters({ part: id })}
          />
        </div>
      )}
      {figures.map(({ key, figure }) => (
        <Plot
          key={`${key} ${compared.key}`}
          className="half"
          title={`${compared.title} against ${key}`}
          figure={figure}
          height={240}
        />
      ))}
    </>
  );
}

/** What a study of a deck's grids has found, or why it has not yet. */
export function StudyFindings({ scan, link }: { scan: Scan; link?: PointLink }) {
  const { report, message } = scan.convergence ?? {};
  if (message) return <Notice tone="error">{asSentence(message)}</Notice>;
  if (!report) {
    return (
      <Notice tone="note">
        {scan.state === ScanState.RUNNING
          ? "Each round of runs is chosen from the answers of the last. The findings come at the end."
          : "The study has no findings until its missing runs are done."}
      </Notice>
    );
  }
  const chosen = scan.points.find(({ label }) => label === report.deck?.point);
  return (
    <>
      <Findings answer={report.answer}>
        {chosen?.job && link && (
          <p>{link(chosen, "Open the run of that deck")}, and clone it to go on from there.</p>
        )}
        <DataTable
          label="Grids"
          columns={["Grid", "Your deck", "Finest tried", "Move", "Verdict"]}
          rows={report.grids.map((grid) => [
            grid.key,
            formatRound(grid.value),
            formatRound(grid.trials.at(-1)?.value ?? NaN),
            describeMove(grid),
            capitalise(grid.remark),
          ])}
        />
      </Findings>
      <GridPlots report={report} />
    </>
  );
}
