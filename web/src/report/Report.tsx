import { timestampDate } from "@bufbuild/protobuf/wkt";
import { ErrorBoundary } from "@/app/ErrorBoundary";
import type { ReportPage } from "@/gen/larmor/v1/report_pb";
import { PlotSubject } from "@/plot/subject";
import { formatDate } from "@/text/format";
import { ThemeButton } from "@/ui/ThemeButton";
import { RunReport } from "./RunReport";
import { ScanReport } from "./ScanReport";

export function Report({ page }: { page: ReportPage }) {
  const { title, subject, createTime, larmorVersion, pointRuns } = page;
  return (
    <>
      <header className="masthead">
        <span className="brand">Larmor</span>
        <span className="caption grow">
          {createTime && `Report of ${formatDate(timestampDate(createTime))}`}
        </span>
        <span className="machine">Version {larmorVersion}</span>
        <ThemeButton />
      </header>
      <main>
        <ErrorBoundary>
          <PlotSubject value={title}>
            {subject.case === "run" && <RunReport title={title} stored={subject.value} />}
            {subject.case === "scan" && (
              <ScanReport title={title} stored={subject.value} runs={pointRuns} />
            )}
          </PlotSubject>
        </ErrorBoundary>
      </main>
    </>
  );
}
