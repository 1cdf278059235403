import type { ReactNode } from "react";
import { PointState, type Scan, type ScanPoint } from "@/gen/larmor/v1/scan_pb";
import type { Doubt } from "@/gen/larmor/v1/summary_pb";
import { settingsOf } from "@/features/physics/stretches";
import { fastestMode, qualifierOf } from "@/features/physics/verdicts";
import { MarkerSample } from "@/plot/Legend";
import { absent, asSentence, formatMeasurement, formatPercent, formatTimes } from "@/text/format";
import type { Label } from "@/text/label";
import { Badge } from "@/ui/Badge";
import { DataTable } from "@/ui/DataTable";
import { Icon } from "@/ui/Icon";
import { useReveal } from "@/ui/reveal";
import { Typeset } from "@/ui/Typeset";
import type { FollowedBranch } from "./branches";
import { exactValue, markerOf } from "./figures";
import type { Reading } from "./readings";
import { pointBadge } from "./states";

/** Makes a point's first cell a link, where it has a page. */
export type PointLink = (point: ScanPoint, text: string) => ReactNode;

/** Leads from a point's warning to the plot that shows it. */
export type PointEvidence = (point: ScanPoint, doubt: Doubt) => ReactNode;

interface PointTableProps {
  scan: Scan;
  points: readonly ScanPoint[];
  columns: readonly { heading: Label; reading: Reading }[];
  /** The branches through a point, along the plots' axis. */
  branches: (point: ScanPoint) => readonly FollowedBranch[];
  link?: PointLink;
  evidence: PointEvidence;
}

/** What a point's fastest mode is, with its branch's number. */
function characterCells(point: ScanPoint, branches: readonly FollowedBranch[]) {
  const mode = fastestMode(point.answer?.eigenvalues);
  const { name, direction, parity } = mode?.character ?? {};
  const branch = branches.find(({ modes }) => modes.get(point) === mode);
  return [name, direction, parity, branch?.number].map((cell = "") => cell || absent);
}

function Remarks({ point, evidence }: { point: ScanPoint; evidence: PointEvidence }) {
  const { state, message, fraction, answer } = point;
  const outdated = state !== PointState.CONVERGED && state !== PointState.UNCONVERGED;
  const settings = answer && settingsOf(answer.stretches, answer.stretches.length - 1);
  // The way back from a point leads to its row.
  const row = useReveal<HTMLDivElement>(point.label);
  return (
    <div ref={row} className="remarks">
      {state === PointState.RUNNING ? formatPercent(fraction) : asSentence(message)}
      {answer && outdated && (
        <p>
          This is its last answer, from {formatTimes(answer.simulatedTime)}
          {qualifierOf(answer)}.
        </p>
      )}
      {settings && <p>Its parameters changed. This is the answer with {settings}.</p>}
      {answer?.warnings.map((warning, index) => (
        <p key={index} className="warning">
          <Icon name="warning" />
          <span className="unseen">Warning: </span>
          {asSentence(warning.message)}
          {evidence(point, warning)}
        </p>
      ))}
    </div>
  );
}

export function PointTable({ scan, points, columns, branches, link, evidence }: PointTableProps) {
  const hasCharacters = scan.points.some(({ answer }) => answer?.eigenvalues[0]?.character);
  const characters = hasCharacters ? ["Likely mode", "Direction", "Parity"] : [];
  // A study's points lie on no curve.
  if (hasCharacters && !scan.convergence) characters.push("Branch");
  return (
    <DataTable
      label="Points"
      columns={[
        ...scan.axes.map(({ key }) => key),
        ...columns.map(({ heading }) => <Typeset label={heading} />),
        ...characters,
        "State",
        "Remarks",
      ]}
      rows={points.map((point) => [
        ...point.values.map((value, axis) => {
          const text = exactValue(scan, axis, value);
          if (axis > 0) return text;
          // On a narrow screen the state is out of sight.
          const marker = markerOf(point);
          return (
            <>
              {link?.(point, text) ?? text} {marker !== "dot" && <MarkerSample marker={marker} />}
            </>
          );
        }),
        ...columns.map(({ reading }) => {
          const found = reading.of(point);
          return found ? formatMeasurement(found.value, found.error) : absent;
        }),
        ...characterCells(point, branches(point)).slice(0, characters.length),
        <Badge {...pointBadge(point)} />,
        <Remarks point={point} evidence={evidence} />,
      ])}
    />
  );
}
