import { useMutation } from "@tanstack/react-query";
import { useMemo, useRef, type DragEvent } from "react";
import type { Parameter } from "@/gen/larmor/v1/parameters_pb";
import { formatBytes } from "@/text/format";
import { IconButton } from "@/ui/Icon";
import { Panel } from "@/ui/Panel";
import { Failure } from "@/ui/states";
import { DeckEditor, selectLine } from "./DeckEditor";
import { forgetDraft, useDraft, type Draft } from "./draft";
import { readDeckFiles } from "./files";
import { Findings } from "./Findings";
import { ParameterForm } from "./ParameterForm";
import { FluxSurfacePlot, PlanPanel } from "./Preview";
import { Sources } from "./Sources";
import { SubmitForm } from "./SubmitForm";
import { deckLineOf, remarksBy, useValidation } from "./validation";

interface WorkbenchProps {
  /** Names what the draft started from. */
  source: string;
  initial: Draft;
  parameters: readonly Parameter[];
}

const carriesFiles = (event: DragEvent) => event.dataTransfer.types.includes("Files");

/** The deck as a form and as text, beside the solver's verdict. The text is the only copy of it. */
export function Workbench({ source, initial, parameters }: WorkbenchProps) {
  const { draft, edited, change, discard } = useDraft(source, initial);
  const { query, verdict, current } = useValidation(draft);
  const findings = useMemo(() => verdict?.validation?.findings ?? [], [verdict]);
  const profileBytes = useMemo(() => new Blob([draft.inputGacode]).size, [draft.inputGacode]);
  const editor = useRef<HTMLTextAreaElement>(null);
  const opening = useMutation({ mutationFn: readDeckFiles, onSuccess: (deck) => change(deck) });
  const setText = (inputCgyro: string) => change({ inputCgyro });

  function drop(event: DragEvent) {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    opening.mutate(Array.from(event.dataTransfer.files));
  }

  const attachment = profileBytes > 0 && (
    <span className="attachment">
      with input.gacode ({formatBytes(profileBytes)})
      <IconButton
        icon="close"
        label="Remove input.gacode"
        onClick={() => change({ inputGacode: "" })}
      />
    </span>
  );
  return (
    <div
      className="page"
      onDrop={drop}
      onDragOver={(event) => {
        if (carriesFiles(event)) event.preventDefault();
      }}
    >
      <div className="page-heading">
        <h1>{draft.axes.length > 0 ? "New scan" : "New run"}</h1>
        <Sources onFiles={opening.mutate} onDiscard={edited ? discard : undefined} />
      </div>
      {opening.error && <Failure error={opening.error} />}
      <div className="workbench">
        <ParameterForm
          text={draft.inputCgyro}
          parameters={parameters}
          remarks={remarksBy(findings, ({ key }) => key)}
          onChange={setText}
        />
        <Panel title="input.cgyro" className="text-panel" tools={attachment}>
          <DeckEditor
            ref={editor}
            text={draft.inputCgyro}
            remarks={remarksBy(findings, deckLineOf)}
            onChange={setText}
            onProfiles={(inputGacode) => change({ inputGacode })}
          />
          {query.error && <Failure error={query.error} retry={query.refetch} />}
          <Findings
            validation={verdict?.validation}
            current={current}
            onShowLine={(line) => selectLine(editor.current, line)}
          />
        </Panel>
        <div className="launch">
          <SubmitForm
            draft={draft}
            parameters={parameters}
            verdict={current ? verdict : undefined}
            onChange={change}
            onSubmitted={() => forgetDraft(source)}
          />
          <PlanPanel verdict={verdict} />
          <FluxSurfacePlot surface={verdict?.validation?.problem?.fluxSurface} />
        </div>
      </div>
    </div>
  );
}
