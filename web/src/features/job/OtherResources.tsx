import { useState, type ReactNode } from "react";
import type { Resources } from "@/gen/larmor/v1/job_pb";
import {
  ResourceFields,
  resourcesOf,
  typedResources,
  type WantedResources,
} from "@/features/jobs/ResourceFields";
import { Notice } from "@/ui/states";

interface OtherResourcesProps {
  present?: Resources;
  busy: boolean;
  resume: (resources: WantedResources) => void;
  /** Why the present ones will not do. */
  children: ReactNode;
}

/** The way on for what no longer fits the machine. */
export function OtherResources({ present, busy, resume, children }: OtherResourcesProps) {
  const [typed, setTyped] = useState(typedResources(present));
  return (
    <Notice tone="error">
      <form
        className="page"
        aria-label="Other resources"
        onSubmit={(event) => {
          event.preventDefault();
          resume(resourcesOf(typed));
        }}
      >
        <span className="message">{children}</span>
        <ResourceFields typed={typed} onChange={(changes) => setTyped({ ...typed, ...changes })} />
        <div>
          <button className="button" disabled={busy}>
            Resume on these
          </button>
        </div>
      </form>
    </Notice>
  );
}
