import type { MouseEvent } from "react";
import { navigate } from "wouter/use-browser-location";
import type { Doubt, RunSummary } from "@/gen/larmor/v1/summary_pb";
import { setParameters, useParameter, withParameters } from "@/ui/url";
import { evidenceFor } from "./evidence";

interface EvidenceLinkProps {
  doubt: Doubt;
  summary: RunSummary;
  /** The path of the run's page, unless that is this one. */
  page?: string;
  /** Its label, if the run is a point in a scan's report. */
  point?: string;
}

/** Leads from a warning to the plot that shows it, if there is one. */
export function EvidenceLink({ doubt, summary, page, point }: EvidenceLinkProps) {
  const shown = useParameter("point");
  const evidence = evidenceFor(doubt, summary);
  if (!evidence) return null;
  const parameters = { ...evidence.parameters, point: point ?? shown };
  const href = (page ?? "") + withParameters("", parameters);
  const follow = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    if (page) navigate(href);
    else setParameters(parameters, { replace: !point });
  };
  return (
    <>
      {" "}
      <a href={href} onClick={follow}>
        See {evidence.name}.
      </a>
    </>
  );
}
