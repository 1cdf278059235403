import { results } from "@/api/results";
import type { FluxHistory, FluxSpectra } from "@/gen/larmor/v1/result_service_pb";
import { DetailNote, useDetail } from "@/features/physics/detail";
import { speciesSeries, spectrumFigure } from "@/features/physics/figures";
import { spectraRequest, summaryRequest } from "@/features/physics/means";
import { chosenFlux, fluxesAmong, quantities } from "@/features/physics/quantities";
import { formatMean } from "@/features/physics/verdicts";
import { parseWindow } from "@/features/physics/window";
import { WindowFields } from "@/features/physics/WindowFields";
import { FetchedPlot } from "@/plot/Plot";
import { absent, formatRound } from "@/text/format";
import { DataTable } from "@/ui/DataTable";
import { Panel } from "@/ui/Panel";
import { Segmented } from "@/ui/Segmented";
import { Awaiting } from "@/ui/states";
import { Typeset } from "@/ui/Typeset";
import { setParameters, useDraftParameter, useParameter } from "@/ui/url";
import { overlay, spanOf } from "./overlay";
import { RunName } from "./RunName";
import { useEach, type Run } from "./runs";

export function NonlinearComparison({ runs }: { runs: readonly Run[] }) {
  const indices = useEach(runs, results.index).found ?? [];
  const { extent, rowCount } = spanOf(indices);
  const available = fluxesAmong(indices.flatMap(({ data }) => data.fluxKinds));
  const flux = chosenFlux(useParameter("flux"), available);
  const labels = [
    ...new Set(indices.flatMap(({ data }) => data.species.map(({ label }) => label))),
  ];
  const asked = useParameter("species");
  const species = labels.find((label) => label === asked) ?? labels[0] ?? "";

  const chosen = useDraftParameter("window");
  const window = parseWindow(chosen.settled);
  const { request, onZoom } = useDetail(rowCount);
  const histories = useEach(runs, (id) => results.fluxHistory(id, request));
  const averages = useEach(runs, (id) => results.summary(id, summaryRequest(window)));
  const meansOf = (id: string) => averages.found?.find(({ job }) => job.id === id)?.data.fluxes;
  const spectra = useEach(runs, (id) =>
    results.fluxSpectra(id, spectraRequest(meansOf(id)) ?? { window }),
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
      <div className="columns">
        <FetchedPlot
          className="two-thirds"
          title={`${subject} against time`}
          query={histories}
          figure={
            histories.found && {
              x: { label: quantities.time, extent },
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
          figure={spectra.found && spectrumFigure(flux, overlay(spectra.found, pick))}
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
              ]}
              rows={averages.found.map(({ data: { fluxes }, ...run }) => [
                <RunName run={run} />,
                fluxes?.rows
                  ? `${formatRound(fluxes.startTime, 5)} to ${formatRound(fluxes.endTime, 5)}`
                  : absent,
                ...labels.map((label) =>
                  formatMean(fluxes?.species.find((one) => one.label === label)?.[flux.id]),
                ),
              ])}
            />
          ) : (
            <Awaiting query={averages} />
          )}
        </Panel>
      </div>
    </>
  );
}
