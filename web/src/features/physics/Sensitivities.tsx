import type { ModeAnswer } from "@/gen/larmor/v1/summary_pb";
import { formatNumber } from "@/text/format";
import { DataTable } from "@/ui/DataTable";
import { Panel } from "@/ui/Panel";

/** How each mode moves with the keys that SENSITIVITIES names, if it names any. */
export function Sensitivities({ modes }: { modes: readonly ModeAnswer[] }) {
  const keys = modes[0]?.sensitivities.map(({ key }) => key) ?? [];
  if (keys.length === 0) return null;
  const ofMode = (place: number) => (modes.length > 1 ? `, mode ${place + 1}` : "");
  return (
    <Panel title="Sensitivities">
      <DataTable
        label="Sensitivities"
        columns={[
          "Key x",
          ...modes.flatMap((_, place) => [`∂γ/∂x${ofMode(place)}`, `∂ω/∂x${ofMode(place)}`]),
        ]}
        rows={keys.map((key, row) => [
          key,
          ...modes.flatMap(({ sensitivities }) => [
            formatNumber(sensitivities[row]?.growthRate ?? NaN),
            formatNumber(sensitivities[row]?.frequency ?? NaN),
          ]),
        ])}
      />
      <p className="caption">
        Each is in cs/a for a unit of the key, with every other key of the deck held fixed.
      </p>
    </Panel>
  );
}
