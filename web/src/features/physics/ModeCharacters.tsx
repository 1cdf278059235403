import type { ModeAnswer } from "@/gen/larmor/v1/summary_pb";
import { absent, formatNumber } from "@/text/format";
import { math } from "@/text/label";
import { DataTable } from "@/ui/DataTable";
import { Panel } from "@/ui/Panel";
import { Typeset } from "@/ui/Typeset";
import { quantities } from "./quantities";

const fixed = (value?: number) => value?.toFixed(2).replace("-", "−") ?? absent;

/** What each mode is. They are numbered, unless each has its own ky. */
export function ModeCharacters({ modes }: { modes: readonly ModeAnswer[] }) {
  const byKy = modes.some(({ ky }) => ky !== modes[0]?.ky);
  const known = modes.flatMap(({ ky, character }, place) =>
    character ? { ...character, label: byKy ? formatNumber(ky, 3) : place + 1 } : [],
  );
  if (known.length === 0) return null;
  const first = byKy ? <Typeset label={quantities.ky} /> : "Mode";
  return (
    <>
      <Panel title={known.length > 1 ? "What the modes are" : "What the mode is"}>
        <DataTable
          label="Characters"
          columns={[
            first,
            "Likely name",
            "Direction",
            "Parity",
            "Symmetry",
            "Tearing parameter",
            "Electromagnetic share",
            <Typeset label={math("Uncancelled *E*_{∥}")} />,
          ]}
          rows={known.map((one) => [
            one.label,
            ...[one.name, one.direction, one.parity].map((word) => word || absent),
            ...[
              one.symmetry,
              one.tearingParameter,
              one.electromagneticShare,
              one.parallelField,
            ].map(fixed),
          ])}
        />
        <p className="caption">
          The name is a guess, from what drives the mode and from these numbers. The symmetry is 1
          if φ is even along the field line, and −1 if it is odd.
        </p>
      </Panel>
      {known.some(({ weights }) => weights.length > 0) && (
        <Panel title="Quasilinear weights">
          <DataTable
            label="Weights"
            columns={[first, "Species", "Particles", "Energy", "Momentum"]}
            rows={known.flatMap((one) =>
              one.weights.map(({ label, particle, energy, momentum }) => [
                one.label,
                label,
                ...[particle, energy, momentum].map((weight) => formatNumber(weight, 3)),
              ]),
            )}
          />
          <p className="caption">
            <Typeset
              label={math("Each is a flux over 2 *k*_{y} *ρ*_{s} ⟨|*φ*|²⟩, all in gyroBohm units.")}
            />
          </p>
        </Panel>
      )}
    </>
  );
}
