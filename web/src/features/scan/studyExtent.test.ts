import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { ConvergenceReportSchema, type TrialAnswerSchema } from "@/gen/larmor/v1/convergence_pb";
import { studyExtent } from "./studyExtent";

const study = (...grids: MessageInitShape<typeof TrialAnswerSchema>[][]) =>
  create(ConvergenceReportSchema, { tolerance: 0.05, grids: grids.map((trials) => ({ trials })) });

test("a study's plots reach a tolerance beyond the answers of all its grids", () => {
  const modes = study(
    [{ growthRate: 19, frequency: -40 }],
    [{ growthRate: 20, frequency: -40 }, {}],
  );
  expect(studyExtent(modes, "growthRate")).toEqual([18, 21]);
  expect(studyExtent(modes, "frequency")).toEqual([-42, -38]);
  expect(studyExtent(study([{ energyFlux: 18, standardError: 2 }]), "energyFlux")).toEqual([
    15, 21,
  ]);
});

test("a stable run stands at no growth", () => {
  expect(studyExtent(study([{ stable: true }, { growthRate: 100 }]), "growthRate")).toEqual([
    0, 106,
  ]);
  expect(studyExtent(study([{ stable: true }]), "growthRate")).toBeUndefined();
  expect(studyExtent(study([{}]), "frequency")).toBeUndefined();
});
