import type { Doubt } from "@/gen/larmor/v1/summary_pb";
import { asSentence } from "@/text/format";
import { Notice } from "@/ui/states";

/** A summary's warnings. `name` tells whose, where there are several runs. */
export function Doubts({ warnings, name }: { warnings: readonly Doubt[]; name?: string }) {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warning">
      <h2 className="message">Reasons to doubt {name ? `the answer of ${name}` : "this answer"}</h2>
      {warnings.map(({ message }, index) => (
        <p key={index} className="message">
          {asSentence(message)}
        </p>
      ))}
    </Notice>
  );
}
