import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useMemo } from "react";
import type { FieldSpectrum } from "@/gen/larmor/v1/result_service_pb";
import type { FluxAnswer } from "@/gen/larmor/v1/summary_pb";
import { FetchedPlot } from "@/plot/Plot";
import { formatCount, formatNumber } from "@/text/format";
import { math } from "@/text/label";
import { Group } from "@/ui/Panel";
import { Typeset } from "@/ui/Typeset";
import { useParameter } from "@/ui/url";
import { DetailNote, useDetail } from "./detail";
import { linkedPlots } from "./evidence";
import { FieldChoice } from "./FieldChoice";
import { spectraRequest } from "./means";
import type { RunProps } from "./props";
import { chosenField, fieldsAmong, formatAngle, type PerturbedField } from "./quantities";
import { Resolution, StepErrors } from "./Resolution";
import {
  amplitudeFigure,
  correlationFigure,
  mapFigure,
  radialSpectrumFigure,
} from "./turbulenceFigures";

interface FieldProps extends RunProps {
  field: PerturbedField;
  /** Absent if there is no mean to show. */
  spectrum?: UseQueryResult<FieldSpectrum>;
}

type SpectrumProps = FieldProps & Required<Pick<FieldProps, "spectrum">>;

function Amplitudes({ run, rows, stretches, field, spectrum }: FieldProps) {
  // Even a few rows may be too large to read them all, so every zoom asks again.
  const { request, onZoom } = useDetail(Infinity);
  const range = { ...request.range, end: Math.min(request.range?.end ?? Infinity, rows.endTime) };
  const query = useQuery(
    run.results.amplitudeHistory(run.id, { ...request, range, field: field.kind }),
  );
  const [history, mean] = [query.data, spectrum?.data];
  const figure = useMemo(
    () => history && amplitudeFigure(history, { rows, stretches }, mean),
    [history, rows, stretches, mean],
  );
  const { span, read = 0 } = history?.rows ?? {};
  return (
    <FetchedPlot
      className={spectrum ? "half" : ""}
      title={`Zonal and turbulent ${field.title.toLowerCase()}`}
      figure={figure}
      query={query}
      onZoom={onZoom}
    >
      <p className="caption">
        At <i>θ</i> = {formatAngle(history?.theta ?? 0)}.
        {figure?.window && " The dashed lines are root mean squares over the shaded time."}
        {span &&
          read < span.count &&
          ` Drawn from ${formatCount(read)} evenly spaced rows of ${formatCount(span.count)}.`}
      </p>
      {read === span?.count && (
        <DetailNote history={{ rows: span, time: history?.time ?? [] }} frozen={run.frozen} />
      )}
    </FetchedPlot>
  );
}

function useFigure({ spectrum: { data }, stretches }: SpectrumProps, make: typeof mapFigure) {
  return useMemo(() => data && make(data, stretches), [data, stretches, make]);
}

function ModeMap(props: SpectrumProps) {
  const { index, field, spectrum } = props;
  const figure = useFigure(props, mapFigure);
  const { kx = [], map } = spectrum.data ?? {};
  const isThinned = map && (map.kx.length < kx.length || map.ky.length < index.ky.length);
  return (
    <FetchedPlot
      className="half"
      title={`${field.title} in the kx–ky plane`}
      figure={figure}
      query={spectrum}
      height={298}
    >
      <p className="caption">
        The {figure?.scope}.{isThinned && " Only evenly spaced modes are drawn."}
        {map?.amplitude.includes(0) && " A blank cell has no amplitude."}
      </p>
    </FetchedPlot>
  );
}

function RadialSpectrum(props: SpectrumProps) {
  const figure = useFigure(props, radialSpectrumFigure);
  return (
    <FetchedPlot
      className="half"
      name={linkedPlots.radialSpectrum.id}
      title={`kx spectrum of the ${props.field.title.toLowerCase()}`}
      figure={figure}
      query={props.spectrum}
      height={240}
    >
      <p className="caption">
        The {figure?.scope}. Little is left at its ends if N_RADIAL is large enough.
      </p>
    </FetchedPlot>
  );
}

const inGyroradii = (length: number) => (
  <>
    {formatNumber(length, 3)} <Typeset label={math("*ρ*_{s}")} />
  </>
);

function Correlation(props: SpectrumProps) {
  const figure = useFigure(props, correlationFigure);
  const { length = NaN, fittedLength = NaN } = props.spectrum.data?.correlation ?? {};
  return (
    <FetchedPlot
      className="half"
      name={linkedPlots.correlation.id}
      title={`Radial correlation of the ${props.field.title.toLowerCase()}`}
      figure={figure}
      query={props.spectrum}
      height={240}
    >
      <p className="caption">
        The axis ends at half the box, where the first curve is near 0 if BOX_SIZE is large enough.
        {length > 0 && <> It falls to 1/e at {inGyroradii(length)}.</>}
        {fittedLength > 0 && <> The length that cgyro_plot fits is {inGyroradii(fittedLength)}.</>}
      </p>
    </FetchedPlot>
  );
}

/** A nonlinear run's fields by wavenumber: what they look like, and whether the grids hold them. */
export function Turbulence({ means, ...props }: RunProps & { means?: FluxAnswer }) {
  const { run, index, summary } = props;
  const available = fieldsAmong(index.snapshotFields);
  const field = chosenField(useParameter("field"), available);
  const isAveraged = means !== undefined && available.length > 0;
  const query = useQuery({
    ...run.results.fieldSpectrum(run.id, { ...spectraRequest(means), field: field.kind }),
    enabled: isAveraged,
  });
  const isEmpty = isAveraged && query.data && !query.data.rows;
  const shown = isAveraged && !isEmpty ? { ...props, field, spectrum: query } : undefined;
  const choice = <FieldChoice available={available} chosen={field} />;
  return (
    <>
      {index.ky.length > 1 && (
        <Group title="What is the turbulence made of?" tools={choice}>
          {available.length > 0 ? (
            <Amplitudes {...props} field={field} spectrum={shown?.spectrum} />
          ) : (
            <p className="caption">
              The run's directory lacks bin.cgyro.kxky_phi, which holds the potential.
            </p>
          )}
          {shown && <ModeMap {...shown} />}
          {isEmpty && <p className="caption">The window has no row of this field.</p>}
          {(available.length < index.fields.length || isEmpty) && index.fields.length > 1 && (
            <p className="caption">
              For these plots of the magnetic field, run with FIELD_PRINT_FLAG=1.
            </p>
          )}
        </Group>
      )}
      <Resolution
        run={run}
        summary={summary}
        tools={shown && choice}
        box={
          shown && (
            <>
              <RadialSpectrum {...shown} />
              <Correlation {...shown} />
            </>
          )
        }
        steps={<StepErrors {...props} />}
      />
    </>
  );
}
