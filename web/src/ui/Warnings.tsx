import { Notice } from "./states";

export function Warnings({ warnings }: { warnings: readonly string[] }) {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warning">
      <details open={warnings.length <= 2}>
        <summary>The solver's warnings ({warnings.length})</summary>
        {warnings.map((warning, index) => (
          <p key={index} className="message">
            {warning}
          </p>
        ))}
      </details>
    </Notice>
  );
}
