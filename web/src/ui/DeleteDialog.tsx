import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { Modal } from "./Modal";
import { once } from "./shield";
import { Failure } from "./states";

interface DeleteDialogProps {
  title: string;
  remove: () => Promise<void>;
  /** Says what will be lost. */
  children: ReactNode;
}

export function DeleteDialog({ title, remove, children }: DeleteDialogProps) {
  const [open, setOpen] = useState(false);
  const deletion = useMutation({ mutationFn: remove });
  function toggle(next: boolean) {
    setOpen(next);
    deletion.reset();
  }
  return (
    <Modal title={title} icon="trash" label="Delete" open={open} onOpenChange={toggle}>
      <p className="message">{children}</p>
      {deletion.error && <Failure error={deletion.error} />}
      <div className="toolbar">
        <button type="button" className="button" onClick={once(() => toggle(false))}>
          Keep it
        </button>
        <button
          type="button"
          className="button danger"
          disabled={deletion.isPending}
          onClick={once(() => deletion.mutate())}
        >
          Delete
        </button>
      </div>
    </Modal>
  );
}
