import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fromJsonString } from "@bufbuild/protobuf";
import type { Locator } from "@playwright/test";
import { RunSummarySchema, type MeanFlux } from "@/gen/larmor/v1/summary_pb";
import { numbersIn } from "./page";
import { expect } from "./test";

export const summaryIn = (directory: string) =>
  fromJsonString(RunSummarySchema, readFileSync(join(directory, "summary.json"), "utf8"));

/** The element shows the mean and its error, to the two digits of the error. */
export async function expectMeasurement(element: Locator, flux?: MeanFlux): Promise<void> {
  const { mean = NaN, standardError = NaN } = flux ?? {};
  await expect(element).toContainText("±");
  const [shownMean = NaN, shownError = NaN] = await numbersIn(element);
  expect(Math.abs(shownMean - mean)).toBeLessThanOrEqual(standardError / 20);
  expect(Math.abs(shownError - standardError)).toBeLessThanOrEqual(standardError / 20);
}
