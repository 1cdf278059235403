import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { scanService } from "@/api/clients";
import { isGone } from "@/api/connection";
import { idOf, scanName } from "@/api/names";
import { scanQuery, storeScan, tableUrl } from "@/api/scans";
import { useStream } from "@/api/useStream";
import { ScanState } from "@/gen/larmor/v1/scan_pb";
import { EvidenceLink } from "@/features/physics/EvidenceLink";
import type { PointEvidence, PointLink } from "@/features/scan/PointTable";
import { ScanOverview } from "@/features/scan/ScanOverview";
import { ScanResults } from "@/features/scan/ScanResults";
import { scanBadge, titleOf } from "@/features/scan/states";
import { PlotSubject } from "@/plot/subject";
import { Badge } from "@/ui/Badge";
import { useTitle } from "@/ui/hooks";
import { Icon } from "@/ui/Icon";
import { Awaiting, Empty } from "@/ui/states";
import { ScanActions } from "./ScanActions";

function useScan(id: string) {
  // The poll finds a scan that was resumed or deleted from elsewhere, after its stream ended.
  const query = useQuery({ ...scanQuery(id), refetchInterval: 5000 });
  const gone = isGone(query.error);
  const scan = gone ? undefined : query.data;
  useStream(
    scan?.state === ScanState.RUNNING
      ? {
          live: true,
          open: (signal) => scanService.watchScan({ name: scanName(id) }, { signal }),
          onMessage: storeScan,
        }
      : undefined,
  );
  return { scan, gone, query };
}

const linkToJob: PointLink = ({ job, label }, text) =>
  job ? (
    <Link href={`/jobs/${idOf(job)}`} title={label}>
      {text}
    </Link>
  ) : (
    text
  );

const evidenceInJob: PointEvidence = ({ job, answer }, doubt) =>
  job && answer && <EvidenceLink doubt={doubt} summary={answer} page={`/jobs/${idOf(job)}`} />;

export function ScanPage({ id }: { id: string }) {
  const { scan, gone, query } = useScan(id);
  useTitle(scan ? titleOf(scan) : id);
  if (gone) {
    return (
      <Empty title="There is no such scan">
        <p>It may have been deleted.</p>
        <Link href="/scans">Go to the scans</Link>
      </Empty>
    );
  }
  if (!scan) return <Awaiting query={query} />;

  const downloads = (
    <div className="toolbar" role="group" aria-label="Download the table">
      {(["csv", "json"] as const).map((format) => (
        <a key={format} className="button" href={tableUrl(id, format)} download>
          <Icon name="download" />
          {format.toUpperCase()}
        </a>
      ))}
    </div>
  );
  return (
    <>
      <div className="page-heading">
        <div className="page-title">
          <h1>{titleOf(scan)}</h1>
          <span role="status" aria-label="State">
            <Badge {...scanBadge(scan)} />
          </span>
        </div>
        <ScanActions scan={scan} />
      </div>
      <ScanOverview scan={scan} />
      <PlotSubject value={`${titleOf(scan)} (${id})`}>
        <ScanResults scan={scan} link={linkToJob} evidence={evidenceInJob} tools={downloads} />
      </PlotSubject>
    </>
  );
}
