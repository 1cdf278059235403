import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { FetchedPlot } from "@/plot/Plot";
import { useParameter } from "@/ui/url";
import { DetailNote, maxPoints, useDetail } from "./detail";
import {
  convergenceFigure,
  dispersionFigure,
  eigenfunctionFigure,
  eigenvalueParts,
  type EigenvaluePart,
} from "./figures";
import { FieldChoice } from "./FieldChoice";
import type { RunProps } from "./props";
import { chosenField, fieldsAmong } from "./quantities";

function Convergence({ run, rows, part }: RunProps & { part: EigenvaluePart }) {
  const { request, onZoom } = useDetail(rows.count);
  const query = useQuery(run.results.frequencyHistory(run.id, request));
  const figure = useMemo(
    () => query.data && convergenceFigure(query.data, part, [0, rows.endTime]),
    [query.data, part, rows.endTime],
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
      <DetailNote history={query.data} frozen={run.frozen} />
    </FetchedPlot>
  );
}

function Dispersion({ run }: RunProps) {
  const query = useQuery(run.results.frequencyHistory(run.id, { maxPoints }));
  const figure = useMemo(() => query.data && dispersionFigure(query.data), [query.data]);
  return <FetchedPlot title="Latest eigenvalues" figure={figure} query={query} />;
}

function ModeStructure({ run, index }: RunProps) {
  const available = fieldsAmong(index.eigenfunctionFields);
  const field = chosenField(useParameter("field"), available);
  const query = useQuery(run.results.eigenfunction(run.id));
  const figure = useMemo(
    () => query.data && eigenfunctionFigure(query.data, field),
    [query.data, field],
  );
  return (
    <FetchedPlot title="Eigenfunction" figure={figure} query={query}>
      <FieldChoice available={available} chosen={field} />
    </FetchedPlot>
  );
}

export function LinearResults(props: RunProps) {
  return (
    <div className="columns">
      {eigenvalueParts.map((part) => (
        <Convergence key={part.key} part={part} {...props} />
      ))}
      {props.index.ky.length > 1 && <Dispersion {...props} />}
      {props.index.eigenfunctionFields.length > 0 ? (
        <ModeStructure {...props} />
      ) : (
        <p className="caption">Only a run of one mode with BOX_SIZE=1 writes its eigenfunction.</p>
      )}
    </div>
  );
}
