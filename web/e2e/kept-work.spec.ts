// Nothing that was typed or chosen is lost by the way.

import { profiles, quickMode, tiny } from "./support/decks";
import { button, confirmDeletion, deckText, dropFiles, field, panel } from "./support/page";
import { expect, test } from "./support/test";

test("a draft outlasts another example, an undo and its original", async ({ page, service }) => {
  await page.goto("/new?vary=KY");
  await field(page, "Name").fill("mine");
  await field(page, "Key").fill("Q");
  await field(page, "Values").fill("1,2");
  await button(page, "turbulence").click();
  await expect(field(page, "N_TOROIDAL")).toHaveValue("6");
  await button(page, "nl03").click();
  await expect(field(page, "N_SPECIES")).toHaveValue("3");
  for (const [name, value] of Object.entries({ Name: "mine", Key: "Q", Values: "1,2" }))
    await expect(field(page, name)).toHaveValue(value);

  await field(page, "KY").fill("0.123");
  const text = await deckText(page).inputValue();
  for (const loss of ["Remove species 1", "Discard changes"]) {
    await button(page, loss).click();
    await expect(deckText(page)).not.toHaveValue(text);
    await button(page, "Undo").click();
    await expect(deckText(page)).toHaveValue(text);
  }
  await expect(field(page, "Values")).toHaveValue("1,2");

  await dropFiles(page, { "input.cgyro": "PROFILE_MODEL=2\n", "input.gacode": profiles() });
  await expect(button(page, "Remove input.gacode")).toBeVisible();
  await dropFiles(page, { "input.cgyro": quickMode() });
  await expect(page.getByRole("status", { name: "Undo" })).toContainText("input.gacode removed");
  await expect(button(page, "Remove input.gacode")).toBeHidden();

  const id = await service.run("original", tiny());
  await page.goto(`/new?from=${id}`);
  await field(page, "Q").fill("2.345");
  await page.goto(`/jobs/${id}`);
  await confirmDeletion(page);
  await expect(page.getByText("No jobs yet")).toBeVisible();
  await page.getByRole("navigation").getByRole("link", { name: "New run" }).click();
  await page.reload();
  await page.getByRole("link", { name: "original (copy)" }).click();
  await expect(field(page, "Q")).toHaveValue("2.345");
});

test("the list keeps its search and its ticks, and names those that it hides", async ({
  page,
  service,
}) => {
  for (const name of ["apple", "pear 1", "pear 2"]) await service.run(name, tiny({ MAX_TIME: 1 }));
  const ticked = panel(page, "Ticked jobs").getByRole("listitem");
  await page.goto("/jobs");
  await page.getByLabel("Select apple").check();
  await page.getByLabel("Search jobs").fill("pear");
  await expect(page.locator("tbody tr")).toHaveCount(2);
  await page.getByLabel("Select pear 1").check();
  await page.getByRole("link", { name: "Compare 2" }).click();
  await expect(page.getByRole("heading", { name: "Compare" })).toBeVisible();
  await page.goBack();
  await expect(page.getByLabel("Select pear 1")).toBeChecked();
  await expect(ticked).toHaveText(["apple", "pear 1"]);

  await page.getByRole("link", { name: "pear 1" }).click();
  await confirmDeletion(page);
  await expect(page.getByLabel("Search jobs")).toHaveValue("pear");
  await expect(page.locator("tbody tr")).toHaveText([/pear 2/]);
  await expect(ticked).toHaveText(["apple"]);
  await button(page, "Clear").click();
  await expect(ticked).toHaveCount(0);
});
