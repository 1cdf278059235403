import type { StoredRun } from "@/gen/larmor/v1/report_pb";
import type { ScanPoint } from "@/gen/larmor/v1/scan_pb";
import { PlotSubject } from "@/plot/subject";
import { Panel } from "@/ui/Panel";
import { setParameters } from "@/ui/url";
import "./point.css";
import { RunReport } from "./RunReport";

const longestFolderName = 255;

/** How to get the plots of a point whose run the page does not hold. */
function Directions({ point: { label, hasNoFolder } }: { point: ScanPoint }) {
  // A label comes from a file, and must be safe to paste in a shell.
  const settings = /^[\w=,.+-]+$/.test(label) ? label : "KEY=VALUE";
  const namesFolder = settings === label && label.length <= longestFolderName;
  const folder = namesFolder ? label : "FOLDER";
  const commands = hasNoFolder
    ? [
        `cp -r .deck ../${folder}`,
        `larmor run ../${folder} --set ${settings.replaceAll(",", " --set ")}`,
        `larmor report ../${folder}`,
      ]
    : [`larmor report points/${folder}`];
  return (
    <>
      <p>
        {hasNoFolder
          ? "The scan kept only this point's answer, so it must be run again."
          : "This page leaves them out, to stay small."}{" "}
        Give this in the scan's directory, and open the page that it names. Each warning there links
        to its plot.
      </p>
      <pre className="command">{commands.join("\n")}</pre>
      {!namesFolder && !hasNoFolder && <p>The folder column of table.csv has the folder's name.</p>}
    </>
  );
}

interface PointReportProps {
  scanTitle: string;
  point: ScanPoint;
  run?: StoredRun;
}

/** One point of a scan's report. */
export function PointReport({ scanTitle, point, run }: PointReportProps) {
  const back = () =>
    setParameters({ point: undefined, view: undefined, plot: point.label }, { replace: false });
  return (
    <PlotSubject value={`${scanTitle} (${point.label})`}>
      <nav className="point-bar" aria-label="Scan">
        <button type="button" className="button" onClick={back}>
          Back to the scan
        </button>
        <span className="caption">{point.label}</span>
      </nav>
      {run ? (
        <RunReport title={point.label} stored={run} />
      ) : (
        <>
          <div className="page-title">
            <h1>{point.label}</h1>
          </div>
          <Panel title="This point's plots">
            <Directions point={point} />
          </Panel>
        </>
      )}
    </PlotSubject>
  );
}
