import { results } from "@/api/results";
import { zonalSeries } from "@/features/physics/figures";
import { quantities } from "@/features/physics/quantities";
import { FetchedPlot } from "@/plot/Plot";
import { overlay, useTimeline } from "./overlay";
import { useEach, type Run } from "./runs";

export function ZonalComparison({ runs }: { runs: readonly Run[] }) {
  const { timeline, request, onZoom } = useTimeline(runs);
  const query = useEach(runs, (id) => results.zonalHistory(id, request));
  const figure = query.found && {
    ...timeline,
    y: { label: quantities.zonalPotential, fromZero: true },
    series: overlay(query.found, zonalSeries),
  };
  return (
    <FetchedPlot
      title="Zonal potential against time"
      figure={figure}
      query={query}
      onZoom={onZoom}
    />
  );
}
