import { useMemo, useRef, type ReactNode } from "react";
import type { Scan } from "@/gen/larmor/v1/scan_pb";
import {
  frameRemark,
  physicalLabel,
  physicalParts,
  physicalUnits,
} from "@/features/physics/physical";
import { chosenFlux, type Flux } from "@/features/physics/quantities";
import { spectrumParts, type SpectrumPart } from "@/features/physics/spectrum";
import { SpectrumPlots, useOverKy } from "@/features/physics/SpectrumPlots";
import { math, spansOf } from "@/text/label";
import { Pager, usePage } from "@/ui/Pager";
import { Panel } from "@/ui/Panel";
import { Segmented } from "@/ui/Segmented";
import { setParameters, useParameter } from "@/ui/url";
import { branchesThrough } from "./branches";
import {
  comparisonFigure,
  comparisonsOf,
  hasUnits,
  localColumns,
  opensInPhysicalUnits,
} from "./experiment";
import { inStepWith, scanFigure } from "./figures";
import { Findings } from "./Findings";
import { PointTable, type PointEvidence, type PointLink } from "./PointTable";
import { eigenvalueReading, fluxesOf, fluxReadings } from "./readings";
import "./scan.css";
import { StudyFindings } from "./StudyFindings";
import { withThreshold } from "./threshold";

const pageSize = 100;

const unitChoices = [
  { id: "normalised", name: "Normalised" },
  { id: "physical", name: "Physical" },
];

interface Choices {
  flux: Flux;
  overKy: boolean;
  physical: boolean;
}

function modeParts({ overKy, physical }: Choices): SpectrumPart[] {
  if (!physical) return spectrumParts(overKy);
  if (!overKy) return physicalParts;
  return physicalParts.map(({ title, quantity, of }) => ({
    title: `${title} over ky`,
    quantity: [...quantity, ...math(" / (*k*_{y} *ρ*_{s})")],
    of: (mode) => of(mode) / mode.ky,
  }));
}

/** The scan's plots, and the columns of its table. */
function quantitiesOf(scan: Scan, choices: Choices) {
  if (!scan.nonlinear) {
    return modeParts(choices).map((part) => ({ ...part, readings: [eigenvalueReading(part)] }));
  }
  const { flux, physical } = choices;
  const quantity = physical ? physicalLabel(flux) : flux.label;
  return [{ title: flux.name, quantity, readings: fluxReadings(scan, flux, physical) }];
}

function contentsOf(scan: Scan, axis: number, choices: Choices) {
  const comparisons = comparisonsOf(scan, choices.flux, choices.physical);
  // A lone species' flux is already there, beside the experiment's.
  const quantities = quantitiesOf(scan, choices).filter(
    ({ readings }) => comparisons.length === 0 || readings.length > 1,
  );
  const unit = choices.physical ? physicalUnits[choices.flux.id] : choices.flux.unit;
  const headed = (name: string) => [...spansOf(`${name} [`), ...spansOf(unit), ...spansOf("]")];
  const plots = [
    ...comparisons.map((one) => ({
      title: `${one.title} flux`,
      figure: comparisonFigure(scan, axis, one),
    })),
    ...quantities.map((one, index) => {
      const figure = scanFigure(scan, { ...one, axis });
      const key = scan.axes[axis]?.key ?? "";
      const isGrowthRate = index === 0 && !choices.physical && !choices.overKy;
      return {
        ...one,
        figure: scan.threshold
          ? withThreshold(figure, scan.threshold, { key, isGrowthRate })
          : figure,
      };
    }),
  ];
  const columns = [
    ...localColumns(scan),
    ...comparisons.flatMap(({ title, turbulence, experiment }) => [
      { heading: headed(title), reading: turbulence },
      { heading: headed(experiment.name), reading: experiment },
    ]),
    ...quantities.flatMap(({ quantity, readings }) =>
      readings.map((reading) => {
        const named = choices.physical
          ? headed(reading.name)
          : [...spansOf(`${reading.name}: `), ...quantity];
        return { reading, heading: readings.length > 1 ? named : quantity };
      }),
    ),
  ];
  return { plots, columns };
}

interface ScanResultsProps {
  scan: Scan;
  link?: PointLink;
  evidence: PointEvidence;
  /** Beside the table's title. */
  tools?: ReactNode;
}

/** A scan's answers so far, as plots and as a table. */
export function ScanResults({ scan, link, evidence, tools }: ScanResultsProps) {
  const available = fluxesOf(scan);
  const flux = chosenFlux(useParameter("flux"), available);
  const askedKey = useParameter("x");
  const axis = Math.max(
    scan.axes.findIndex(({ key }) => key === askedKey),
    0,
  );
  const key = scan.axes[axis]?.key ?? "";
  const overKy = useOverKy();
  const units = useParameter("units") || (opensInPhysicalUnits(scan) ? "physical" : "normalised");
  const physical = hasUnits(scan) && units === "physical";
  const page = Math.min(usePage(), Math.ceil(scan.points.length / pageSize));
  const top = useRef<HTMLDivElement>(null);

  const { plots, columns } = useMemo(
    () => contentsOf(scan, axis, { flux, overKy, physical }),
    [scan, flux, axis, overKy, physical],
  );
  const branches = useMemo(() => branchesThrough(scan, inStepWith(scan, axis)), [scan, axis]);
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
      {hasUnits(scan) && (
        <Segmented
          label="Units"
          options={unitChoices}
          value={physical ? "physical" : "normalised"}
          onChange={(id) => setParameters({ units: id })}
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
      {scan.threshold && <Findings answer={scan.threshold.answer} />}
      {scan.convergence ? (
        <StudyFindings scan={scan} link={link} />
      ) : (
        <SpectrumPlots against={key} plots={plots} nonlinear={scan.nonlinear} tools={choices} />
      )}
      <Panel title="Points" className="points" tools={tools}>
        {scan.points.some(({ answer }) => (answer?.eigenvalues.length ?? 0) > 1) && (
          <p className="caption">A point of several modes is listed by its fastest-growing one.</p>
        )}
        {physical && !scan.nonlinear && <p className="caption">{frameRemark}</p>}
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
          evidence={evidence}
        />
        <Pager page={page} pageSize={pageSize} total={scan.points.length} top={top} />
      </Panel>
    </div>
  );
}
