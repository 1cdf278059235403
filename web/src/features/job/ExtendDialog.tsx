import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { isRefusal } from "@/api/connection";
import { parseNumber } from "@/deck/syntax";
import type { Resources } from "@/gen/larmor/v1/job_pb";
import {
  ResourceFields,
  resourcesOf,
  typedResources,
  type TypedResources,
  type WantedResources,
} from "@/features/jobs/ResourceFields";
import { quantities } from "@/features/physics/quantities";
import { formatRound } from "@/text/format";
import { Modal } from "@/ui/Modal";
import { shield } from "@/ui/shield";
import { Failure } from "@/ui/states";
import { Typeset } from "@/ui/Typeset";

interface Extension {
  /** The present end time, which the new one must pass. */
  end: number;
  resources?: Resources;
  extendTo: (until: number, resources?: WantedResources) => Promise<void>;
  /** Says where it ends now, and what will go on. */
  children: ReactNode;
}

function ExtendForm({ end, resources, extendTo, children }: Extension) {
  const [text, setText] = useState(String(Number((2 * end).toPrecision(6))));
  // Shown once the service has refused those that it had.
  const [typed, setTyped] = useState<TypedResources>();
  const extend = useMutation({
    mutationFn: async () => {
      const later = parseNumber(text.trim());
      if (later === undefined) throw new Error("The end time must be a number, such as 250.");
      if (later <= end) throw new Error(`The new end time must be later than ${formatRound(end)}.`);
      await extendTo(later, typed && resourcesOf(typed));
    },
    onError: (error) => {
      if (isRefusal(error)) setTyped(typed ?? typedResources(resources));
    },
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        extend.mutate();
      }}
    >
      <p className="muted">{children}</p>
      <label className="field">
        <span>
          New end time [<Typeset label={quantities.timeUnit} />]
        </span>
        <input
          inputMode="decimal"
          required
          value={text}
          onChange={(event) => {
            setText(event.target.value);
            extend.reset();
          }}
        />
      </label>
      {extend.error && <Failure error={extend.error} />}
      {typed && (
        <ResourceFields typed={typed} onChange={(changes) => setTyped({ ...typed, ...changes })} />
      )}
      <button className="button primary" disabled={extend.isPending} onClick={shield}>
        Extend
      </button>
    </form>
  );
}

/** The form exists only while the dialog is open, so it keeps nothing of an earlier try. */
export function ExtendDialog({ title, extendTo, ...extension }: Extension & { title: string }) {
  const [open, setOpen] = useState(false);
  return (
    <Modal title={title} icon="last" label="Extend" open={open} onOpenChange={setOpen}>
      <ExtendForm
        {...extension}
        extendTo={(...request) => extendTo(...request).then(() => setOpen(false))}
      />
    </Modal>
  );
}
