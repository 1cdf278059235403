import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { KeyChangeSchema, RunSummarySchema } from "@/gen/larmor/v1/summary_pb";
import { departures } from "./departures";

test("a deck departs from a run by its lines, by kept settings and by what the solver finds", () => {
  const summary = create(RunSummarySchema, {
    parameters: { KY: 0.5, Q: 2, S: 1, NU_EE: 0.1, KAPPA: 1 },
    keptSettings: { KY: 0.5, NU_EE: 0.1 },
  });
  const changes = [
    create(KeyChangeSchema, { key: "RMAJ", before: 3, after: 2, fromProfiles: true }),
  ];
  expect(departures("ky=0.3\nQ=2.0d0\nS=x\nAMP0=1\n", summary, changes)).toEqual([
    { key: "KY", inRun: "0.5", inInput: "0.3" },
    { key: "NU_EE", inRun: "0.1", inInput: "not set" },
    { key: "RMAJ", inRun: "3", inInput: "2", file: "input.gacode" },
    { key: "S", inRun: "1", inInput: "x" },
  ]);
});

test("CGYRO's five digits are no departure", () => {
  const summary = create(RunSummarySchema, { solver: "cgyro", parameters: { Q: 1.2346, S: 1 } });
  expect(departures("Q=1.234567\nS=1.001\n", summary).map(({ key }) => key)).toEqual(["S"]);
});
