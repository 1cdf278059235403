import type { StoredRun } from "@/gen/larmor/v1/report_pb";
import type { Scan } from "@/gen/larmor/v1/scan_pb";
import { EvidenceLink } from "@/features/physics/EvidenceLink";
import type { PointEvidence } from "@/features/scan/PointTable";
import { ScanOverview } from "@/features/scan/ScanOverview";
import { ScanResults } from "@/features/scan/ScanResults";
import { scanBadge } from "@/features/scan/states";
import { Badge } from "@/ui/Badge";
import { useParameter } from "@/ui/url";
import { PointReport } from "./PointReport";

interface ScanReportProps {
  title: string;
  stored: Scan;
  /** Of some points, by their labels. */
  runs: Partial<Record<string, StoredRun>>;
}

export function ScanReport({ title, stored, runs }: ScanReportProps) {
  const asked = useParameter("point");
  const point = stored.points.find(({ label }) => label === asked);
  if (point) return <PointReport key={asked} scanTitle={title} point={point} run={runs[asked]} />;

  const evidence: PointEvidence = ({ label, answer }, doubt) => {
    const summary = runs[label]?.summary ?? answer;
    return summary && <EvidenceLink doubt={doubt} summary={summary} point={label} />;
  };
  return (
    <>
      <div className="page-title">
        <h1>{title}</h1>
        <Badge {...scanBadge(stored)} />
      </div>
      <ScanOverview scan={stored} />
      <ScanResults scan={stored} evidence={evidence} />
    </>
  );
}
