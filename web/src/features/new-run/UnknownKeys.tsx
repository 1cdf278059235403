import { removeKeys, renameKeys } from "@/deck/edit";
import { Icon, RemoveButton } from "@/ui/Icon";
import type { Form } from "./form";
import { Suggestion } from "./Suggestion";

interface UnknownKeysProps {
  keys: readonly string[];
  text: string;
  form: Form;
  onChange: (text: string, loss?: string) => void;
}

/** The deck's keys that the solver does not have, which would otherwise show only in the text. */
export function UnknownKeys({ keys, text, form, onChange }: UnknownKeysProps) {
  return (
    <section aria-label="Unknown keys">
      <header>
        <h3>Unknown keys</h3>
      </header>
      {keys.map((key) => {
        const { tone = "note", message = "" } = form.remarks.get(key) ?? {};
        return (
          <div key={key} className="parameter unknown">
            <code className="message">
              {key}={form.values.get(key)}
            </code>
            <RemoveButton
              label={`Remove ${key}`}
              onClick={() => onChange(removeKeys(text, [key]), `${key} is removed.`)}
            />
            <p className={`field-remark ${tone}`}>
              <Icon name={tone} />
              <span className="message">
                {message}{" "}
                <Suggestion
                  message={message}
                  onUse={(meant) => onChange(renameKeys(text, new Map([[key, meant]])))}
                />
              </span>
            </p>
          </div>
        );
      })}
    </section>
  );
}
