import { useMemo, useRef, type ReactNode } from "react";
import type { Scan } from "@/gen/larmor/v1/scan_pb";
import { chosenFlux, type Flux } from "@/features/physics/quantities";
import { spectrumParts } from "@/features/physics/spectrum";
import { SpectrumPlots, useOverKy } from "@/features/physics/SpectrumPlots";
import { spansOf } from "@/text/label";
import { Pager, usePage } from "@/ui/Pager";
import { Panel } from "@/ui/Panel";
import { Segmented } from "@/ui/Segmented";
import { setParameters, useParameter } from "@/ui/url";
import { branchesThrough } from "./branches";
import { inStepWith, scanFigure } from "./figures";
import { PointTable, type PointLink } from "./PointTable";
import { eigenvalueReading, fluxesOf, fluxReadings } from "./readings";
import "./scan.css";

const pageSize = 100;

/** The scan's plots, and the columns of its table. */
function quantitiesOf(scan: Scan, flux: Flux, overKy: boolean) {
  if (!scan.nonlinear) {
    return spectrumParts(overKy).map((part) => ({ ...part, readings: [eigenvalueReading(part)] }));
  }
  return [{ title: flux.name, quantity: flux.label, readings: fluxReadings(scan, flux) }];
}

interface ScanResultsProps {
  scan: Scan;
  link?: PointLink;
  /** Beside the table's title. */
  tools?: ReactNode;
}

/** A scan's answers so far, as plots and as a table. */
export function ScanResults({ scan, link, tools }: ScanResultsProps) {
  const available = fluxesOf(scan);
  const flux = chosenFlux(useParameter("flux"), available);
  const askedKey = useParameter("x");
  const axis = Math.max(
    scan.axes.findIndex(({ key }) => key === askedKey),
    0,
  );
  const key = scan.axes[axis]?.key ?? "";
  const overKy = useOverKy();
  const page = Math.min(usePage(), Math.ceil(scan.points.length / pageSize));
  const top = useRef<HTMLDivElement>(null);

  const shown = useMemo(
    () =>
      quantitiesOf(scan, flux, overKy).map((one) => ({
        ...one,
        figure: scanFigure(scan, { ...one, axis }),
      })),
    [scan, flux, axis, overKy],
  );
  const branches = useMemo(() => branchesThrough(scan, inStepWith(scan, axis)), [scan, axis]);
  const columns = shown.flatMap(({ quantity, readings }) =>
    readings.map((reading) => ({
      reading,
      heading: readings.length > 1 ? [...spansOf(`${reading.name}: `), ...quantity] : quantity,
    })),
  );
  const choices = (
    <>
      {scan.nonlinear && (
        <Segmented
          label="Flux"
          options={available}
          value={flux.id}
          onChange={(id) => setParameters({ flux: id })}
        />
      )}
      {scan.axes.length > 1 && (
        <Segmented
          label="Key on the horizontal axis"
          options={scan.axes.map((one) => ({ id: one.key, name: one.key }))}
          value={key}
          onChange={(id) => setParameters({ x: id })}
        />
      )}
    </>
  );
  return (
    <div className="columns">
      <SpectrumPlots against={key} plots={shown} nonlinear={scan.nonlinear} tools={choices} />
      <Panel title="Points" className="points" tools={tools}>
        {scan.points.some(({ answer }) => (answer?.eigenvalues.length ?? 0) > 1) && (
          <p className="caption">A point of several modes is listed by its fastest-growing one.</p>
        )}
        {scan.points.length > pageSize && (
          <div ref={top} className="toolbar">
            <Pager page={page} pageSize={pageSize} total={scan.points.length} />
          </div>
        )}
        <PointTable
          scan={scan}
          points={scan.points.slice((page - 1) * pageSize, page * pageSize)}
          columns={columns}
          branches={branches}
          link={link}
        />
        <Pager page={page} pageSize={pageSize} total={scan.points.length} top={top} />
      </Panel>
    </div>
  );
}
