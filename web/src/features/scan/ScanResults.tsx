import { useMemo, useRef, type ReactNode } from "react";
import type { Scan } from "@/gen/larmor/v1/scan_pb";
import { eigenvalueParts } from "@/features/physics/figures";
import { chosenFlux, quantities, type Flux } from "@/features/physics/quantities";
import { Plot } from "@/plot/Plot";
import { spansOf } from "@/text/label";
import { Pager, usePage } from "@/ui/Pager";
import { Panel } from "@/ui/Panel";
import { Segmented } from "@/ui/Segmented";
import { setParameters, useParameter } from "@/ui/url";
import { scanFigure } from "./figures";
import { PointTable, type PointLink } from "./PointTable";
import { eigenvalueReading, fluxesOf, fluxReadings } from "./readings";
import "./scan.css";

const pageSize = 100;

/** The scan's plots, and the columns of its table. */
function quantitiesOf(scan: Scan, flux: Flux) {
  if (!scan.nonlinear) {
    return eigenvalueParts.map((part) => ({
      title: part.title,
      quantity: quantities[part.key],
      readings: [eigenvalueReading(part)],
    }));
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
  const { key = "", values = [] } = scan.axes[axis] ?? {};
  const positive = values.every((value) => value > 0);
  const logarithmic = useParameter("log") === "1" && positive;
  const page = Math.min(usePage(), Math.ceil(scan.points.length / pageSize));
  const top = useRef<HTMLDivElement>(null);

  const shown = useMemo(
    () =>
      quantitiesOf(scan, flux).map((one) => ({
        ...one,
        figure: scanFigure(scan, { ...one, axis, logarithmic }),
      })),
    [scan, flux, axis, logarithmic],
  );
  const columns = shown.flatMap(({ quantity, readings }) =>
    readings.map((reading) => ({
      reading,
      heading: readings.length > 1 ? [...spansOf(`${reading.name}: `), ...quantity] : quantity,
    })),
  );
  return (
    <>
      <div className="toolbar">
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
        {positive && (
          <label className="check">
            <input
              type="checkbox"
              checked={logarithmic}
              onChange={(event) => setParameters({ log: event.target.checked ? "1" : undefined })}
            />
            Logarithm of {key}
          </label>
        )}
      </div>
      <div className="columns">
        {shown.map(({ title, figure }, index) => (
          <Plot
            // A zoom means nothing on another axis.
            key={[index, key, logarithmic].join()}
            className={shown.length > 1 ? "half" : ""}
            title={`${title} against ${key}`}
            figure={figure}
            height={300}
          >
            {scan.nonlinear && <p className="caption">The bars are one standard error.</p>}
          </Plot>
        ))}
        <Panel title="Points" className="points" tools={tools}>
          {scan.points.some(({ answer }) => (answer?.eigenvalues.length ?? 0) > 1) && (
            <p className="caption">A point of several modes is shown by its fastest-growing one.</p>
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
            link={link}
          />
          <Pager page={page} pageSize={pageSize} total={scan.points.length} top={top} />
        </Panel>
      </div>
    </>
  );
}
