import { tiny } from "./support/decks";
import { button, deckText, expectState, exported, panel } from "./support/page";
import { expect, test } from "./support/test";

test("a job named <script>… stays text", async ({ page, service }) => {
  const name = "<script>alert(1)</script><b>x</b>";
  await page.goto("/new");
  await deckText(page).fill(`# ${name}\n${tiny()}`);
  await page.getByLabel("Name", { exact: true }).fill(name);
  await button(page, "Submit").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
  await expect(page).toHaveTitle(`${name} · Larmor`);
  await expectState(page, "Not converged");
  await page.getByRole("link", { name: "Input" }).click();
  await expect(panel(page, "input.cgyro")).toContainText(`# ${name}`);

  await service.run("=1+1", tiny());
  await page.getByRole("link", { name: "Jobs" }).click();
  await expect(page.getByRole("link", { name, exact: true })).toBeVisible();
  await page.getByLabel(`Select ${name}`).check();
  await page.getByLabel("Select =1+1").check();
  await page.getByRole("link", { name: "Compare 2" }).click();
  const plot = panel(page, "Energy flux of D against time");
  await expect(plot.getByRole("group", { name: "Legend" })).toHaveText(`${name}=1+1`);
  await expect(page.locator("body").locator("script, b")).toHaveCount(0);

  const [heading] = (await exported(plot, "CSV")).content.toString().trim().split("\r\n");
  expect(heading).toBe(`"t [a/c_s]","${name}: Q / Q_GB","'=1+1: Q / Q_GB"`);
});

test("the first page loads under 300 kB of compressed JavaScript, under a strict policy", async ({
  page,
}) => {
  const response = await page.goto("/");
  expect(response?.headers()["content-security-policy"]).toContain(
    "default-src 'none'; script-src 'self'; style-src 'self';",
  );
  await expect(page.getByText("No jobs yet")).toBeVisible();
  const bytes = await page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
      .filter(({ name }) => name.endsWith(".js"))
      .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0),
  );
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(300_000);
});
