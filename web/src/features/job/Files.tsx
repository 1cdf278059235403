import { timestampDate } from "@bufbuild/protobuf/wkt";
import { useQuery } from "@tanstack/react-query";
import { archiveUrl, fileUrl } from "@/api/jobs";
import { results } from "@/api/results";
import type { Job } from "@/gen/larmor/v1/job_pb";
import { formatBytes, formatDate } from "@/text/format";
import { DataTable } from "@/ui/DataTable";
import { Panel } from "@/ui/Panel";
import { Awaiting } from "@/ui/states";

export function Files({ job }: { job: Job }) {
  const query = useQuery(results.files(job.id));
  if (!query.data) return <Awaiting query={query} />;
  const files = [...query.data.files, ...query.data.earlierFiles];
  const total = files.reduce((sum, file) => sum + file.sizeBytes, 0n);
  return (
    <Panel
      title="Run directory"
      tools={
        <a href={archiveUrl(job.id)} download>
          All as a zip ({formatBytes(total)})
        </a>
      }
    >
      <DataTable
        label="Files"
        columns={["File", "Size", "Written"]}
        rows={files.map(({ filename, sizeBytes, updateTime }) => [
          <a href={fileUrl(job.id, filename)} download>
            {filename}
          </a>,
          formatBytes(sizeBytes),
          updateTime && formatDate(timestampDate(updateTime)),
        ])}
      />
    </Panel>
  );
}
