import type { Page, Request } from "@playwright/test";
import { endless } from "./support/decks";
import { button, expectState, expectToMove, expectWholeLog, panel } from "./support/page";
import { expect, test } from "./support/test";

test("open pages carry on across a restart of the service", async ({ page, context, service }) => {
  const id = await service.submit("survivor", endless);
  const [logs, list] = [await context.newPage(), await context.newPage()];
  await Promise.all([page.goto(`/jobs/${id}`), logs.goto(`/jobs/${id}/logs`), list.goto("/jobs")]);
  const plot = panel(page, "Energy flux against time");
  await expectToMove(plot);

  for (const signal of ["SIGKILL", "SIGTERM"] as const) {
    await service.stop(signal);
    await expect(page.getByText("Reconnecting…")).toBeVisible();
    await expect(plot.locator("canvas")).toBeVisible();
    await button(page, "Suspend").click();
    await expect(page.getByRole("alert")).toContainText("cannot be reached");
    await service.start();
    await expect(page.getByText("cannot be reached")).toHaveCount(0);
    await expect(page.getByText("The service is back")).toBeVisible();
    await expectToMove(plot);
  }

  await button(page, "Cancel").click();
  await expectState(page, "Cancelled");
  await expect(list.locator("tbody tr")).toContainText("Cancelled");
  await expectWholeLog(logs, service, id);
});

const setHidden = (page: Page, value: boolean) =>
  page.evaluate((hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, value);

test("a page holds one stream, and a hidden one none", async ({ page, service }) => {
  const open = new Set<Request>();
  page.on("request", (request) => open.add(request));
  page.on("requestfinished", (request) => open.delete(request));
  page.on("requestfailed", (request) => open.delete(request));
  const streams = () =>
    [...open].flatMap((request) => /(Watch|Stream)\w+$/.exec(request.url())?.[0] ?? []);

  await page.goto(`/jobs/${await service.submit("watched", endless)}`);
  await expect.poll(streams).toEqual(["WatchJob"]);
  await page.getByRole("link", { name: "Logs", exact: true }).click();
  await expect.poll(streams).toEqual(["StreamLogs"]);
  await setHidden(page, true);
  await expect.poll(streams).toEqual([]);
  await setHidden(page, false);
  await expect.poll(streams).toEqual(["StreamLogs"]);
  await page.getByRole("link", { name: "Jobs" }).click();
  await expect.poll(streams).toEqual(["WatchJobs"]);
});
