import { useQuery } from "@tanstack/react-query";
import { jobDeckQuery } from "@/api/decks";
import { fileUrl } from "@/api/jobs";
import { results } from "@/api/results";
import type { Job } from "@/gen/larmor/v1/job_pb";
import { RunInput } from "@/features/physics/RunInput";
import { Panel } from "@/ui/Panel";
import { Awaiting } from "@/ui/states";

const mostShown = 200_000;

export function Input({ job }: { job: Job }) {
  const query = useQuery(jobDeckQuery(job.id));
  const summary = useQuery(results.summary(job.id)).data;
  if (!query.data) return <Awaiting query={query} />;
  const { inputCgyro, inputGacode } = query.data;
  const download = (filename: string) => (
    <a href={fileUrl(job.id, filename)} download>
      Download {filename}
    </a>
  );
  return (
    <>
      <RunInput deck={inputCgyro} summary={summary} tools={download("input.cgyro")} />
      {inputGacode && (
        <Panel title="input.gacode" tools={download("input.gacode")}>
          <pre className="listing" role="group" aria-label="input.gacode" tabIndex={0}>
            {inputGacode.slice(0, mostShown)}
            {inputGacode.length > mostShown && "\n… (download the file for the rest)"}
          </pre>
        </Panel>
      )}
    </>
  );
}
