import { timestampDate } from "@bufbuild/protobuf/wkt";
import { memo } from "react";
import { Link } from "wouter";
import { JobState, type Job } from "@/gen/larmor/v1/job_pb";
import { formatDate } from "@/text/format";
import { pathOf, titleOf } from "./state";
import { Headline, ProgressBar, StateBadge, timeReached, waitOf } from "./status";

interface JobRowProps {
  job: Job;
  selected: boolean;
  onSelect: (id: string, selected: boolean) => void;
}

export const JobRow = memo(function JobRow({ job, selected, onSelect }: JobRowProps) {
  return (
    <tr>
      <td className="select">
        <input
          type="checkbox"
          aria-label={`Select ${titleOf(job)}`}
          checked={selected}
          onChange={(event) => onSelect(job.id, event.target.checked)}
        />
      </td>
      <th scope="row" className="name">
        <Link href={pathOf(job)} title={titleOf(job)}>
          {titleOf(job)}
        </Link>
        <small>
          {[job.id, job.nonlinear ? "nonlinear" : "linear", job.owner].filter(Boolean).join(" · ")}
        </small>
      </th>
      <td className="state">
        <StateBadge job={job} />
      </td>
      <td className="reached">
        <ProgressBar job={job} />
        <small>
          {job.state === JobState.FAILED && !job.seeksModes && "recorded: "}
          {job.seeksModes ? "a search for modes" : timeReached(job)}
        </small>
      </td>
      <td className="wait">{waitOf(job)}</td>
      <td className="headline">
        <Headline job={job} />
      </td>
      <td className="submitted">{job.createTime && formatDate(timestampDate(job.createTime))}</td>
    </tr>
  );
});
