import { plainText } from "@/text/label";
import { useTheme } from "@/ui/theme";
import { Typeset } from "@/ui/Typeset";
import type { Change, Figure, Marker, Series } from "./figure";
import { keyOf, markerPaths } from "./markers";
import { colorOf, dashOf, palettes } from "./palette";

/** A sample of a series' mark. */
export function Swatch({ color, mark = "line" }: { color: number; mark?: Series["mark"] }) {
  const palette = palettes[useTheme()];
  if (mark === "points") {
    return (
      <svg className="swatch" viewBox="-6.4 -4 12.8 8" aria-hidden>
        <path d={markerPaths.diamond} fill={colorOf(palette, color)} />
      </svg>
    );
  }
  return (
    <svg className="swatch" viewBox="0 0 16 10" aria-hidden>
      <path
        d="M0 5h16"
        stroke={colorOf(palette, color)}
        strokeWidth={mark === "area" || mark === "bar" ? 10 : 2.5}
        strokeDasharray={dashOf(palette, color).join(" ")}
      />
    </svg>
  );
}

export function MarkerSample({ marker }: { marker: Marker }) {
  return (
    <svg className="marker" viewBox="-6 -6 12 12" aria-hidden>
      <path d={markerPaths[marker]} />
    </svg>
  );
}

interface LegendProps {
  figure: Figure;
  /** By the text of their labels. */
  hidden: ReadonlySet<string>;
  onChange: (hidden: ReadonlySet<string>) => void;
}

export function Legend({ figure, hidden, onChange }: LegendProps) {
  const { series } = figure;
  function toggle(name: string) {
    const next = new Set(hidden);
    if (!next.delete(name)) next.add(name);
    onChange(next);
  }
  if (series.length === 0) return null;
  return (
    <div className="legend" role="group" aria-label="Legend">
      {series.map(({ label, color, mark }, index) => (
        <button
          key={index}
          type="button"
          title="Show or hide"
          aria-pressed={!hidden.has(plainText(label))}
          onClick={() => toggle(plainText(label))}
        >
          <Swatch color={color} mark={mark} />
          <Typeset label={label} />
        </button>
      ))}
      {keyOf(figure).map(({ marker, meaning }) => (
        <span key={marker} className="muted">
          <MarkerSample marker={marker} />
          {meaning}
        </span>
      ))}
    </div>
  );
}

/** What the numbered lines mean. */
export function ChangeKey({ changes = [] }: { changes?: readonly Change[] }) {
  if (changes.length === 0) return null;
  return (
    <ol className="changes caption" aria-label="Changes">
      {changes.map(({ text }, index) => (
        <li key={index}>{text}</li>
      ))}
    </ol>
  );
}
