import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { jobListQuery } from "@/api/jobs";
import type { Job } from "@/gen/larmor/v1/job_pb";
import { useDebounced } from "@/ui/hooks";
import type { IconName } from "@/ui/Icon";
import { Modal } from "@/ui/Modal";
import { once } from "@/ui/shield";
import { Awaiting } from "@/ui/states";
import { filterOf } from "./filter";
import { titleOf } from "./state";
import { StateBadge } from "./status";

interface Choice {
  except?: readonly string[];
  onChoose: (job: Job) => void;
}

function JobSearch({ except = [], onChoose }: Choice) {
  const [text, setText] = useState("");
  const query = useQuery({
    ...jobListQuery(filterOf({ text: useDebounced(text, 150) }), 30),
    placeholderData: keepPreviousData,
  });
  const jobs = query.data?.jobs.filter(({ id }) => !except.includes(id));
  return (
    <>
      <input
        type="search"
        aria-label="Search jobs"
        placeholder="Search by name, id, owner or scan"
        maxLength={100}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      {!jobs && <Awaiting query={query} />}
      {jobs?.length === 0 && <p className="muted">No jobs match.</p>}
      <ul className="choices">
        {jobs?.map((job) => (
          <li key={job.id}>
            <button type="button" onClick={once(() => onChoose(job))}>
              <span>
                {titleOf(job)}
                <small>{job.id}</small>
              </span>
              <StateBadge job={job} />
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}

/** A button whose dialog finds one job among the newest that match. */
export function JobPicker({
  icon,
  label,
  except,
  onChoose,
}: Choice & { icon: IconName; label: string }) {
  const [open, setOpen] = useState(false);
  return (
    <Modal title="Choose a job" icon={icon} label={label} open={open} onOpenChange={setOpen}>
      <JobSearch
        except={except}
        onChoose={(job) => {
          setOpen(false);
          onChoose(job);
        }}
      />
    </Modal>
  );
}
