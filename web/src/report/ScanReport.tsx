import type { Scan } from "@/gen/larmor/v1/scan_pb";
import { ScanOverview } from "@/features/scan/ScanOverview";
import { ScanResults } from "@/features/scan/ScanResults";
import { scanBadge } from "@/features/scan/states";
import { Badge } from "@/ui/Badge";

export function ScanReport({ title, stored }: { title: string; stored: Scan }) {
  return (
    <>
      <div className="page-title">
        <h1>{title}</h1>
        <Badge {...scanBadge(stored)} />
      </div>
      <ScanOverview scan={stored} />
      <ScanResults scan={stored} />
    </>
  );
}
