import { toCsv } from "@/text/csv";
import { formatMeasurement } from "@/text/format";
import { spansOf, type Label } from "@/text/label";
import { save } from "@/ui/save";
import { Chart } from "./chart";
import type { Figure, Marker, Series } from "./figure";
import { drawLabel, labelWidth } from "./lettering";
import { drawMarker, keyOf } from "./markers";
import { colorOf, dashOf } from "./palette";
import { marginsOf, sizeOf, type Scene } from "./scene";
import { tableOf } from "./table";

const filename = (title: string, extension: string) =>
  `${title.toLowerCase().replace(/[^a-z0-9]+/g, "-")}.${extension}`;

export function saveCsv(figure: Figure, title: string): void {
  // Without the byte-order mark, Excel garbles Greek letters.
  save(new Blob(["\uFEFF", toCsv(tableOf(figure))], { type: "text/csv" }), filename(title, "csv"));
}

const [magnification, border, lineHeight, textSize, keyWidth] = [3, 14, 20, 13, 24];

/** An image must explain the dashed mean by itself. */
const entryOf = ({ label, average }: Series): Label =>
  average
    ? [...spansOf(label), ...spansOf(`, mean ${formatMeasurement(average.mean, average.error)}`)]
    : label;

/** Places the legend's entries in rows under the title. */
function legendOf(context: CanvasRenderingContext2D, scene: Scene) {
  const { figure, stacked, size } = scene;
  const entries: { label: Label; sample: Series | Marker }[] = [
    ...stacked.map((series) => ({ label: entryOf(series), sample: series })),
    ...keyOf(figure).map(({ marker, meaning }) => ({ label: meaning, sample: marker })),
  ];
  const { left } = marginsOf(scene);
  let [x, y] = [left, 2 * lineHeight];
  return entries.map((entry) => {
    const width = keyWidth + labelWidth(context, entry.label, textSize) + 16;
    if (x > left && x + width > size.width) [x, y] = [left, y + lineHeight];
    x += width;
    return { ...entry, x: x - width, y };
  });
}

/** Saves the present view with its title and legend, at a size that suits a slide. */
export async function saveImage(shown: Scene, title: string): Promise<void> {
  const { figure, view, palette } = shown;
  const room = { width: 680, height: figure.y.categories ? shown.size.height : 400 };
  const scene = { ...shown, size: sizeOf(figure, view, room) };
  const canvas = document.createElement("canvas");
  const context = canvas.getContext("2d");
  if (!context) return;
  const chart = new Chart(
    document.createElement("div"),
    scene,
    undefined,
    magnification / devicePixelRatio,
  );
  await new Promise((resolve) => setTimeout(resolve));

  const legend = legendOf(context, scene);
  const heading = (legend.at(-1)?.y ?? lineHeight) + 4;
  canvas.width = magnification * (scene.size.width + 2 * border);
  canvas.height = magnification * (scene.size.height + heading + 2 * border);
  context.fillStyle = palette.background;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(magnification, magnification);
  context.translate(border, border);
  context.drawImage(chart.canvas, 0, heading, scene.size.width, scene.size.height);
  chart.destroy();

  context.fillStyle = palette.text;
  drawLabel(context, title, { x: marginsOf(scene).left, y: lineHeight - 4, size: 16 });
  for (const { label, sample, x, y } of legend) {
    drawLabel(context, label, { x: x + keyWidth, y, size: textSize });
    if (typeof sample === "string") {
      context.strokeStyle = palette.text;
      drawMarker(context, sample, { x: x + 12, y: y - 4, background: palette.background });
      continue;
    }
    context.strokeStyle = colorOf(palette, sample.color);
    context.lineWidth = sample.mark === "area" || sample.mark === "bar" ? 10 : 2;
    context.setLineDash(dashOf(palette, sample.color));
    context.beginPath();
    context.moveTo(x, y - 4);
    context.lineTo(x + keyWidth - 6, y - 4);
    context.stroke();
  }
  canvas.toBlob((image) => {
    if (image) save(image, filename(title, "png"));
  });
}
