import { create } from "@bufbuild/protobuf";
import { expect, test } from "vitest";
import { ModeAnswerSchema } from "@/gen/larmor/v1/summary_pb";
import { viewOf } from "@/plot/layout";
import { complexPlane, modePoints } from "./figures";

test("the complex plane of modes that all but agree includes the origin", () => {
  const modes = [-0.2, -0.199].map((frequency) => create(ModeAnswerSchema, { frequency }));
  const series = [{ ...modePoints(modes), label: "Modes", color: 0 }];
  const { x } = viewOf({ ...complexPlane, series }, series, {});
  expect(x).toEqual([expect.closeTo(-0.21), expect.closeTo(0.01)]);
});
