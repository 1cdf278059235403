import type { ReactNode } from "react";
import { isOutage, messageOf, useReachable } from "@/api/connection";
import { capitalise } from "@/text/format";
import { Icon } from "./Icon";

export function Loading() {
  return (
    <p className="placeholder loading" role="status">
      Loading…
    </p>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="placeholder">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export type Tone = "error" | "warning" | "note";

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <div className={`notice ${tone}`} role={tone === "error" ? "alert" : undefined}>
      <Icon name={tone} />
      <div>{children}</div>
    </div>
  );
}

export function Failure({ error, retry }: { error: unknown; retry?: () => unknown }) {
  const passed = useReachable() && isOutage(error);
  return (
    <Notice tone={passed ? "warning" : "error"}>
      <span className="message">
        {passed ? "The service is back, and you can try that again." : capitalise(messageOf(error))}
      </span>{" "}
      {retry && (
        <button type="button" className="link" onClick={() => retry()}>
          Try again
        </button>
      )}
    </Notice>
  );
}

export interface Fetch {
  error: unknown;
  refetch: () => unknown;
}

/** Stands in for the data that a query lacks. */
export function Awaiting({ query }: { query: Fetch }) {
  return query.error ? <Failure error={query.error} retry={query.refetch} /> : <Loading />;
}
