import type { ReactNode } from "react";
import { asSentence } from "@/text/format";
import { Panel } from "@/ui/Panel";

/** The conclusions of a scan that chose its own points. */
export function Findings({ answer, children }: { answer: string[]; children?: ReactNode }) {
  return (
    <Panel title="Findings" className="findings-of-study">
      {answer.map((sentence) => (
        <p key={sentence} className="message">
          {asSentence(sentence)}
        </p>
      ))}
      {children}
    </Panel>
  );
}
