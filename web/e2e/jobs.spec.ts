import { diverging, endless, tiny } from "./support/decks";
import {
  button,
  confirmDeletion,
  downloaded,
  expectState,
  expectToMove,
  expectWholeLog,
  extend,
  fact,
  field,
  panel,
} from "./support/page";
import { expect, test } from "./support/test";

test("a job is cancelled, resumed and suspended, while another waits its turn", async ({
  page,
  service,
}) => {
  const id = await service.submit("first", endless);
  await page.goto(`/jobs/${id}`);
  const plot = panel(page, "Energy flux against time");
  await expectToMove(plot);
  await button(page, "Cancel").click();
  await expectState(page, "Cancelled");
  const before = service.rows(id, "out.cgyro.time");

  await button(page, "Resume").click();
  await expectState(page, "Running");
  await expect.poll(() => service.rows(id, "out.cgyro.time").length).toBeGreaterThan(before.length);
  await expectToMove(plot);
  expect(service.rows(id, "out.cgyro.time").slice(0, before.length)).toEqual(before);

  const second = await service.submit("second", tiny());
  await page.goto(`/jobs/${second}`);
  await expect(fact(page, "Waiting")).toHaveText("No. 1 in queue");
  await page.goBack();
  await button(page, "Suspend").click();
  await expectState(page, "Suspended");
  await page.goForward();
  await expectState(page, "Not converged");
});

test("a finished job is extended, read, downloaded and deleted", async ({ page, service }) => {
  const id = await service.run("short", tiny());
  await page.goto(`/jobs/${id}/logs`);
  await extend(page, 30);
  await expect(fact(page, "Simulated time")).toContainText("30 / 30");
  await expectState(page, "Not converged");
  await expectWholeLog(page, service, id);

  await page.getByRole("link", { name: "Input" }).click();
  await expect(panel(page, "input.cgyro")).toContainText("N_TOROIDAL=3");
  await page.getByRole("link", { name: "Files" }).click();
  expect(await downloaded(page.getByRole("link", { name: "out.cgyro.time" }))).toEqual(
    service.file(id, "out.cgyro.time"),
  );
  expect(
    (await downloaded(page.getByRole("link", { name: "Download", exact: true }))).includes(
      "bin.cgyro.ky_flux",
    ),
  ).toBe(true);

  await confirmDeletion(page);
  await expect(page.getByText("No jobs yet")).toBeVisible();
});

test("a failed run leads with the cause and what to try", async ({ page, service }) => {
  const id = await service.submit("too fast", diverging);
  await page.goto(`/jobs/${id}`);
  await expectState(page, "Failed");
  const { stateMessage } = await service.jobs.getJob({ name: `jobs/${id}` });
  await expect(page.getByRole("alert")).toContainText(stateMessage, { ignoreCase: true });
  await expect(page.getByRole("alert")).toContainText(/What to try.*DELTA_T/);
  await page.getByRole("link", { name: "Edit a copy" }).click();
  await expect(field(page, "DELTA_T")).toHaveValue("5");
});

test(
  "the list is live, and is searched, filtered and paged by its URL",
  { tag: "@chromium" },
  async ({ page, service }) => {
    await page.goto("/jobs");
    await expect(page.getByText("No jobs yet")).toBeVisible();
    await service.submit('the "long" one', endless);
    const rows = page.locator("tbody tr");
    await expect(rows).toHaveText([/the "long" one.*Running.*Q = /]);
    await Promise.all(
      Array.from({ length: 51 }, (_, index) => service.submit(`scan ${index}`, tiny())),
    );
    await expect(page.getByText("1–50 of 52").first()).toBeVisible();
    await expect(rows.first()).toContainText("No. 51 in queue");

    await button(page.getByRole("navigation", { name: "below the list" }), "Next page").click();
    await page.reload();
    await expect(rows).toHaveText([/No. 1 in queue/, /Running/]);
    await page.goto("/jobs?page=9");
    await expect(page.getByText("51–52 of 52")).toHaveCount(2);
    await page.getByLabel("Search jobs").fill('"LONG"');
    await expect(rows).toHaveText([/Running/]);
    await button(page, "Queued").click();
    await expect(page.getByText("No jobs match")).toBeVisible();
    await page.getByLabel("Search jobs").clear();
    await page.getByLabel("Kind of run").selectOption("Nonlinear");
    await expect(page.getByText("1–50 of 51").first()).toBeVisible();
  },
);
