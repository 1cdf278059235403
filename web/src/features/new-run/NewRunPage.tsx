import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { examplesQuery, jobDeckQuery, schemaQuery } from "@/api/decks";
import { jobQuery } from "@/api/jobs";
import { Backend, type Job } from "@/gen/larmor/v1/job_pb";
import { titleOf } from "@/features/jobs/state";
import { useTitle } from "@/ui/hooks";
import { Awaiting, Empty } from "@/ui/states";
import { useParameter } from "@/ui/url";
import { blankAxis, blankDraft, type Draft } from "./draft";
import "./new-run.css";
import { Workbench } from "./Workbench";

function copyOf(job: Job): Partial<Draft> {
  const { backend = Backend.UNSPECIFIED, ranks = 0, threadsPerRank = 0 } = job.resources ?? {};
  return {
    name: `${Array.from(titleOf(job)).slice(0, 190).join("")} (copy)`,
    backend: backend === Backend.UNSPECIFIED ? "" : Backend[backend].toLowerCase(),
    ranks: ranks ? String(ranks) : "",
    threads: threadsPerRank ? String(threadsPerRank) : "",
  };
}

/** Fetches what the URL says to start from: an example, an earlier job, or nothing. */
export function NewRunPage() {
  useTitle("New run");
  const [exampleId, jobId] = [useParameter("example"), useParameter("from")];
  const varied = useParameter("vary");
  const schema = useQuery(schemaQuery);
  const examples = useQuery(examplesQuery);
  const job = useQuery({ ...jobQuery(jobId), enabled: jobId !== "" });
  const deck = useQuery({ ...jobDeckQuery(jobId), enabled: jobId !== "" });

  const awaited = [schema, examples, ...(jobId ? [job, deck] : [])].find(({ data }) => !data);
  if (awaited || !schema.data) return <Awaiting query={awaited ?? schema} />;
  const example = examples.data?.find(({ id }) => id === exampleId);
  if (exampleId && !example) {
    return (
      <Empty title="There is no such example">
        <Link href="/new">Start a new run</Link>
      </Empty>
    );
  }

  const { inputCgyro = "", inputGacode = "" } = deck.data ?? example?.deck ?? {};
  const initial = {
    ...blankDraft,
    name: exampleId,
    inputCgyro,
    inputGacode,
    axes: varied ? [{ ...blankAxis, key: varied }] : [],
    ...(job.data && copyOf(job.data)),
  };
  const source = [exampleId, jobId, varied].join("/");
  return <Workbench key={source} source={source} initial={initial} parameters={schema.data} />;
}
