import { IconButton } from "@/ui/Icon";
import { Notice } from "@/ui/states";
import { parseWindow } from "./window";

/** The averaging window as two numbers. `text` is as in the URL. */
export function WindowFields({
  text,
  onChange,
}: {
  text: string;
  onChange: (text: string) => void;
}) {
  const [start = "", end = ""] = text.split(",");
  const change = (from: string, to: string) => onChange(from || to ? `${from},${to}` : "");
  const { fault } = parseWindow(text);
  const common = {
    type: "number",
    step: "any",
    min: 0,
    className: "number",
    "aria-invalid": fault !== undefined,
  };
  return (
    <>
      <div className="toolbar" role="group" aria-label="Averaging window">
        <label className="inline">
          <span>
            Average from <i>t</i> =
          </span>
          <input
            {...common}
            placeholder={text ? "the start" : "auto"}
            value={start}
            onChange={(event) => change(event.target.value, end)}
          />
        </label>
        <label className="inline">
          to
          <input
            {...common}
            placeholder="the end"
            value={end}
            onChange={(event) => change(start, event.target.value)}
          />
        </label>
        <IconButton
          icon="close"
          label="Let the solver choose the window"
          disabled={!text}
          onClick={() => onChange("")}
        />
      </div>
      {fault && <Notice tone="error">{fault} The means below are over the solver's window.</Notice>}
    </>
  );
}
