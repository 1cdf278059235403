import { results } from "@/api/results";
import type { FrequencyHistory } from "@/gen/larmor/v1/result_service_pb";
import { isUnderWay } from "@/features/jobs/state";
import { useDetail } from "@/features/physics/detail";
import {
  eigenfunctionFigure,
  eigenvalueParts,
  type EigenvaluePart,
} from "@/features/physics/figures";
import { potential, quantities } from "@/features/physics/quantities";
import { convergenceOf, fastestMode } from "@/features/physics/verdicts";
import { FetchedPlot } from "@/plot/Plot";
import { formatNumber } from "@/text/format";
import { math } from "@/text/label";
import { DataTable } from "@/ui/DataTable";
import { Panel } from "@/ui/Panel";
import { Typeset } from "@/ui/Typeset";
import { overlay, spanOf } from "./overlay";
import { RunName } from "./RunName";
import { useEach, type Run } from "./runs";

/** A run of several modes is represented by its fastest-growing one. */
const fastestHistory = ({ modes }: FrequencyHistory) =>
  modes.toSorted((a, b) => (b.lastGrowthRate || -Infinity) - (a.lastGrowthRate || -Infinity))[0];

function Convergence({ runs, part }: { runs: readonly Run[]; part: EigenvaluePart }) {
  const { extent, rowCount } = spanOf(useEach(runs, results.index).found);
  const { request, onZoom } = useDetail(rowCount);
  const query = useEach(runs, (id) => results.frequencyHistory(id, request));
  const figure = query.found && {
    x: { label: quantities.time, extent },
    y: { label: quantities[part.key] },
    series: overlay(query.found, (history) => ({
      mark: "line",
      x: history.time,
      y: fastestHistory(history)?.[part.key] ?? [],
    })),
  };
  return (
    <FetchedPlot
      className="half"
      title={`${part.title} against time`}
      figure={figure}
      query={query}
      height={240}
      onZoom={onZoom}
    />
  );
}

export function LinearComparison({ runs }: { runs: readonly Run[] }) {
  const summaries = useEach(runs, results.summary);
  const eigenfunctions = useEach(runs, results.eigenfunction);
  const moduli = eigenfunctions.found && {
    x: { label: quantities.extendedAngle },
    y: { label: math("|*φ* / *φ*_{peak}|"), fromZero: true },
    series: overlay(eigenfunctions.found, (data) =>
      data.fields.length > 0 ? eigenfunctionFigure(data, potential).series[0] : undefined,
    ),
  };
  return (
    <div className="columns">
      {eigenvalueParts.map((part) => (
        <Convergence key={part.key} runs={runs} part={part} />
      ))}
      <FetchedPlot
        className="half"
        title="Eigenfunction"
        figure={moduli}
        query={eigenfunctions}
        height={240}
      />
      <Panel className="half" title="Eigenvalues">
        <DataTable
          label="Latest eigenvalues"
          columns={[
            "Run",
            ...[quantities.ky, quantities.growthRate, quantities.frequency].map((label) => (
              <Typeset label={label} />
            )),
            "Convergence",
          ]}
          rows={(summaries.found ?? []).map(({ data, ...run }) => {
            const mode = fastestMode(data.eigenvalues);
            const { ky = NaN, growthRate = NaN, frequency = NaN } = mode ?? {};
            return [
              <RunName run={run} />,
              formatNumber(ky, 3),
              formatNumber(growthRate),
              formatNumber(frequency),
              convergenceOf(mode, data.outcome, isUnderWay(run.job)),
            ];
          })}
        />
        {summaries.found?.some(({ data }) => data.eigenvalues.length > 1) && (
          <p className="caption">A run of several modes is shown by its fastest-growing one.</p>
        )}
      </Panel>
    </div>
  );
}
