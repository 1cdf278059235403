import type { Page } from "@playwright/test";
import { expect } from "./test";

export interface Jobs {
  nonlinear: string;
  linear: string;
  failed: string;
  compared: string[];
  scan: string;
}

/** Every view: its path, and text that shows that it has loaded. */
export const viewsOf = ({
  nonlinear,
  linear,
  failed,
  compared,
  scan,
}: Jobs): Record<string, [string, string]> => ({
  jobs: [`/jobs?ticked=${compared.join(",")}`, "converged"],
  "new-empty": ["/new", "Parameters"],
  new: ["/new?example=nl03", "Flux surface"],
  nonlinear: [`/jobs/${nonlinear}`, "The mean of"],
  linear: [`/jobs/${linear}`, "Eigenfunction"],
  performance: [`/jobs/${nonlinear}/performance`, "Mean time per step"],
  logs: [`/jobs/${nonlinear}/logs`, "What the solver printed"],
  input: [`/jobs/${nonlinear}/input`, "NONLINEAR_FLAG"],
  files: [`/jobs/${nonlinear}/files`, "out.cgyro.time"],
  failed: [`/jobs/${failed}`, "What to try"],
  compare: [`/compare?jobs=${compared.join(",")}`, "DLNTDR_1"],
  scans: ["/scans", "converged"],
  scan: [`/scans/${scan}`, "Remarks"],
  missing: ["/jobs/none", "There is no such job"],
});

export async function open(page: Page, [path, text]: [string, string]): Promise<void> {
  await page.goto(path);
  await expect(page.getByRole("main")).toContainText(text);
  await expect(page.locator(".loading")).toHaveCount(0);
}
