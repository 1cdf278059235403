import type { Validation } from "@/gen/larmor/v1/plan_pb";
import { Icon } from "@/ui/Icon";
import { Suggestion } from "./Suggestion";
import { deckLineOf, gravestFirst, remarkOf, warningsOf } from "./validation";

interface FindingsProps {
  validation?: Validation;
  /** Whether it is of the text as it stands. */
  current: boolean;
  onShowLine: (line: number) => void;
  onRename: (key: string, meant: string) => void;
}

export function Findings({ validation, current, onShowLine, onRename }: FindingsProps) {
  return (
    <div
      id="findings"
      className="findings"
      role="status"
      aria-label="Findings"
      aria-busy={!current}
      tabIndex={0}
    >
      {validation?.valid &&
        (warningsOf(validation).length === 0 ? (
          <p className="valid">
            <Icon name="check" />
            The deck is valid.
          </p>
        ) : (
          <p>
            <strong>The deck would start, but may not do what you mean.</strong>
          </p>
        ))}
      {gravestFirst(validation?.findings ?? []).map((finding, index) => {
        const { tone, message } = remarkOf(finding);
        const line = deckLineOf(finding);
        return (
          <p key={index} className={tone}>
            <Icon name={tone} />
            <span className="unseen">{tone}:</span>
            <span className="message">
              {line > 0 ? (
                <button type="button" className="link" onClick={() => onShowLine(line)}>
                  Line {line}
                </button>
              ) : (
                finding.file === "input.gacode" &&
                `${finding.file}${finding.line > 0 ? `:${finding.line}` : ""}`
              )}{" "}
              {message}{" "}
              <Suggestion message={message} onUse={(meant) => onRename(finding.key, meant)} />
            </span>
          </p>
        );
      })}
    </div>
  );
}
