import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { parseNumber } from "@/deck/syntax";
import { quantities } from "@/features/physics/quantities";
import { Modal } from "@/ui/Modal";
import { Failure } from "@/ui/states";
import { Typeset } from "@/ui/Typeset";

interface ExtendDialogProps {
  title: string;
  /** The present end time. */
  until: number;
  extendTo: (until: number) => Promise<void>;
  /** Says what will go on. */
  children: ReactNode;
}

export function ExtendDialog({ title, until, extendTo, children }: ExtendDialogProps) {
  const [open, setOpen] = useState(false);
  const [typed, setTyped] = useState<string>();
  const text = typed ?? String(2 * until);
  const extend = useMutation({
    mutationFn: async () => {
      const later = parseNumber(text.trim());
      if (later === undefined) throw new Error("The end time must be a number, such as 250.");
      await extendTo(later);
      setOpen(false);
    },
  });
  return (
    <Modal title={title} icon="last" label="Extend" open={open} onOpenChange={setOpen}>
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
            onChange={(event) => setTyped(event.target.value)}
          />
        </label>
        {extend.error && <Failure error={extend.error} />}
        <button className="button primary" disabled={extend.isPending}>
          Extend
        </button>
      </form>
    </Modal>
  );
}
