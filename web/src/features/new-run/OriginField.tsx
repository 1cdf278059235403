import { useQuery } from "@tanstack/react-query";
import { jobQuery } from "@/api/jobs";
import { useParameter } from "@/ui/url";

interface OriginFieldProps {
  /** The name of the job to start from, or empty. */
  fromJob: string;
  onChange: (fromJob: string) => void;
}

/** Lets the copy of a nonlinear job start from that job's state. */
export function OriginField({ fromJob, onChange }: OriginFieldProps) {
  const id = useParameter("from");
  // The page has asked already. Asking again for a deleted job would put it back to loading.
  const original = useQuery({ ...jobQuery(id), enabled: false }).data;
  // A choice must stay in sight even if the original has been deleted since.
  if (!fromJob && !(original?.nonlinear && original.progress?.checkpoint)) return null;
  return (
    <label className="check">
      <input
        type="checkbox"
        checked={fromJob !== ""}
        onChange={({ target }) => onChange(target.checked ? (original?.name ?? "") : "")}
      />
      Start from the original’s turbulence
    </label>
  );
}
