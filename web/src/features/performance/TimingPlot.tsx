import { useQuery } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import type { RunSource } from "@/api/resultQueries";
import type { Change, Range } from "@/plot/figure";
import { FetchedPlot } from "@/plot/Plot";
import { timingFigure, type timingCharts } from "./figures";

/** Few enough that each is a visible column, and an average over the noise of single steps. */
export const timingRequest = { maxPoints: 300 };

interface TimingPlotProps {
  run: RunSource;
  chart: (typeof timingCharts)[number];
  lastStep: number;
  changes: readonly Change[];
}

export function TimingPlot({ run, chart, lastStep, changes }: TimingPlotProps) {
  const [zoom, setZoom] = useState<Range>();
  const steps = zoom && {
    firstStep: BigInt(Math.max(1, Math.floor(zoom[0]))),
    lastStep: BigInt(Math.ceil(zoom[1])),
  };
  const query = useQuery(run.results.timings(run.id, { ...timingRequest, ...steps }));
  const history = query.data?.history;
  const figure = useMemo(
    () => history && timingFigure(history, chart, lastStep, changes),
    [history, chart, lastStep, changes],
  );
  return (
    <FetchedPlot
      className="half"
      title={chart.title}
      figure={figure}
      query={query}
      height={230}
      onZoom={setZoom}
    />
  );
}
