import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { FetchedPlot } from "@/plot/Plot";
import { useParameter } from "@/ui/url";
import { FieldChoice } from "./FieldChoice";
import { eigenfunctionFigure } from "./figures";
import type { RunProps } from "./props";
import { chosenField, fieldsAmong } from "./quantities";

/** A single mode's fields along the field line, in the last row. */
export function ModeStructure({
  run,
  index,
  stretches,
}: Pick<RunProps, "run" | "index" | "stretches">) {
  const available = fieldsAmong(index.eigenfunctionFields);
  const field = chosenField(useParameter("field"), available);
  const query = useQuery(run.results.eigenfunction(run.id));
  const figure = useMemo(
    () =>
      query.data && {
        ...eigenfunctionFigure(query.data, field, stretches),
        ...(run.seeksModes && { scope: "the fastest mode" }),
      },
    [query.data, field, stretches, run.seeksModes],
  );
  const title = index.zonalTest ? "Along the field line" : "Eigenfunction";
  return (
    <FetchedPlot title={title} figure={figure} query={query}>
      <div className="toolbar spread">
        <p className="caption">
          {run.seeksModes ? "Of" : "At"} {figure?.scope}.
        </p>
        <FieldChoice available={available} chosen={field} />
      </div>
    </FetchedPlot>
  );
}
