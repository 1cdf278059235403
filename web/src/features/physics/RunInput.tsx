import type { ReactNode } from "react";
import { DeckListing } from "@/deck/DeckListing";
import { departures } from "@/deck/departures";
import type { KeyChange, RunSummary } from "@/gen/larmor/v1/summary_pb";
import { DataTable } from "@/ui/DataTable";
import { Panel } from "@/ui/Panel";
import { Notice } from "@/ui/states";

const listOf = (values: Record<string, number> = {}) =>
  Object.entries(values)
    .map(([key, value]) => `${key}=${value}`)
    .toSorted()
    .join("\n");

interface ListingProps {
  title: string;
  text: string;
  tools?: ReactNode;
  /** Says what it is. */
  children: ReactNode;
}

function Listing({ title, text, tools, children }: ListingProps) {
  return (
    <Panel title={title} tools={tools}>
      <p className="caption">{text ? children : "The directory does not say."}</p>
      {text && (
        <div className="deck-frame short" role="group" aria-label={title} tabIndex={0}>
          <DeckListing text={text} />
        </div>
      )}
    </Panel>
  );
}

interface RunInputProps {
  /** The text of input.cgyro as it is now. */
  deck: string;
  summary?: RunSummary;
  /** The solver's own comparison of the present input with the rows. */
  inputChanges?: readonly KeyChange[];
  /** Beside the deck's title. */
  tools?: ReactNode;
}

/** What made a run's answer, beside the deck, which need not have. */
export function RunInput({ deck, summary, inputChanges, tools }: RunInputProps) {
  const answered = summary && (summary.rows > 0 || summary.modeSearch !== undefined);
  const differing = answered ? departures(deck, summary, inputChanges) : [];
  const [kept, local] = [listOf(summary?.keptSettings), listOf(summary?.localValues)];
  return (
    <div className="columns">
      {differing.length > 0 && (
        <Panel title="Where the input differs from the run">
          <Notice tone="warning">
            The input files, as they are now, did not make this answer.
          </Notice>
          <DataTable
            label="Differences"
            columns={["Key", "In the run", "In the input now"]}
            rows={differing.map(({ key, inRun, inInput, file }) => [
              <>
                <code>{key}</code> {file && <span className="muted">from {file}</span>}
              </>,
              inRun,
              inInput,
            ])}
          />
        </Panel>
      )}
      <div className="page half">
        {kept && (
          <Listing title="Kept from --set" text={kept}>
            These hold in place of the deck's values, also when the run goes on.
          </Listing>
        )}
        {local && (
          <Listing title="Local values from input.gacode" text={local}>
            What the profiles gave for the answer's rows.
          </Listing>
        )}
        <Listing title="What made the answer" text={answered ? listOf(summary.parameters) : ""}>
          {summary?.solver === "cgyro"
            ? "The keys that CGYRO's output states."
            : "Every key that had an effect, with defaults and --set applied."}
        </Listing>
      </div>
      <div className="page half">
        <Listing title="input.cgyro" text={deck} tools={tools}>
          The file as it is now.
        </Listing>
      </div>
    </div>
  );
}
