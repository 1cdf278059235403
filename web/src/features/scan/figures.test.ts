import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { Outcome } from "@/gen/larmor/v1/events_pb";
import { PointState, ScanSchema } from "@/gen/larmor/v1/scan_pb";
import { energy } from "@/features/physics/quantities";
import { spectrumParts } from "@/features/physics/spectrum";
import { stack, viewOf } from "@/plot/layout";
import { keyOf } from "@/plot/markers";
import { tableOf } from "@/plot/table";
import { curvesOf, scanFigure } from "./figures";
import { eigenvalueReading, fluxReadings } from "./readings";

const scanOf = (scan: MessageInitShape<typeof ScanSchema>) => create(ScanSchema, scan);

test.each([
  [0, { "S = 5": [0, 1], "S = 6": [2, 3] }],
  [1, { "S = 5": [1, 0], "S = 6": [3, 2] }],
  [2, { "KY = 0.1, Q = 3": [0, 2], "KY = 0.2, Q = 2": [1, 3] }],
])("against axis %i, keys that move in step stay on one curve", (axis, expected) => {
  const scan = scanOf({
    axes: [
      { key: "KY", values: [0.1, 0.2] },
      { key: "Q", values: [3, 2], followsPrevious: true },
      { key: "S", values: [5, 6] },
    ],
    points: [5, 6].flatMap((s) => [{ values: [0.1, 3, s] }, { values: [0.2, 2, s] }]),
  });
  const found = curvesOf(scan, axis).map(({ name, points }) => [
    name,
    points.map((point) => scan.points.indexOf(point)),
  ]);
  expect(Object.fromEntries(found)).toEqual(expected);
});

test.each([
  [[3, 2, 2], false],
  [[3, 1, 2], true],
])("with Q = %j in step, that the points are scattered is %s", (values, scattered) => {
  const scan = scanOf({
    axes: [{ key: "KY" }, { key: "Q", followsPrevious: true }],
    points: values.map((q, ky) => ({ values: [ky, q] })),
  });
  const plot = { axis: 0, quantity: "", readings: fluxReadings(scan, energy) };
  expect(scanFigure(scan, plot).series).toMatchObject([{ scattered }]);
});

test("values that differ only in their ninth digit make curves of their own", () => {
  const values = [1, 1.00000001];
  const scan = scanOf({
    axes: [
      { key: "KY", values: [0.1] },
      { key: "Q", values },
    ],
    points: values.map((q) => ({ values: [0.1, q] })),
  });
  expect(curvesOf(scan, 0).map(({ name }) => name)).toEqual(["Q = 1", "Q = 1.00000001"]);
});

const answer = (...species: [string, number, number?][]) => ({
  fluxes: {
    totalEnergy: { mean: species.reduce((sum, [, mean]) => sum + mean, 0) },
    species: species.map(([label, mean, standardError]) => ({
      label,
      energy: { mean, standardError },
    })),
  },
});

test("a flux's bars are in view, and its table says which points are doubtful", () => {
  const scan = scanOf({
    nonlinear: true,
    axes: [{ key: "Q", values: [1, 10, 100, 1000] }],
    points: [
      { values: [1], state: PointState.CONVERGED, answer: answer(["D", 8, 2]) },
      { values: [10], state: PointState.UNCONVERGED, answer: answer(["D", 9]) },
      { values: [100], state: PointState.FAILED },
      { values: [1000], state: PointState.WAITING },
    ],
  });
  const readings = fluxReadings(scan, energy);
  const figure = scanFigure(scan, { axis: 0, quantity: "flux", readings });
  expect(viewOf(figure, stack(figure, new Set()), {}).y).toEqual([0, 10.6]);
  expect(keyOf(figure).map(({ marker }) => marker)).toEqual(["ring", "cross"]);
  expect(tableOf(figure)).toEqual([
    ["Series", "Q", "flux", "Standard error", "Note"],
    ["D", 1, 8, 2, ""],
    ["D", 10, 9, NaN, "Not converged"],
    ["D", 100, NaN, NaN, "Failed"],
    ["D", 1000, NaN, NaN, ""],
  ]);
});

test("a species whose label changes with the scan stays one curve", () => {
  const points = ["H", "D"].map((ion, i) => ({ answer: answer([ion, 1 + i], ["e", 4]) }));
  const scan = scanOf({ points });
  expect(
    fluxReadings(scan, energy).map(({ name, of }) => [
      name,
      ...scan.points.map((p) => of(p)?.value),
    ]),
  ).toEqual([
    ["Total", 5, 6],
    ["Species 1", 1, 2],
    ["e", 4, 4],
  ]);
});

test("with no branches a search's further modes are not joined, and those of other ky are not shown", () => {
  const state = PointState.CONVERGED;
  const modes = (ky: number, ...rates: number[]) => rates.map((growthRate) => ({ ky, growthRate }));
  const scan = scanOf({
    axes: [{ key: "Q", values: [1, 2, 3] }],
    points: [
      { values: [1], state, answer: { modeSearch: {}, eigenvalues: modes(0.5, 4, 2, 1) } },
      { values: [2], state, answer: { modeSearch: {}, outcome: Outcome.STABLE } },
      { values: [3], state, answer: { eigenvalues: [...modes(1, 3), ...modes(2, 5)] } },
    ],
  });
  const readings = spectrumParts(true).slice(0, 1).map(eigenvalueReading);
  const figure = scanFigure(scan, { axis: 0, quantity: "γ/ky", readings });
  expect(figure.series).toMatchObject([
    { mark: "dots", x: [1, 2, 3], y: [8, NaN, 2.5], markers: ["dot", "triangle", "dot"] },
    { mark: "points", x: [1, 1], y: [4, 2], color: 0 },
  ]);
  expect(keyOf(figure)).toEqual([{ marker: "triangle", meaning: "Stable" }]);
});

test("each branch is a line of its own, along the axis that it was followed on", () => {
  const found = (x: number, ...rates: number[]) => ({
    values: [x, 2],
    state: PointState.CONVERGED,
    answer: {
      modeSearch: {},
      outcome: rates.length > 0 ? Outcome.CONVERGED : Outcome.STABLE,
      eigenvalues: rates.map((growthRate) => ({ ky: 1, growthRate })),
    },
  });
  const scan = scanOf({
    axes: [
      { key: "KY", values: [4, 3, 2, 1] },
      { key: "Q", values: [2] },
    ],
    points: [found(4), found(3, 6, 3, 1), found(2, 5, 4), found(1, 7)],
    branches: [
      { number: 1, name: "ITG", points: [3, 2, 1], modes: [0, 0, 1] },
      { number: 2, name: "TEM", points: [2, 1], modes: [1, 0] },
      { number: 3, points: [1], modes: [2] },
      { axis: 1, number: 1, name: "KBM", points: [1], modes: [0] },
    ],
  });
  const readings = spectrumParts(false).slice(0, 1).map(eigenvalueReading);
  expect(scanFigure(scan, { axis: 0, quantity: "γ", readings }).series).toMatchObject([
    {
      label: "ITG, Q = 2",
      x: [1, 2, 3, 4],
      y: [7, 5, 3, NaN],
      markers: ["dot", "dot", "dot", "triangle"],
    },
    { label: "TEM, Q = 2", x: [2, 3], y: [4, 6], color: 1 },
    { label: "Other modes, Q = 2", mark: "points", x: [3], y: [1], markers: ["diamond"] },
  ]);
});
