import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { FetchedPlot } from "@/plot/Plot";
import { DetailNote, useDetail } from "./detail";
import { zonalFigure } from "./figures";
import { ModeStructure } from "./ModeStructure";
import type { RunProps } from "./props";

/** A zonal-flow test, whose result is how its potential rings down to a residual. */
export function ZonalResults(props: RunProps) {
  const { run, rows, stretches } = props;
  const { request, onZoom } = useDetail(rows.count);
  const query = useQuery(run.results.zonalHistory(run.id, request));
  const figure = useMemo(
    () => query.data && zonalFigure(query.data, { rows, stretches }),
    [query.data, rows, stretches],
  );
  return (
    <div className="columns">
      <FetchedPlot
        title="Zonal potential against time"
        figure={figure}
        query={query}
        onZoom={onZoom}
      >
        <DetailNote history={query.data} frozen={run.frozen} />
      </FetchedPlot>
      <ModeStructure {...props} />
    </div>
  );
}
