import { useState } from "react";
import { parseNumber } from "@/deck/syntax";
import type { Parameter } from "@/gen/larmor/v1/parameters_pb";
import type { Form } from "./form";

const flagChoices = [
  { value: 0, label: "off" },
  { value: 1, label: "on" },
];

/** One key's value. Empty stands for a key that the deck leaves at its default. */
export function ValueInput({
  parameter,
  form,
  helpId,
}: {
  parameter: Parameter;
  form: Form;
  helpId: string;
}) {
  // What is being typed. An emptied field keeps its line until it is left, so that retyping does not move it.
  const [typed, setTyped] = useState<string>();
  const { key } = parameter;
  const value = form.values.get(key);
  const remark = form.remarks.get(key);
  const common = {
    id: `value-${key}`,
    "aria-label": key,
    "aria-invalid": remark?.tone === "error",
    "aria-describedby": remark ? `remark-${key} ${helpId}` : helpId,
  };

  const choices = parameter.type === "flag" ? flagChoices : parameter.choices;
  if (choices.length > 0) {
    const labelOf = (number?: number) => choices.find((choice) => choice.value === number)?.label;
    const number = parseNumber(value ?? "");
    const unlisted = value !== undefined && labelOf(number) === undefined;
    return (
      <select
        {...common}
        className={value === undefined ? "unset" : ""}
        value={unlisted ? "unlisted" : (number ?? "")}
        onChange={(event) => form.set(parameter, event.target.value || undefined)}
      >
        <option value="">Default: {labelOf(parameter.default)}</option>
        {choices.map((choice) => (
          <option key={choice.value} value={choice.value}>
            {choice.value}: {choice.label}
          </option>
        ))}
        {unlisted && (
          <option value="unlisted" disabled>
            {value}
          </option>
        )}
      </select>
    );
  }
  return (
    <input
      {...common}
      className="value"
      size={Math.max((typed ?? value ?? String(parameter.default)).length, 4)}
      autoComplete="off"
      autoCapitalize="off"
      spellCheck={false}
      placeholder={String(parameter.default)}
      value={typed ?? value ?? ""}
      onChange={({ target }) => {
        setTyped(target.value);
        if (target.value.trim()) form.set(parameter, target.value);
      }}
      onBlur={() => {
        if (typed?.trim() === "") form.set(parameter, undefined);
        setTyped(undefined);
      }}
    />
  );
}
