import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { FetchedPlot } from "@/plot/Plot";
import { formatRound } from "@/text/format";
import { Segmented } from "@/ui/Segmented";
import { setParameters, useDraftParameter, useParameter } from "@/ui/url";
import { Averages } from "./Averages";
import { DetailNote, useDetail } from "./detail";
import { fluxHistoryFigure, speciesSeries, spectrumFigure } from "./figures";
import { summaryRequest, useMeans } from "./means";
import type { RunProps } from "./props";
import { chosenFlux, fluxesAmong } from "./quantities";
import { Snapshot } from "./Snapshot";
import { parseWindow, printWindow } from "./window";
import { WindowFields } from "./WindowFields";

export function NonlinearResults({ run, index, rows }: RunProps) {
  const available = fluxesAmong(index.fluxKinds);
  const flux = chosenFlux(useParameter("flux"), available);
  const chosen = useDraftParameter("window");
  const window = parseWindow(run.frozen ? "" : chosen.settled);
  const { request, onZoom } = useDetail(rows.count);

  const history = useQuery(run.results.fluxHistory(run.id, request));
  const { summary, means, spectra } = useMeans(run, window);

  const lastTime = rows.endTime;
  const draft = parseWindow(run.frozen ? "" : chosen.draft);
  const end = Math.min(draft.end ?? lastTime, lastTime);
  const start = Math.min(
    draft.start ?? means?.startTime ?? spectra.data?.rows?.startTime ?? end / 2,
    end,
  );
  const historyFigure = useMemo(
    () => history.data && fluxHistoryFigure(history.data, flux, [0, lastTime], [start, end], means),
    [history.data, flux, lastTime, start, end, means],
  );
  const spectraFigure = useMemo(
    () => spectra.data && spectrumFigure(flux, speciesSeries(spectra.data, flux)),
    [spectra.data, flux],
  );

  return (
    <>
      <div className="toolbar spread">
        <Segmented
          label="Flux"
          options={available}
          value={flux.id}
          onChange={(id) => setParameters({ flux: id })}
        />
        {!run.frozen && <WindowFields text={chosen.draft} onChange={chosen.set} />}
      </div>
      <div className="columns">
        <FetchedPlot
          className="two-thirds"
          title={`${flux.name} against time`}
          figure={historyFigure}
          query={history}
          onZoom={onZoom}
          onWindow={run.frozen ? undefined : (range) => chosen.set(printWindow(range, lastTime))}
        >
          <DetailNote history={history.data} frozen={run.frozen} />
        </FetchedPlot>
        <Averages
          query={summary}
          flux={flux}
          available={available}
          chosen={summaryRequest(window) !== undefined}
          movable={!run.frozen}
        />
        <FetchedPlot
          className={index.snapshotFields.length > 0 ? "half" : ""}
          title={`${flux.name} spectrum`}
          figure={spectraFigure}
          query={spectra}
          height={320}
        >
          <p className="caption">
            The mean from <i>t</i> = {formatRound(start, 5)} to {formatRound(end, 5)}. The modes add
            up to the total.
          </p>
        </FetchedPlot>
        {index.snapshotFields.length > 0 && <Snapshot run={run} index={index} rows={rows} />}
      </div>
    </>
  );
}
