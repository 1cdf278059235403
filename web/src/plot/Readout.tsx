import { formatMeasurement, formatNumber, formatRound } from "@/text/format";
import type { Label } from "@/text/label";
import { Typeset } from "@/ui/Typeset";
import type { Pointer } from "./chart";
import type { Figure, Series } from "./figure";
import { lengthOf, nearest } from "./layout";
import { marginsOf, type Scene } from "./scene";

function valueOf({ key }: Figure, { y, errors, markers }: Series, index: number): string {
  const meaning = key?.[markers?.[index] ?? "dot"];
  const value = formatMeasurement(y[index] ?? NaN, errors?.[index]);
  return meaning ? `${value} (${meaning.toLowerCase()})` : value;
}

function valuesAt({ figure, view }: Scene, pointer: Pointer): [Label, string][] {
  const { x, y, series } = figure;
  const [first] = series;
  if (first?.mark === "bar") return [];
  if (!first || first.mark === "outline") {
    return [
      [x.label, formatNumber(pointer.x, 3)],
      [y.label, formatNumber(pointer.y, 3)],
    ];
  }
  // Runs that are compared need not reach as far as each other.
  const present = series.filter(
    (one) => pointer.x <= (one.x.at(-1) ?? NaN) + lengthOf(view.x) / 20,
  );
  const axis = present[0]?.x ?? [];
  return [
    [x.label, formatRound(axis[nearest(axis, pointer.x)] ?? pointer.x, 6)],
    ...present
      .slice(0, 12)
      .map((one): [Label, string] => [one.label, valueOf(figure, one, nearest(one.x, pointer.x))]),
  ];
}

/** The values under the pointer, in the corner away from it. */
export function Readout({ scene, pointer }: { scene: Scene; pointer: Pointer }) {
  const values = valuesAt(scene, pointer);
  if (values.length === 0) return null;
  const { top, left, right } = marginsOf(scene);
  const onLeft = pointer.x - scene.view.x[0] > lengthOf(scene.view.x) / 2;
  return (
    <dl
      className="readout"
      aria-hidden
      style={{ top: top + 6, ...(onLeft ? { left: left + 6 } : { right: right + 6 }) }}
    >
      {values.map(([label, value], index) => (
        <div key={index}>
          <dt>
            <Typeset label={label} />
          </dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
