import { results } from "@/api/results";
import type { FluxHistory, FluxSpectra } from "@/gen/larmor/v1/result_service_pb";
import { isUnderWay } from "@/features/jobs/state";
import { DetailNote } from "@/features/physics/detail";
import { speciesSeries, spectrumFigure } from "@/features/physics/figures";
import { areMeansProvisional, spectraRequest, summaryRequest } from "@/features/physics/means";
import { chosenFlux, fluxesAmong, quantities } from "@/features/physics/quantities";
import { convergenceOf, formatMean } from "@/features/physics/verdicts";
import { isChosen, parseWindow, placeWindow } from "@/features/physics/window";
import { WindowFields } from "@/features/physics/WindowFields";
import { FetchedPlot } from "@/plot/Plot";
import { absent, formatRound, formatTimes } from "@/text/format";
import { DataTable } from "@/ui/DataTable";
import { Panel } from "@/ui/Panel";
import { Segmented } from "@/ui/Segmented";
import { Awaiting, Notice } from "@/ui/states";
import { Typeset } from "@/ui/Typeset";
import { setParameters, useDraftParameter, useParameter } from "@/ui/url";
import { overlay, useTimeline } from "./overlay";
import { useEach, type Run } from "./runs";
import { AnswerName } from "./Verdicts";

export function NonlinearComparison({ runs }: { runs: readonly Run[] }) {
  const indices = useEach(runs, results.index).found ?? [];
  const available = fluxesAmong(indices.flatMap(({ data }) => data.fluxKinds));
  const flux = chosenFlux(useParameter("flux"), available);
  const labels = [
    ...new Set(indices.flatMap(({ data }) => data.species.map(({ label }) => label))),
  ];
  const asked = useParameter("species");
  const species = labels.find((label) => label === asked) ?? labels[0] ?? "";

  const chosen = useDraftParameter("window");
  const window = parseWindow(chosen.settled);
  const { timeline, request, onZoom } = useTimeline(runs);
  const histories = useEach(runs, (id) => results.fluxHistory(id, request));
  const averages = useEach(runs, (id) => results.summary(id, summaryRequest(window)));
  const answers = useEach(runs, results.summary);
  const meansOf = (id: string) => averages.found?.find(({ job }) => job.id === id)?.data.fluxes;
  const spectra = useEach(
    runs.filter(({ job }) => meansOf(job.id)),
    (id) => results.fluxSpectra(id, spectraRequest(meansOf(id))),
  );
  const scope = isChosen(window)
    ? `mean over ${formatTimes(window.start ?? 0, window.end ?? timeline.x.extent[1])}`
    : "mean over each run's own window";
  const remarks = indices.flatMap(({ data: { rows }, ...run }) =>
    placeWindow(window, averages.of(run)?.stretches ?? [], rows?.endTime ?? 0).remarks.map(
      (remark) => `${run.name}: ${remark}`,
    ),
  );

  const pick = (result: FluxHistory | FluxSpectra) =>
    speciesSeries(result, flux).find(({ label }) => label === species);
  const subject = species ? `${flux.name} of ${species}` : flux.name;
  return (
    <>
      <div className="toolbar spread">
        <div className="toolbar">
          <Segmented
            label="Flux"
            options={available}
            value={flux.id}
            onChange={(id) => setParameters({ flux: id })}
          />
          {labels.length > 1 && (
            <Segmented
              label="Species"
              options={labels.map((id) => ({ id, name: id }))}
              value={species}
              onChange={(id) => setParameters({ species: id })}
            />
          )}
        </div>
        <WindowFields text={chosen.draft} onChange={chosen.set} />
      </div>
      {remarks.map((remark) => (
        <Notice key={remark} tone="warning">
          <span className="message">{remark}</span>
        </Notice>
      ))}
      <div className="columns">
        <FetchedPlot
          className="two-thirds"
          title={`${subject} against time`}
          query={histories}
          figure={
            histories.found && {
              ...timeline,
              y: { label: flux.label, fromZero: true },
              series: overlay(histories.found, pick),
            }
          }
          onZoom={onZoom}
        >
          <DetailNote
            history={
              histories.found?.find(({ data }) => (data.rows?.count ?? 0) > data.time.length)?.data
            }
          />
        </FetchedPlot>
        <FetchedPlot
          className="third"
          title={`${subject}: spectrum`}
          query={spectra}
          figure={averages.found && spectrumFigure(flux, overlay(spectra.found ?? [], pick), scope)}
        />
        <Panel title={`Mean ${flux.name.toLowerCase()}`}>
          {averages.found ? (
            <DataTable
              label="Mean fluxes"
              columns={[
                "Run",
                <>
                  Window, <Typeset label={quantities.time} />
                </>,
                ...labels.map((label) => (
                  <>
                    {label}: <Typeset label={flux.label} />
                  </>
                )),
                "The run's answer",
              ]}
              rows={averages.found.map(({ data, ...run }) => {
                const { fluxes } = data;
                const answer = answers.of(run);
                const provisional = areMeansProvisional(data, isChosen(window));
                return [
                  <AnswerName run={run} summary={data} />,
                  fluxes?.rows
                    ? `${formatRound(fluxes.startTime, 5)} to ${formatRound(fluxes.endTime, 5)}`
                    : absent,
                  ...labels.map((label) => {
                    const mean = fluxes?.species.find((one) => one.label === label)?.[flux.id];
                    return formatMean(mean) + (mean && provisional ? ", provisional" : "");
                  }),
                  answer && convergenceOf(answer, isUnderWay(run.job)),
                ];
              })}
            />
          ) : (
            <Awaiting query={averages} />
          )}
        </Panel>
      </div>
    </>
  );
}
