import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { ThresholdReportSchema } from "@/gen/larmor/v1/threshold_pb";
import type { Figure } from "@/plot/figure";
import { withThreshold } from "./threshold";

const figure: Figure = {
  x: { label: "Q" },
  y: { label: "γ" },
  series: [{ label: "ITG", color: 0, mark: "dots", x: [1, 2, 4], y: [NaN, 0.1, 0.3] }],
};
const threshold = { value: 3, uncertainty: 0.5 };
const level = { x: [1, 4], y: [0.2, 0.2] };
const band = { x: [2.5, 3.5, 3.5, 2.5, 2.5], y: [0, 0, 0.3, 0.3, 0] };

test.each([
  ["γ against the key", { level: 0.2, threshold }, "Q", true, [level, band]],
  ["γ against a key in step", { level: 0.2, threshold }, "S", true, [level, band]],
  ["γ against ky", { level: 0.2, threshold }, "KY", true, [level]],
  ["ω, or γ in other units", { level: 0.2, threshold }, "Q", false, [band]],
  ["a level of zero", { level: 0, threshold }, "Q", true, [band]],
  ["no crossing", { level: 0.2 }, "Q", true, [level]],
])("the marks of a threshold: %s", (_, found, key, isGrowthRate, marks) => {
  const report = create(ThresholdReportSchema, { keys: ["Q", "S"], ...found });
  expect(withThreshold(figure, report, { key, isGrowthRate }).series.slice(1)).toMatchObject(marks);
});
