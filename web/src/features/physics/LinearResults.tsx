import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { RunSummary } from "@/gen/larmor/v1/summary_pb";
import { FetchedPlot } from "@/plot/Plot";
import { DetailNote, useDetail } from "./detail";
import { convergenceFigure, eigenvalueParts, type EigenvaluePart } from "./figures";
import { ModeCharacters } from "./ModeCharacters";
import { ModeStructure } from "./ModeStructure";
import type { RunProps } from "./props";
import { dispersionFigure, spectrumParts } from "./spectrum";
import { SpectrumPlots, useOverKy } from "./SpectrumPlots";
import { scopeOf } from "./stretches";

function Convergence({ run, rows, summary, stretches, part }: RunProps & { part: EigenvaluePart }) {
  const { request, onZoom } = useDetail(rows.count);
  const query = useQuery(run.results.frequencyHistory(run.id, request));
  const figure = useMemo(
    () => query.data && convergenceFigure(query.data, part, { rows, summary, stretches }),
    [query.data, part, rows, summary, stretches],
  );
  return (
    <FetchedPlot
      className="half"
      title={`${part.title} against time`}
      figure={figure}
      query={query}
      height={240}
      onZoom={onZoom}
    >
      {figure?.window && (
        <p className="caption">
          The dashed line is the answer, which is taken over the shaded time.
        </p>
      )}
      <DetailNote history={query.data} frozen={run.frozen} />
    </FetchedPlot>
  );
}

function Dispersion({ summary }: { summary: RunSummary }) {
  const overKy = useOverKy();
  const plots = useMemo(() => {
    const scope = scopeOf(summary.stretches, summary.simulatedTime);
    return spectrumParts(overKy).map((part) => ({
      title: part.title,
      figure: dispersionFigure(summary.eigenvalues, part, scope),
    }));
  }, [summary, overKy]);
  return <SpectrumPlots against="ky" plots={plots} />;
}

export function LinearResults(props: RunProps) {
  const { index, summary } = props;
  return (
    <div className="columns">
      {eigenvalueParts.map((part) => (
        <Convergence key={part.key} part={part} {...props} />
      ))}
      {summary && summary.eigenvalues.length > 1 && <Dispersion summary={summary} />}
      {index.eigenfunctionFields.length > 0 ? (
        <ModeStructure {...props} />
      ) : (
        <p className="caption">Only a run of one mode with BOX_SIZE=1 writes its eigenfunction.</p>
      )}
      <ModeCharacters modes={summary?.eigenvalues ?? []} />
    </div>
  );
}
