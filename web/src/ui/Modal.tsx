import { Dialog } from "@base-ui/react/dialog";
import type { ReactNode } from "react";
import { Icon, type IconName } from "./Icon";
import { shield } from "./shield";

interface ModalProps {
  title: string;
  /** Of the button that opens it. */
  icon: IconName;
  label: string;
  open: boolean;
  onOpenChange: (open: boolean) => void;
  children: ReactNode;
}

export function Modal({ title, icon, label, open, onOpenChange, children }: ModalProps) {
  return (
    <Dialog.Root open={open} onOpenChange={onOpenChange}>
      <Dialog.Trigger className="button" onClick={shield}>
        <Icon name={icon} />
        {label}
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="modal">
          <Dialog.Title>{title}</Dialog.Title>
          {children}
          <Dialog.Close className="icon-button" aria-label="Close">
            <Icon name="close" />
          </Dialog.Close>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
