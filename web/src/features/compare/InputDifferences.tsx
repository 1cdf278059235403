import { useQuery } from "@tanstack/react-query";
import { jobDeckQuery, schemaQuery } from "@/api/decks";
import { results } from "@/api/results";
import { deckOfRun } from "@/deck/departures";
import { differences } from "@/deck/differences";
import { absent } from "@/text/format";
import { unitLabel } from "@/text/label";
import { DataTable } from "@/ui/DataTable";
import { Panel } from "@/ui/Panel";
import { Awaiting, Failure } from "@/ui/states";
import { Typeset } from "@/ui/Typeset";
import { RunName } from "./RunName";
import { useEach, type Run } from "./runs";

/** A row that gives each different input.gacode a letter, if they are not all the same. */
function profileRows(files: readonly string[]) {
  const distinct = [...new Set(files)];
  const letter = (file: string) => String.fromCharCode(65 + distinct.filter(Boolean).indexOf(file));
  return distinct.length > 1
    ? [
        [
          <code>input.gacode</code>,
          ...files.map((file) => (file ? `file ${letter(file)}` : absent)),
        ],
      ]
    : [];
}

export function InputDifferences({ runs }: { runs: readonly Run[] }) {
  const schema = useQuery(schemaQuery);
  const decks = useEach(runs, jobDeckQuery);
  const summaries = useEach(runs, results.summary);
  const title = "Where the inputs differ";
  if (!schema.data || !decks.found) {
    return (
      <Panel title={title}>
        <Awaiting query={schema.data ? decks : schema} />
      </Panel>
    );
  }
  const rows = [
    ...differences(
      decks.found.map(({ data, ...run }) =>
        deckOfRun(data.inputCgyro, schema.data, run.job.until, summaries.of(run)),
      ),
      schema.data,
    ).map(({ key, parameter, values }) => [
      <>
        <code>{key}</code>{" "}
        {parameter?.unit && (
          <>
            [<Typeset label={unitLabel(parameter.unit)} />]{" "}
          </>
        )}
        <span className="meaning">{parameter?.meaning}</span>
      </>,
      ...values.map(
        (value) =>
          value ?? (
            <span className="muted">{parameter ? `${parameter.default} (default)` : absent}</span>
          ),
      ),
    ]),
    ...profileRows(decks.found.map(({ data }) => data.inputGacode)),
  ];
  return (
    <Panel title={title}>
      {decks.error && <Failure error={decks.error} retry={decks.refetch} />}
      {rows.length === 0 ? (
        <p className="muted">Every key has the same value in these runs.</p>
      ) : (
        <DataTable
          label="Differences"
          columns={["Key", ...decks.found.map((run) => <RunName run={run} />)]}
          rows={rows}
        />
      )}
    </Panel>
  );
}
