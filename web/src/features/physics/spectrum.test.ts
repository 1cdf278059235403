import { expect, test } from "vitest";
import { scalesOf } from "./spectrum";

test.each([
  ["both span decades", [0.1, 1, 10], [0.02, NaN, 3], "", "", { x: true, y: true }],
  ["γ spans little", [0.1, 1, 10], [0.2, 1, 3], "", "", { x: true, y: false }],
  ["near a threshold", [1, 2, 3], [0.001, 0.1, 0.2], "", "", { x: false, y: false }],
  ["asked for", [1, 2, 3], [1, 2, 3], "1", "1", { x: true, y: true }],
  ["turned off", [0.1, 1, 10], [0.02, 1, 3], "0", "", { x: false, y: false }],
  ["a value would be hidden", [0, 1, 100], [-0.1, 0.01, 3], "1", "1", {}],
])("a spectrum's scales: %s", (_, x, y, askedX, askedY, expected) => {
  const series = [{ label: "", color: 0, mark: "dots" as const, x, y }];
  const figure = { x: { label: "" }, y: { label: "" }, series };
  expect(scalesOf(figure, askedX, askedY)).toEqual(expected);
});
