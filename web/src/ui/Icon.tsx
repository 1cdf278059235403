import type { MouseEvent } from "react";
import { once } from "./shield";

const paths = {
  add: "M8 3v10M3 8h10",
  back: "M10 3 5 8l5 5",
  check: "m3 8.5 3.2 3L13 4.5",
  clock: "M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0M8 5v3l2 1.5",
  close: "m4 4 8 8M12 4l-8 8",
  compare: "M2 10.5 6 4l3.5 3L14 2.5M2 13.5 6.5 10l3 2L14 8",
  copy: "M5.5 5.5h8v8h-8zM10.5 3V2.5h-8v8H3",
  download: "M8 2v8M4.5 7 8 10.5 11.5 7M2.5 13.5h11",
  error: "M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0M6 6l4 4M10 6l-4 4",
  external: "M9 2.5h4.5V7M13.5 2.5 7.5 8.5M11.5 10v3.5h-9v-9H6",
  first: "M12 3 7 8l5 5M4 3v10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  forward: "m6 3 5 5-5 5",
  last: "m4 3 5 5-5 5M12 3v10",
  moon: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7",
  note: "M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0M8 7.5V11M8 5v.1",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  play: "m4.5 3 8 5-8 5z",
  stop: "M4 4h8v8H4z",
  sun: "M11 8a3 3 0 1 1-6 0 3 3 0 0 1 6 0M8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
  upload: "M8 10.5v-8M4.5 6 8 2.5 11.5 6M2.5 13.5h11",
  warning: "M8 2.2 14.5 13.5h-13zM8 6.5v3M8 11.5v.1",
  zoomIn: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0M10.5 10.5 14 14M5 7h4M7 5v4",
  zoomOut: "M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0M10.5 10.5 14 14M5 7h4",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden>
      <path d={paths[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  disabled?: boolean;
  onClick: (event: MouseEvent) => void;
}

/** When disabled it keeps the focus, which a keyboard's user would otherwise lose. */
export function IconButton({ icon, label, disabled, onClick }: IconButtonProps) {
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      title={label}
      aria-disabled={disabled}
      onClick={disabled ? undefined : onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

/** Removes an entry of a list, whose next entry then takes its place. */
export function RemoveButton({ label, onClick }: { label: string; onClick: () => void }) {
  return <IconButton icon="close" label={label} onClick={once(onClick)} />;
}

interface ActionButtonProps {
  icon: IconName;
  label: string;
  /** Whether an action is under way. */
  busy: boolean;
  onClick: () => void;
}

export function ActionButton({ icon, label, busy, onClick }: ActionButtonProps) {
  return (
    <button type="button" className="button" disabled={busy} onClick={once(onClick)}>
      <Icon name={icon} />
      {label}
    </button>
  );
}
